import type { Chunk } from "../text/chunk.js";
import { detach, keepText, Rope, textOf } from "../text/rope.js";
import { FILE_START } from "../text/span.js";
import { parametersOf, type PtxModule } from "./ast.js";
import { notText } from "./bytes.js";
import { SECOND_VERSION } from "./preamble.js";
import { readModule, type ModuleText } from "./reader.js";
import { scanAll } from "./scanner.js";
import { Splitter } from "./splitter.js";

type Chunks = AsyncIterable<string | Uint8Array> | Iterable<string | Uint8Array>;

/**
 * Reads text as one module, as ptxas reads a file. It never throws: faults are in `diagnostics`.
 */
export function parseModule(text: string): PtxModule {
  return parseAt(text, { start: FILE_START, inContainer: false, joined: false });
}

/**
 * Reads each module of a `cuobjdump -ptx` dump or of joined files. Their sources, joined, are the
 * text.
 */
export function parseModules(text: string): PtxModule[] {
  const splitter = new Splitter();
  return [...splitter.push(text), ...splitter.end()].map((each) => owned(readModule(each)));
}

/**
 * As `parseModules`, but a module at a time, so that memory follows the largest module and not the
 * file. Each byte is read as one character.
 */
export async function* readModules(chunks: Chunks): AsyncGenerator<PtxModule, void> {
  for await (const text of moduleTexts(asStrings(chunks))) yield owned(readModule(text));
}

/**
 * The stream under `readModules`. A caller that keeps nothing of a module gives each text to
 * `readModule` itself, and so does not pay for copies.
 */
export async function* moduleTexts(
  chunks: AsyncIterable<Chunk> | Iterable<Chunk>,
): AsyncGenerator<ModuleText, void> {
  const splitter = new Splitter();
  for await (const chunk of chunks) {
    yield* splitter.push(chunk);
    if (splitter.isOverfull) break;
  }
  yield* splitter.end();
}

/** The module as plain data, with its names copied so that keeping one does not keep the text. */
function owned(module: PtxModule): PtxModule {
  for (const { header } of module.functions) {
    for (const node of [header, ...parametersOf(header)] as { name: string }[]) {
      node.name = detach(node.name);
    }
  }
  return keepText({ ...module }, textOf(module));
}

async function* asStrings(chunks: Chunks): AsyncGenerator<string, void> {
  for await (const chunk of chunks) yield typeof chunk === "string" ? chunk : latin1(chunk);
}

/** The decoder that browsers call "latin1" is Windows-1252, so the bytes are widened instead. */
function latin1(bytes: Uint8Array): string {
  return new TextDecoder("utf-16le").decode(new Uint16Array(bytes));
}

/** Reads a new source for a module, in the place that the module has in its file. */
export function reparse(module: PtxModule, source: string): PtxModule {
  const joined = module.diagnostics.some(
    ({ rule, span }) => rule === SECOND_VERSION && span?.start === 0,
  );
  return parseAt(source, { start: module.start, inContainer: module.dump !== undefined, joined });
}

function parseAt(
  source: string,
  place: Pick<ModuleText, "start" | "inContainer" | "joined">,
): PtxModule {
  const text = new Rope([source]);
  const refusal = notText(source);
  return owned(readModule({ ...place, text, refusal, marks: refusal ? [] : scanAll(source) }));
}
