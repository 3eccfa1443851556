import { ByteSource, type Platform } from "./byte-source.js";

/** A browser moves a large Blob to disk, which it cannot do with an array. */
const BLOB_BYTES = 2 ** 24;

const WEB: Platform = {
  async *gunzip(chunks) {
    const iterator = chunks[Symbol.asyncIterator]();
    const input = new ReadableStream({
      async pull(controller) {
        const { done, value } = await iterator.next();
        if (done) controller.close();
        else controller.enqueue(value);
      },
    });
    // Safari cannot iterate a stream.
    const output = input.pipeThrough<Uint8Array>(new DecompressionStream("gzip")).getReader();
    try {
      for (let read; !(read = await output.read()).done;) yield read.value;
    } finally {
      await output.cancel().catch(() => {});
    }
  },

  spool() {
    const [blobs, chunks]: [Blob[], Uint8Array<ArrayBuffer>[]] = [[], []];
    let pending = 0;
    return {
      append(bytes) {
        chunks.push(bytes as Uint8Array<ArrayBuffer>);
        if ((pending += bytes.length) < BLOB_BYTES) return;
        blobs.push(new Blob(chunks.splice(0)));
        pending = 0;
      },
      source: () => ByteSource.of(new Blob([...blobs, ...chunks])),
      close() {},
    };
  },

  find(bytes, wanted) {
    for (let at = 0; (at = bytes.indexOf(wanted[0]!, at)) >= 0; at++) {
      if (wanted.every((byte, index) => bytes[at + index] === byte)) return at;
    }
    return -1;
  },
};

export function platformOf({ platform }: ByteSource): Platform {
  return platform ?? WEB;
}
