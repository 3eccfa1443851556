import type { Image } from "../model/package.js";
import type { SourceModule } from "../syntax/ast.js";
import { splitStream, splitText } from "../syntax/read-modules.js";
import { readModule, type ModuleText } from "../syntax/reader.js";
import { Splitter } from "../syntax/splitter.js";
import { ByteBuffer } from "../syntax/text-buffer.js";
import { archOfWord, targetOf } from "../targets/architectures.js";
import { usedTooLate } from "../text/source-text.js";
import {
  isStream,
  sourceOf,
  type FatbinPlace,
  type FileInput,
  type ReadEvents,
  type StoredFatbin,
  type StoredImage,
} from "./input.js";

/** Each module of an input that is read as PTX text. One is good only until the next is asked for. */
export async function* modulesOfInput(
  input: FileInput,
  onProgress?: ReadEvents["onProgress"],
): AsyncGenerator<SourceModule> {
  for await (const text of splitInput(input, onProgress)) yield readModule(text);
}

/** As `modulesOfInput`, with each module as its fatbins. */
export async function* fatbinsOfText(
  input: FileInput,
  place: FatbinPlace,
  onProgress?: ReadEvents["onProgress"],
): AsyncGenerator<StoredFatbin[]> {
  for await (const text of splitInput(input, onProgress)) yield* withShortLivedTree(text, place);
}

/**
 * Lets go of the tree once its fatbins have been used. A waiting loop still holds its last fatbin,
 * and the collector would copy the whole tree while the next module is scanned.
 */
function* withShortLivedTree(text: ModuleText, place: FatbinPlace): Generator<StoredFatbin[]> {
  let module: SourceModule | undefined = readModule(text);
  yield fatbinsOfModule(module, place, {
    ...labelOf(module),
    load: async () => module ?? usedTooLate(),
  });
  module = undefined;
}

function splitInput(
  input: FileInput,
  onProgress: ReadEvents["onProgress"],
): AsyncIterable<ModuleText> | Iterable<ModuleText> {
  if (typeof input === "string") return splitText(input);
  const source = isStream(input) ? undefined : sourceOf(input);
  const buffer = new ByteBuffer(source?.size);
  const all = source?.chunks((size) => buffer.room(size)) ?? (input as AsyncIterable<Uint8Array>);
  async function* chunks(): AsyncGenerator<Uint8Array> {
    let done = 0;
    for await (const chunk of all) {
      onProgress?.((done += chunk.length), source?.size);
      yield chunk;
    }
  }
  return splitStream(chunks(), new Splitter(buffer));
}

/** A module as a fatbin of one, and then each cubin that a dump lists. */
export function fatbinsOfModule(
  module: SourceModule,
  place: FatbinPlace = { member: null, library: null },
  ptx: StoredImage = labelOf(module),
): StoredFatbin[] {
  const origin = module.dump ? "dump" : place.member === null ? "text" : "container";
  const cubins = (module.dump?.cubins ?? []).map((name): Image => {
    return { kind: "cubin", arch: archOfWord(name), isa: null, bytes: 0, state: "listed" };
  });
  const hasPtx = !module.dump || ptx.isa || ptx.arch || module.diagnostics.length > 0;
  return [...(hasPtx ? [ptx] : []), ...cubins].map((image) => ({
    origin,
    ...place,
    ...(!module.dump && { bare: true }),
    images: [image],
  }));
}

export function labelOf(module: SourceModule): Image {
  return {
    kind: "ptx",
    arch: targetOf(module)?.arch,
    isa: module.version?.isa ?? null,
    bytes: module.text.length,
    state: "listed",
  };
}
