import { damaged } from "./binary-error.js";
import type { FatbinEntry } from "./fatbin.js";
import { overLimit } from "./limits.js";
import { loadZstd, type Zstd } from "./zstd.js";

/** No LZ4 block expands to more than this many times its size. */
const MAX_LZ4_RATIO = 255;

/**
 * Decompresses the entries of one file into the same memory, because fresh memory for each would
 * add half to the time. So a result is good only until the next call. Decoders load on first use.
 */
export class Decompressor {
  private zstd: Zstd | undefined;
  private zstdBlock = 0;
  private lz4Output = new Uint8Array(0);

  async expand(
    encoding: FatbinEntry["encoding"],
    input: Uint8Array,
    size: number,
  ): Promise<Uint8Array> {
    if (encoding === "stored") return input;
    const output = await (encoding === "lz4" ? this.lz4(input, size) : this.unzstd(input, size));
    if (!output) {
      throw damaged(
        `its ${encoding} data does not expand to the ${size} bytes that its header gives`,
      );
    }
    return output;
  }

  private async lz4(input: Uint8Array, size: number): Promise<Uint8Array | undefined> {
    if (size > MAX_LZ4_RATIO * input.length) return undefined;
    const { default: lz4 } = await import("lz4js");
    if (this.lz4Output.length < size) this.lz4Output = new Uint8Array(size);
    // Damaged data can refer to bytes that it never wrote, which must not be another image's.
    const output = this.lz4Output.subarray(0, size).fill(0);
    return lz4.decompressBlock(input, output, 0, input.length, 0) === size ? output : undefined;
  }

  private async unzstd(input: Uint8Array, size: number): Promise<Uint8Array | undefined> {
    const zstd = (this.zstd ??= await loadZstd());
    zstd.free(this.zstdBlock);
    const output = (this.zstdBlock = zstd.malloc(size + input.length) >>> 0);
    if (output === 0) {
      throw overLimit(`the image needs ${size} bytes of memory, which is more than there is`);
    }
    new Uint8Array(zstd.memory.buffer).set(input, output + size);
    const written = zstd.ZSTD_decompress(output, size, output + size, input.length);
    return written === size ? new Uint8Array(zstd.memory.buffer, output, size) : undefined;
  }
}
