import { ByteSource } from "../binary/byte-source.js";
import { formatOf, SIGNATURE_LENGTH } from "../text/sniff.js";
import { type AnyInput, Folder } from "./folder.js";
import { type FileInput, isStream, type ReadEvents, sourceOf, type StoredFatbin } from "./input.js";
import { fatbinsOfText } from "./text.js";

/** Each fatbin of any input. Open its images before asking for the next. */
export async function* readInput(
  input: AnyInput,
  events: ReadEvents,
): AsyncGenerator<StoredFatbin> {
  const container = input instanceof Folder ? input : await asContainer(input);
  if (container) {
    // On first use, so that reading PTX pays nothing for it.
    const { readContainer } = await import("./container.js");
    yield* readContainer(container, events);
  } else {
    const place = { member: null, library: null, record: events.record };
    yield* fatbinsOfText(input as FileInput, place, events.onProgress);
  }
}

/** The bytes of an input whose content says that it is a binary of a known format. */
export async function asContainer(input: FileInput): Promise<ByteSource | undefined> {
  if (typeof input === "string" || isStream(input)) return undefined;
  const source = sourceOf(input);
  return formatOf(await source.upTo(0, SIGNATURE_LENGTH).readAll()) && source;
}

/** Whether a file is a binary with a fatbin in it, or with a part that cannot be read to tell. */
export async function mayHaveDeviceCode(source: ByteSource): Promise<boolean> {
  if (!(await asContainer(source))) return false;
  let isUnread = false;
  const events = { onProblem: (): void => {}, onUnread: (): void => void (isUnread = true) };
  for await (const { images } of readInput(source, events)) if (images.length > 0) return true;
  return isUnread;
}
