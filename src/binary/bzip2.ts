import { damaged } from "./binary-error.js";
import type { ByteSource } from "./byte-source.js";

/** Gives the next bits. `null` skips to the next whole byte. */
type Bits = (count: number | null) => number;

/** The package's own stream needs Node's, and keeps all that one chunk expands to. */
interface Decoder {
  /** Gives the size of the stream's blocks, in units of 100,000 bytes. */
  header(bits: Bits): number;
  /** Reads one block. It gives the stream's checksum so far, or null at the stream's end. */
  decompress(
    bits: Bits,
    write: (byte: number) => void,
    scratch: Int32Array,
    blockSize: number,
    checksum: number,
  ): number | null;
}

/** The decoder cannot wait for input. A block has at most 900,000 codes of 20 bits. */
const BLOCK_BYTES = 3 * 2 ** 20;

/** What a `.bz2` file holds. pbzip2 writes many streams, one after the other. */
export async function* bunzip2(source: ByteSource): AsyncGenerator<Uint8Array> {
  // @ts-expect-error The package has no types for this file.
  const decoder = ((await import("unbzip2-stream/lib/bzip2.js")) as { default: Decoder }).default;
  const scratch = new Int32Array(900_000);
  let input: Uint8Array = new Uint8Array(0);
  let output = new Uint8Array(2 ** 20);
  let [start, bit, written, blockSize] = [0, 0, 0, 0];
  const bits: Bits = (count) => {
    let value = 0;
    for (const end = bit + (count ?? -bit & 7); bit < end; bit++) {
      value = (value << 1) | ((input[bit >> 3]! >> (~bit & 7)) & 1);
    }
    if (bit > 8 * input.length) throw new RangeError("no more input");
    return value;
  };
  const write = (byte: number): void => {
    if (written === output.length) {
      const full = output;
      (output = new Uint8Array(2 * written)).set(full);
    }
    output[written++] = byte;
  };
  for (let checksum: number | null = null; checksum !== null || start + bit / 8 < source.size;) {
    if (start + input.length < Math.min(start + bit / 8 + BLOCK_BYTES, source.size)) {
      [start, bit] = [start + (bit >> 3), bit & 7];
      input = await source.upTo(start, 2 * BLOCK_BYTES).readAll();
    }
    try {
      if (checksum === null) blockSize = 100_000 * decoder.header(bits);
      checksum = decoder.decompress(bits, write, scratch, blockSize, checksum ?? 0);
    } catch {
      throw damaged("its bzip2 data is cut, or does not match its checksum");
    }
    source.reached(start + (bit >> 3));
    yield output.slice(0, written);
    written = 0;
  }
}
