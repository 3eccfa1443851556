import { closeSync, openSync, unlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ByteSource } from "../binary/byte-source.js";
import { UsageError } from "../text/usage-error.js";
import { readFully, writeFully } from "./descriptor.js";
import { causeOf } from "./status.js";

const MAX_IN_MEMORY = 16 * 2 ** 20;

/** Bytes that are kept for later: in memory if they are few, and else in a file with no name. */
export class Spool {
  private chunks: Uint8Array[] = [];
  private size = 0;
  private descriptor: number | undefined;

  /** The spool keeps the bytes themselves, so the caller must not change them. */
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
      ? ByteSource.of(Buffer.concat(this.chunks))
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

export function temporaryName(): string {
  return `.ptx-header-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`;
}

export function fileSource(descriptor: number, size: number): ByteSource {
  return new ByteSource({
    size,
    async read(offset, length, scratch) {
      const bytes = scratch?.subarray(0, length) ?? Buffer.allocUnsafe(length);
      if (readFully(descriptor, bytes, offset) < length) {
        throw new UsageError("the file became shorter while it was read");
      }
      return bytes;
    },
  });
}
