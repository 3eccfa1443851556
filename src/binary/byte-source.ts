import { pastTheEnd } from "./binary-error.js";
import { requirePiece } from "./limits.js";

/** Bytes in memory, in a Blob, on disk or in a zip. Only `ByteSource` calls `read`. */
export interface Storage {
  readonly size: number;
  /** Whether going far back is slow, as it is in compressed data. */
  readonly sequential?: boolean;
  /** It may fill `scratch` and return a part of that, in the place of allocating. */
  read(offset: number, size: number, scratch?: Uint8Array): Promise<Uint8Array>;
}

const CHUNK = 2 ** 18;

/** A range of bytes that is read on demand. Every format reads through this, within its bounds. */
export class ByteSource {
  readonly size: number;
  private readonly storage: Storage;
  private readonly offset: number;

  constructor(storage: Storage, offset = 0, size = storage.size) {
    this.storage = storage;
    this.offset = offset;
    this.size = size;
  }

  static of(data: Uint8Array | Blob): ByteSource {
    if (ArrayBuffer.isView(data)) {
      return new ByteSource({
        size: data.length,
        read: async (offset, size) => data.subarray(offset, offset + size),
      });
    }
    return new ByteSource({
      size: data.size,
      read: async (offset, size) =>
        new Uint8Array(await data.slice(offset, offset + size).arrayBuffer()),
    });
  }

  /** The same bytes, with a call that gets the end of each read. */
  watched(onRead: (end: number) => void): ByteSource {
    const read: Storage["read"] = (offset, size, scratch) => {
      onRead(offset + size);
      return this.storage.read(this.offset + offset, size, scratch);
    };
    return new ByteSource({ size: this.size, sequential: this.sequential, read });
  }

  get sequential(): boolean {
    return this.storage.sequential ?? false;
  }

  /** Where a slice of these bytes starts. Nothing for other bytes, such as an inflated member's. */
  offsetOf(part: ByteSource): number | undefined {
    return part.storage === this.storage ? part.offset - this.offset : undefined;
  }

  /** `what` names the range in the error, if it is out of bounds. */
  slice(offset: number, size: number, what: string): ByteSource {
    if (offset + size > this.size) throw pastTheEnd(what, offset + size, this.size);
    return new ByteSource(this.storage, this.offset + offset, size);
  }

  /** As much of a range as there is. */
  upTo(offset: number, size: number): ByteSource {
    const start = Math.min(offset, this.size);
    return new ByteSource(this.storage, this.offset + start, Math.min(size, this.size - start));
  }

  async read(offset: number, size: number, what: string): Promise<Uint8Array> {
    return this.slice(offset, size, what).readAll(what);
  }

  async readAll(what = "the data", scratch?: Uint8Array): Promise<Uint8Array> {
    requirePiece(what, this.size);
    return this.storage.read(this.offset, this.size, scratch);
  }

  /** All the bytes in order. A chunk may be read into the memory that `room` gives for it. */
  async *chunks(room?: (size: number) => Uint8Array): AsyncGenerator<Uint8Array> {
    for (let at = 0; at < this.size; at += CHUNK) {
      const chunk = this.upTo(at, CHUNK);
      yield chunk.readAll("a chunk", room?.(chunk.size));
    }
  }
}
