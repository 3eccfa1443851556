import { isAscii } from "./census.js";
import { decode, partOf, type Chunk } from "./chunk.js";

/**
 * Text kept in the pieces that it arrived in. Joining a module's pieces costs more than parsing its
 * headers, and nothing that reads headers needs them joined.
 */
export class Rope {
  private readonly pieces: Chunk[] = [];
  /** The offset at which each piece starts. */
  private readonly starts: number[] = [];
  private size = 0;
  private ascii: boolean | undefined;

  constructor(pieces: Iterable<Chunk> = []) {
    for (const piece of pieces) this.append(piece);
  }

  get length(): number {
    return this.size;
  }

  append(piece: Chunk): void {
    this.pieces.push(piece);
    this.starts.push(this.size);
    this.size += piece.length;
    this.ascii = undefined;
  }

  piecesIn(start = 0, end = this.size): Chunk[] {
    const found: Chunk[] = [];
    for (let index = this.indexAt(start); (this.starts[index] ?? Infinity) < end; index++) {
      const offset = this.starts[index]!;
      found.push(partOf(this.pieces[index]!, Math.max(start - offset, 0), end - offset));
    }
    return found;
  }

  /** Adds the pieces up with `+`, so that the engine copies them only if the result is read. */
  slice(start = 0, end = this.size): string {
    return this.piecesIn(start, end).reduce<string>((text, piece) => text + decode(piece), "");
  }

  includes(character: string): boolean {
    return this.pieces.some((piece) => piece.includes(character));
  }

  isAscii(): boolean {
    return (this.ascii ??= this.pieces.every(isAscii));
  }

  private indexAt(offset: number): number {
    let low = 0;
    for (let high = this.starts.length; high - low > 1;) {
      const middle = (low + high) >>> 1;
      if (this.starts[middle]! <= offset) low = middle;
      else high = middle;
    }
    return low;
  }
}

const ropes = new WeakMap<object, Rope>();

/** Records the pieces of a module's `source`, beside the module, which stays plain data. */
export function keepText<T extends { readonly source: string }>(module: T, text: Rope): T {
  ropes.set(module, text);
  return module;
}

export function textOf(module: { readonly source: string }): Rope {
  return ropes.get(module) ?? new Rope([module.source]);
}

/** A copy of a slice. Engines let a slice point into the whole text, which then cannot be freed. */
export function detach(slice: string): string {
  return ` ${slice}`.slice(1);
}
