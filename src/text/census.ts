import { decode, WINDOW, windowsOf, type Chunk } from "./chunk.js";

// The two questions that are put to every byte of a file. Both are answered far sooner from bytes
// than by a regular expression, or by an `indexOf` for each line.

const encoder = new TextEncoder();
/** Bytes counted in one step. */
const STEP = 64;
const words = new Int32Array((WINDOW + STEP) / 4);
const bytes = new Uint8Array(words.buffer);

export function isAscii(chunk: Chunk): boolean {
  return typeof chunk !== "string" || windowsOf(chunk).every(load);
}

export function countLineFeeds(chunk: Chunk): number {
  let count = 0;
  for (const window of windowsOf(chunk)) {
    count += load(window) ? countIn(words, window.length) : decode(window).split("\n").length - 1;
  }
  return count;
}

/** Puts a window in `bytes`, and says whether it was ASCII: the text that is as long in UTF-8. */
function load(window: Chunk): boolean {
  if (typeof window !== "string") {
    bytes.set(window);
    return true;
  }
  const { read, written } = encoder.encodeInto(window, bytes);
  return read === window.length && written === read;
}

function countIn(loaded: Int32Array, length: number): number {
  bytes.fill(0, length, length + STEP);
  let count = 0;
  for (let at = 0; at < length; at += STEP) {
    const others =
      othersIn16(loaded, at) +
      othersIn16(loaded, at + 16) +
      othersIn16(loaded, at + 32) +
      othersIn16(loaded, at + 48);
    // The product has the sum of the four bytes in its highest.
    count += STEP - (Math.imul(others, 0x01010101) >>> 24);
  }
  return count;
}

function othersIn16(loaded: Int32Array, offset: number): number {
  const at = offset >> 2;
  return (
    notLineFeeds(loaded[at]!) +
    notLineFeeds(loaded[at + 1]!) +
    notLineFeeds(loaded[at + 2]!) +
    notLineFeeds(loaded[at + 3]!)
  );
}

/** Of four ASCII bytes, makes each LF a 0 and each other a 1. */
function notLineFeeds(word: number): number {
  return (((word ^ 0x0a0a0a0a) + 0x7f7f7f7f) >> 7) & 0x01010101;
}
