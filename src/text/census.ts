import { windowsOf, WINDOW, type AsciiBytes, type Chunk } from "./chunk.js";

// The two questions that are put to every byte of a file. Both are answered far sooner from bytes
// than by a regular expression, or by an `indexOf` for each line.

const encoder = new TextEncoder();
const loaded = new Uint8Array(WINDOW);

export function isAscii(chunk: Chunk): boolean {
  return typeof chunk !== "string" || windowsOf(chunk).every(load);
}

export function countLineFeeds(chunk: Chunk): number {
  if (typeof chunk !== "string") return countInBytes(chunk);
  let count = 0;
  for (const window of windowsOf(chunk)) {
    count += load(window)
      ? countInBytes(loaded.subarray(0, window.length))
      : window.split("\n").length - 1;
  }
  return count;
}

/** Puts a window in `loaded`, and says whether it was ASCII: the text that is as long in UTF-8. */
function load(window: string): boolean {
  const { read, written } = encoder.encodeInto(window, loaded);
  return read === window.length && written === read;
}

/** Bytes counted in one step. */
const STEP = 64;
const LINE_FEED = 0x0a;

function countInBytes(bytes: AsciiBytes | Uint8Array): number {
  const { buffer, byteOffset, length } = bytes;
  // Words must be aligned, so the bytes at each end are taken singly.
  const start = Math.min(-byteOffset & 3, length);
  const size = length - start - ((length - start) % STEP);
  let count = size > 0 ? countInWords(new Int32Array(buffer, byteOffset + start, size / 4)) : 0;
  for (let at = 0; at < start; at++) count += Number(bytes[at] === LINE_FEED);
  for (let at = start + size; at < length; at++) count += Number(bytes[at] === LINE_FEED);
  return count;
}

function countInWords(words: Int32Array): number {
  let count = 0;
  for (let at = 0; at < words.length; at += STEP / 4) {
    const others =
      othersInFour(words, at) +
      othersInFour(words, at + 4) +
      othersInFour(words, at + 8) +
      othersInFour(words, at + 12);
    // The product has the sum of the four bytes in its highest.
    count += STEP - (Math.imul(others, 0x01010101) >>> 24);
  }
  return count;
}

function othersInFour(words: Int32Array, at: number): number {
  return (
    notLineFeeds(words[at]!) +
    notLineFeeds(words[at + 1]!) +
    notLineFeeds(words[at + 2]!) +
    notLineFeeds(words[at + 3]!)
  );
}

/** Of four ASCII bytes, makes each LF a 0 and each other a 1. */
function notLineFeeds(word: number): number {
  return (((word ^ 0x0a0a0a0a) + 0x7f7f7f7f) >> 7) & 0x01010101;
}
