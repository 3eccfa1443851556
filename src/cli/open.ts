import { closeSync, fstatSync, openSync } from "node:fs";
import type { ByteSource } from "../binary/byte-source.js";
import type { FileInput } from "../input/input.js";
import { formatOf } from "../text/sniff.js";
import { readFully } from "./descriptor.js";
import { fileSource, NODE } from "./node-platform.js";
import { Terminal } from "./terminal.js";

const CHUNK_BYTES = 2 ** 18;

/**
 * Does some work on a file, or on standard input for `-`. With `onText`, text from a pipe goes to that
 * as it comes. Anything else from a pipe is kept, so that it can be read more than once.
 */
export async function withSource<T>(
  terminal: Terminal,
  file: string,
  work: (source: ByteSource) => Promise<T>,
  onText?: (text: AsyncIterable<Uint8Array>) => Promise<T>,
): Promise<T> {
  const descriptor = file === "-" ? terminal.stdin : openSync(file, "r");
  const spool = NODE.spool();
  try {
    const stats = file === "-" ? undefined : fstatSync(descriptor);
    // The files of /proc have a size of 0, and still have contents.
    if (stats?.isFile() && stats.size > 0) return await work(fileSource(descriptor, stats.size));
    const first = nextChunk(descriptor);
    if (onText && !formatOf(first)) {
      return await onText(chunksFrom(first, descriptor, Buffer.allocUnsafeSlow(CHUNK_BYTES)));
    }
    for await (const chunk of chunksFrom(first, descriptor)) spool.append(chunk);
    return await work(spool.source());
  } finally {
    spool.close();
    if (file !== "-") closeSync(descriptor);
  }
}

/** As `withSource`, for work that reads its input only once. */
export function withInput<T>(
  terminal: Terminal,
  file: string,
  work: (input: FileInput) => Promise<T>,
): Promise<T> {
  return withSource(terminal, file, work, work);
}

/** With a buffer, a chunk is good only until the next. */
async function* chunksFrom(
  first: Uint8Array,
  descriptor: number,
  buffer?: Buffer,
): AsyncGenerator<Uint8Array> {
  let chunk = first;
  for (; chunk.length === CHUNK_BYTES; chunk = nextChunk(descriptor, buffer)) yield chunk;
  yield chunk;
}

function nextChunk(
  descriptor: number,
  buffer: Buffer = Buffer.allocUnsafeSlow(CHUNK_BYTES),
): Uint8Array {
  return buffer.subarray(0, readFully(descriptor, buffer, null));
}
