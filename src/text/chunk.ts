/** What is used of a Node `Buffer`. It must hold only ASCII. */
export interface AsciiBytes extends ArrayLike<number>, ArrayBufferView {
  subarray(start: number, end: number): AsciiBytes;
  includes(character: string): boolean;
  lastIndexOf(character: string): number;
  toString(encoding: "latin1"): string;
}

/**
 * Some of a file. The command keeps it in bytes, whose memory it can use again, because nine tenths
 * of it are bodies that no one reads a second time.
 */
export type Chunk = string | AsciiBytes;

/** The most of a chunk that is worked on at a time. A longer string costs fresh pages of memory. */
export const WINDOW = 65_536;

export function partOf(chunk: Chunk, start: number, end: number): Chunk {
  return typeof chunk === "string" ? chunk.slice(start, end) : chunk.subarray(start, end);
}

export function windowsOf<T extends Chunk>(chunk: T): T[] {
  const windows: T[] = [];
  for (let start = 0; start < chunk.length; start += WINDOW) {
    windows.push(partOf(chunk, start, start + WINDOW) as T);
  }
  return windows;
}

export function decode(chunk: Chunk): string {
  return typeof chunk === "string" ? chunk : chunk.toString("latin1");
}
