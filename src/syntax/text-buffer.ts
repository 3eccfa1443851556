/** The text that has arrived and is not yet part of a finished module. */
export interface TextBuffer<Chunk extends string | Uint8Array> {
  readonly content: Chunk;
  append(chunk: Chunk): void;
  /** Removes this many characters from the front. */
  drop(length: number): void;
}

export class StringBuffer implements TextBuffer<string> {
  content = "";

  append(chunk: string): void {
    this.content += chunk;
  }

  drop(length: number): void {
    this.content = this.content.slice(length);
  }
}

/** More than the largest module of cuSPARSE. */
const FIRST_ROOM = 2 ** 25;

/** Uses the same memory for one module after another: fresh memory costs more than the parsing. */
export class ByteBuffer implements TextBuffer<Uint8Array> {
  private memory: Uint8Array;
  private start = 0;
  private end = 0;

  /** Room costs nothing until it is written to, and growing copies all. `size` is the input's. */
  constructor(size = 0) {
    this.memory = new Uint8Array(Math.min(size, FIRST_ROOM));
  }

  get content(): Uint8Array {
    return this.memory.subarray(this.start, this.end);
  }

  /** The place of the next bytes. To read them straight into it saves a copy. */
  room(size: number): Uint8Array {
    const length = this.end - this.start;
    if (length + size > this.memory.length) {
      const larger = new Uint8Array(Math.max(length + size, Math.min(4 * length, 2 ** 29)));
      larger.set(this.content);
      this.memory = larger;
    } else if (this.start > 0) this.memory.copyWithin(0, this.start, this.end);
    [this.start, this.end] = [0, length];
    return this.memory.subarray(length, length + size);
  }

  append(chunk: Uint8Array): void {
    this.room(chunk.length).set(chunk);
    this.end += chunk.length;
  }

  drop(length: number): void {
    this.start += length;
  }
}
