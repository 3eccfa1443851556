import { closeSync, openSync, unlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { createGunzip, gunzipSync } from "node:zlib";
import { ByteSource, type Platform, type Spool } from "../binary/byte-source.js";
import { UsageError } from "../text/usage-error.js";
import { readFully, writeFully } from "./descriptor.js";
import { causeOf } from "./status.js";

const MAX_IN_MEMORY = 16 * 2 ** 20;
/** Below this, setting up a stream takes longer than the work. */
const SMALL_INPUT = 2 ** 16;

export const NODE: Platform = {
  async *gunzip(chunks, size) {
    let input: AsyncIterable<Uint8Array> | Uint8Array[] = chunks;
    if (size <= SMALL_INPUT) {
      input = [];
      for await (const chunk of chunks) input.push(chunk);
      const whole = gunzipWhole(Buffer.concat(input));
      if (whole) return yield whole;
    }
    yield* pipeline(input, createGunzip({ chunkSize: 2 ** 20 }), () => {});
  },
  spool: () => new FileSpool(),
  find: (bytes, wanted) =>
    Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).indexOf(wanted),
};

/** Nothing for damaged data, of which only a stream gives the part that is intact. */
function gunzipWhole(bytes: Uint8Array): Uint8Array | undefined {
  try {
    return gunzipSync(bytes);
  } catch {
    return undefined;
  }
}

/** Bytes that are kept for later: in memory if they are few, and else in a file with no name. */
class FileSpool implements Spool {
  private chunks: Uint8Array[] = [];
  private size = 0;
  private descriptor: number | undefined;

  append(bytes: Uint8Array): void {
    this.chunks.push(bytes);
    if ((this.size += bytes.length) <= MAX_IN_MEMORY) return;
    try {
      this.descriptor ??= unnamedFile();
      for (const chunk of this.chunks.splice(0)) writeFully(this.descriptor, chunk);
    } catch (failure) {
      throw new UsageError(
        `cannot write a temporary file in ${tmpdir()}: ${causeOf(failure)}. Set TMPDIR to another folder.`,
      );
    }
  }

  source(): ByteSource {
    return this.descriptor === undefined
      ? ByteSource.of(Buffer.concat(this.chunks), NODE)
      : fileSource(this.descriptor, this.size);
  }

  close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
  }
}

function unnamedFile(): number {
  const path = join(tmpdir(), temporaryName());
  const descriptor = openSync(path, "wx+", 0o600);
  unlinkSync(path);
  return descriptor;
}

export function fileSource(descriptor: number, size: number): ByteSource {
  return new ByteSource({
    size,
    platform: NODE,
    async read(offset, length, scratch) {
      const bytes = scratch?.subarray(0, length) ?? Buffer.allocUnsafe(length);
      if (readFully(descriptor, bytes, offset) < length) {
        throw new UsageError("the file became shorter while it was read");
      }
      return bytes;
    },
  });
}

export function temporaryName(): string {
  return `.ptx-header-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`;
}
