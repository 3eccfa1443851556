import { isAscii } from "node:buffer";
import { closeSync, openSync, readSync } from "node:fs";
import { FileReport } from "../report/file-report.js";
import type { PtxModule } from "../syntax/ast.js";
import { notText, SNIFF_LENGTH } from "../syntax/bytes.js";
import { moduleTexts } from "../syntax/parse-module.js";
import { readModule, type ModuleText } from "../syntax/reader.js";
import type { Chunk } from "../text/chunk.js";
import type { Diagnostic } from "../text/diagnostic.js";
import { showProgress } from "./terminal.js";

const CHUNK_BYTES = 2 ** 18;

/** Fills the chunk, unless the input ends first. A pipe gives much less at a time. */
function fill(chunk: Buffer, descriptor: number): number {
  let size = 0;
  for (let read = -1; read !== 0 && size < chunk.length;) {
    try {
      size += read = readSync(descriptor, chunk, size, chunk.length - size, null);
    } catch (failure) {
      // Another process may have made the pipe non-blocking. Wait a millisecond for more.
      if ((failure as NodeJS.ErrnoException).code !== "EAGAIN") throw failure;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
  return size;
}

function* chunksOf(file: string, nextBuffer: () => Buffer): Generator<Chunk> {
  const descriptor = file === "-" ? 0 : openSync(file, "r");
  try {
    for (let total = 0, size = CHUNK_BYTES; size === CHUNK_BYTES; total += size) {
      const buffer = nextBuffer();
      size = fill(buffer, descriptor);
      const bytes = buffer.subarray(0, size);
      // A library gets its one error without being read to its end.
      const isLast = total === 0 && notText(bytes.toString("latin1", 0, SNIFF_LENGTH));
      yield isAscii(bytes) ? bytes : bytes.toString("latin1");
      if (isLast) return;
      showProgress(file, total + size);
    }
  } finally {
    if (descriptor !== 0) closeSync(descriptor);
  }
}

function newBuffer(): Buffer {
  return Buffer.allocUnsafeSlow(CHUNK_BYTES);
}

/**
 * Does some work on each module of a file, or of standard input for `-`. A module's text lasts only
 * as long as the work: its buffers are then read into again, as fresh memory costs more than the
 * read.
 */
export async function forEachModule(
  file: string,
  work: (module: PtxModule) => unknown,
): Promise<void> {
  /** In the order of the file. The first `spent` bytes of them are done with. */
  const buffers: Buffer[] = [];
  let spent = 0;
  const nextBuffer = (): Buffer => {
    const reuses = spent >= CHUNK_BYTES;
    if (reuses) spent -= CHUNK_BYTES;
    buffers.push(reuses ? buffers.shift()! : newBuffer());
    return buffers.at(-1)!;
  };
  // In a frame of its own. The loop's would hold each tree while the next module is scanned, and the
  // collector would copy it twice.
  const workOn = (input: ModuleText): unknown => work(readModule(input));
  for await (const input of moduleTexts(chunksOf(file, nextBuffer))) {
    await workOn(input);
    spent += input.text.length;
  }
}

/** A file that is needed whole, with the faults that kept any of it from being read. */
export interface WholeFile {
  readonly modules: readonly PtxModule[];
  readonly report: FileReport;
}

export async function readWhole(
  file: string,
  matters: (fault: Diagnostic) => boolean,
): Promise<WholeFile> {
  const modules: PtxModule[] = [];
  const report = new FileReport(file);
  for await (const input of moduleTexts(chunksOf(file, newBuffer))) {
    const module = readModule(input);
    modules.push(module);
    report.addReadingFaults(module, matters);
  }
  return { modules, report };
}

/** Whether reading stopped early, so that the modules' sources are not all of the file. */
export function isPartial({ modules }: WholeFile): boolean {
  return modules.some(({ diagnostics }) =>
    diagnostics.some(({ rule }) => rule === "syntax/not-text" || rule === "syntax/over-limit"),
  );
}
