import { closeSync, fstatSync, openSync } from "node:fs";
import type { ByteSource } from "../binary/byte-source.js";
import type { FileInput } from "../input/input.js";
import { formatOf } from "../text/sniff.js";
import { readFully } from "./descriptor.js";
import { fileSource, NODE } from "./node-platform.js";
import { Terminal } from "./terminal.js";

const CHUNK_BYTES = 2 ** 18;

/** Does some work on a file, or on standard input for `-`. Text from a pipe is read as it comes. */
export function withInput<T>(
  terminal: Terminal,
  file: string,
  work: (input: FileInput) => Promise<T>,
): Promise<T> {
  return withOpened(terminal, file, async (opened) => {
    if (typeof opened !== "number") return work(opened);
    const [first, buffer] = [nextChunk(opened), Buffer.allocUnsafeSlow(CHUNK_BYTES)];
    if (formatOf(first)) return spooled(opened, first, work);
    async function* chunks(descriptor: number): AsyncGenerator<Uint8Array> {
      let chunk = first;
      for (; chunk.length === CHUNK_BYTES; chunk = nextChunk(descriptor, buffer)) yield chunk;
      yield chunk;
    }
    return work(chunks(opened));
  });
}

/** As `withInput`, for work that reads its input more than once. */
export function withSource<T>(
  terminal: Terminal,
  file: string,
  work: (source: ByteSource) => Promise<T>,
): Promise<T> {
  return withOpened(terminal, file, (opened) =>
    typeof opened === "number" ? spooled(opened, nextChunk(opened), work) : work(opened),
  );
}

/** The work gets a descriptor if the file can only be read in order. */
async function withOpened<T>(
  terminal: Terminal,
  file: string,
  work: (opened: ByteSource | number) => Promise<T>,
): Promise<T> {
  if (file === "-") return work(terminal.stdin);
  const descriptor = openSync(file, "r");
  try {
    const stats = fstatSync(descriptor);
    // The files of /proc have a size of 0, and still have contents.
    if (!stats.isFile() || stats.size === 0) return await work(descriptor);
    return await work(fileSource(descriptor, stats.size));
  } finally {
    closeSync(descriptor);
  }
}

function nextChunk(descriptor: number, buffer = Buffer.allocUnsafeSlow(CHUNK_BYTES)): Uint8Array {
  return buffer.subarray(0, readFully(descriptor, buffer, null));
}

async function spooled<T>(
  descriptor: number,
  first: Uint8Array,
  work: (source: ByteSource) => Promise<T>,
): Promise<T> {
  const spool = NODE.spool();
  try {
    let chunk = first;
    for (; chunk.length === CHUNK_BYTES; chunk = nextChunk(descriptor)) spool.append(chunk);
    spool.append(chunk);
    return await work(spool.source());
  } finally {
    spool.close();
  }
}
