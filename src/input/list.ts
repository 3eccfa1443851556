import { ByteSource } from "../binary/byte-source.js";
import { formatOf, SIGNATURE_LENGTH, placeholderOf } from "../text/sniff.js";
import { type AnyInput, Folder, BINARY_NAME } from "./folder.js";
import { type FileInput, isStream, type ReadEvents, sourceOf, type StoredFatbin } from "./input.js";
import { fatbinsOfText } from "./text.js";

/** The fatbins of each file in an input, from their headers. Text gives a module at a time. */
export async function* listInput(
  input: AnyInput,
  events: ReadEvents,
): AsyncGenerator<readonly StoredFatbin[]> {
  const container = input instanceof Folder ? input : await asContainer(input);
  if (container) {
    // On first use, so that reading PTX pays nothing for it.
    const { listContainer } = await import("./container.js");
    yield* listContainer(container, events);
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
export async function mayHaveDeviceCode(source: ByteSource, name: string): Promise<boolean> {
  const start = await source.upTo(0, SIGNATURE_LENGTH).readAll();
  if (!formatOf(start)) return BINARY_NAME.test(name) && !!placeholderOf(start);
  let isUnread = false;
  const events: ReadEvents = {
    onProblem() {},
    onLibrary: (_, facts) => void (isUnread ||= facts.isComplete === false),
  };
  for await (const fatbins of listInput(source, events)) {
    if (fatbins.some(({ images }) => images.length > 0)) return true;
  }
  return isUnread;
}
