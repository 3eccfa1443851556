import { pastTheEnd } from "./binary-error.js";
import { requirePiece } from "./limits.js";

/** What Node does much faster than the web, or with less memory. */
export interface Platform {
  /** `size` is that of the input. It throws if the data is cut, or fails its checksum. */
  gunzip(chunks: AsyncIterable<Uint8Array>, size: number): AsyncIterable<Uint8Array>;
  spool(): Spool;
  /** The first place of `wanted` in the bytes, or -1. */
  find(bytes: Uint8Array, wanted: Uint8Array): number;
}

/** Keeps a stream of any size, to be read in any order. */
export interface Spool {
  /** The spool may keep the bytes themselves, so the caller must not change them. */
  append(bytes: Uint8Array): void;
  source(): ByteSource;
  close(): void;
}

/** Bytes in memory, in a Blob or on disk. Only `ByteSource` calls `read`. */
export interface Storage {
  readonly size: number;
  /** Absent where the web's own means must do. */
  readonly platform?: Platform | undefined;
  /** Gets how far a pass over the bytes has come. */
  readonly onProgress?: (offset: number) => void;
  /** It may fill `scratch` and return a part of that, in the place of allocating. */
  read(offset: number, size: number, scratch?: Uint8Array): Promise<Uint8Array>;
}

const CHUNK = 2 ** 18;

/** A range of bytes that is read on demand. Every format reads through this, within its bounds. */
export class ByteSource {
  constructor(
    private readonly storage: Storage,
    private readonly offset = 0,
    readonly size = storage.size,
  ) {}

  static of(data: Uint8Array | Blob, platform?: Platform): ByteSource {
    if (!ArrayBuffer.isView(data)) return new ByteSource(blobStorage(data));
    const read: Storage["read"] = async (offset, size) => data.subarray(offset, offset + size);
    return new ByteSource({ size: data.length, platform, read });
  }

  /** The same bytes, with a call that `reached` makes. */
  watched(onProgress: (offset: number) => void): ByteSource {
    const read: Storage["read"] = (offset, size, scratch) =>
      this.storage.read(this.offset + offset, size, scratch);
    return new ByteSource({ size: this.size, platform: this.platform, read, onProgress });
  }

  /** Only a pass from start to end calls this, so a look at a table at the end is no progress. */
  reached(offset: number): void {
    this.storage.onProgress?.(this.offset + offset);
  }

  get platform(): Platform | undefined {
    return this.storage.platform;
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
      chunk.reached(chunk.size);
      yield chunk.readAll("a chunk", room?.(chunk.size));
    }
  }
}

const WINDOW_BYTES = 2 ** 21;

/**
 * In a browser, each read of a Blob is a round trip to another process, and a library takes
 * thousands of small reads that follow each other. So it is read a window at a time.
 */
function blobStorage(blob: Blob): Storage {
  let [start, bytes] = [0, new Uint8Array(0)];
  return {
    size: blob.size,
    async read(offset, size) {
      if (offset < start || offset + size > start + bytes.length) {
        const slice = blob.slice(offset, offset + Math.max(size, WINDOW_BYTES));
        [start, bytes] = [offset, new Uint8Array(await slice.arrayBuffer())];
      }
      return bytes.subarray(offset - start, offset - start + size);
    },
  };
}
