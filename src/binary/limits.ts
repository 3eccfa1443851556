import { BINARY_RULES, BinaryError } from "./binary-error.js";

const MB = 2 ** 20;

/** Archives inside archives. A static library in a wheel needs two levels. */
export const MAX_NESTING = 4;
/** The most that is held in memory as one piece. NCCL's largest image has 136 MB. */
const MAX_PIECE = 1024 * MB;
/** How much a file may expand to in all. The PyTorch wheel expands to 14 times its size. */
const EXPANSION = { base: 512 * MB, timesSize: 100 } as const;
/** Of a file's members, fatbins and images, and of a table's sections. Each one takes memory. */
const MAX_PARTS = 500_000;

export function overLimit(cause: string): BinaryError {
  return new BinaryError(BINARY_RULES.overLimit, `${cause}, so it is not read.`);
}

export function requirePiece(what: string, size: number): void {
  if (size <= MAX_PIECE) return;
  throw overLimit(`${what} has ${inMB(size)}, and the limit for one piece is ${inMB(MAX_PIECE)}`);
}

export function requireSections(count: number): void {
  if (count <= MAX_PARTS) return;
  throw overLimit(`the section table has ${count} sections, and the limit is ${MAX_PARTS}`);
}

/** The bytes that one file may still expand to. They are counted before they are made. */
export class Expansion {
  private limit: number = EXPANSION.base;
  private used = 0;
  private parts = 0;

  /** For each file that is read from disk. */
  allow(fileSize: number): void {
    this.limit += EXPANSION.timesSize * fileSize;
  }

  /** `more` is what the same piece claims to have after these bytes. */
  add(what: string, size: number, more = 0): void {
    if (this.used + size + more > this.limit) {
      throw overLimit(
        `${what} expands to at least ${inMB(size + more)}, which takes the file past its limit of ${inMB(this.limit)}`,
      );
    }
    this.used += size;
  }

  /** A member, a fatbin or an image. A small archive can expand to millions of empty ones. */
  addPart(): void {
    if (++this.parts <= MAX_PARTS) return;
    const message = `the file has more than ${MAX_PARTS} members, fatbins and images, so the rest is not read.`;
    throw new BinaryError(BINARY_RULES.overLimit, message);
  }
}

function inMB(bytes: number): string {
  return `${Math.ceil(bytes / MB)} MB`;
}
