import { BINARY_RULES } from "../binary/binary-error.js";
import type { ByteSource } from "../binary/byte-source.js";
import { formatOf, SIGNATURE_LENGTH } from "../text/sniff.js";
import { isStream, sourceOf, type AnyInput, type ReadEvents, type StoredFatbin } from "./input.js";
import { fatbinsOfText } from "./text.js";

/** Each fatbin of any input. Open its images before asking for the next. */
export async function* readInput(
  input: AnyInput,
  events: ReadEvents,
): AsyncGenerator<StoredFatbin> {
  const container = await asContainer(input);
  if (container) {
    // On first use, so that reading PTX pays nothing for it.
    const { readContainer } = await import("./container.js");
    yield* readContainer(container, events);
    return;
  }
  yield* fatbinsOfText(input, null, events.onProgress);
}

/** The bytes of an input whose content says that it is a binary of a known format. */
export async function asContainer(input: AnyInput): Promise<ByteSource | undefined> {
  if (typeof input === "string" || isStream(input)) return undefined;
  const source = sourceOf(input);
  return formatOf(await source.upTo(0, SIGNATURE_LENGTH).readAll()) && source;
}

/** Whether a file is a binary with a fatbin in it, or one that is too damaged to tell. */
export async function hasDeviceCode(source: ByteSource): Promise<boolean> {
  if (!(await asContainer(source))) return false;
  let isDamaged = false;
  const fatbins = readInput(source, {
    onProblem: ({ rule }) =>
      (isDamaged ||= rule === BINARY_RULES.damaged || rule === BINARY_RULES.overLimit),
  });
  for await (const _ of fatbins) return true;
  return isDamaged;
}
