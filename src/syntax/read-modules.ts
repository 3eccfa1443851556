import { SourceText } from "../text/source-text.js";
import type { SourceModule } from "./ast.js";
import { notText } from "./bytes.js";
import { ChunkScanner } from "./chunk-scanner.js";
import { READER_RULES } from "./reader-rules.js";
import { readModule, type ModuleText } from "./reader.js";
import { scanAll } from "./scanner.js";
import { Splitter } from "./splitter.js";
import { StringBuffer } from "./text-buffer.js";

// A module that these generators give is good only until the next one is asked for.

/** Each module of a text that is all at hand. */
export function* modulesIn(text: string): Generator<SourceModule> {
  for (const each of splitText(text)) yield readModule(each);
}

export function* splitText(text: string): Generator<ModuleText> {
  const splitter = new Splitter(new StringBuffer());
  yield* splitter.push(text);
  yield* splitter.end();
}

/** The text as one module, as ptxas reads a file. */
export function readAsOneModule(
  source: string,
  { start, ...place }: Place = { allowsBanners: false, joined: false },
): SourceModule {
  const unreadable = notText(source);
  const marks = unreadable ? [] : scanAll(source);
  return readModule({ ...place, text: new SourceText(source, start), unreadable, marks });
}

/** The PTX of a fatbin entry, which ends at its first NUL. */
export function readEmbeddedModule(padded: Uint8Array): SourceModule {
  const bytes = padded.subarray(0, padded.findLastIndex(Boolean) + 1);
  const scanner = new ChunkScanner();
  const text = new SourceText(bytes, undefined, scanner.scan(bytes));
  if (!text.knownClean || !scanner.finish()) {
    return readAsOneModule(text.toString().split("\0", 1)[0]!);
  }
  const marks = scanner.takeMarks();
  return readModule({ text, marks, allowsBanners: false, joined: false, unreadable: undefined });
}

/** Where a module is in its file. */
interface Place extends Pick<ModuleText, "allowsBanners" | "joined"> {
  readonly start?: SourceText["start"];
}

/** Reads a new source for a module, in the place that the module has in its file. */
export function reparse(
  module: Pick<SourceModule, "text" | "dump" | "diagnostics">,
  source: string,
): SourceModule {
  const joined = module.diagnostics.some(
    ({ rule, span }) => rule === READER_RULES.secondVersion.id && span?.start === 0,
  );
  const allowsBanners = module.dump !== undefined;
  return readAsOneModule(source, { start: module.text.start, allowsBanners, joined });
}

/** The text of each module of a stream. A chunk is copied before the next one is asked for. */
export async function* splitStream<Chunk extends string | Uint8Array>(
  chunks: AsyncIterable<Chunk> | Iterable<Chunk>,
  splitter: Splitter<Chunk>,
  isDone: () => boolean = () => splitter.isOverLimit || splitter.isUnreadable,
): AsyncGenerator<ModuleText, void> {
  for await (const chunk of chunks) {
    for (const each of splitter.push(chunk)) yield each;
    if (isDone()) break;
  }
  yield* splitter.end();
}
