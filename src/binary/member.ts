import type { LaunchRecord } from "../model/package.js";
import { ByteSource } from "./byte-source.js";

/** A file inside an archive or a folder. */
export interface Member {
  readonly name: string;
  /** A stream is for what must be decompressed. It throws a BinaryError where it cannot go on. */
  readonly data: ByteSource | AsyncIterable<Uint8Array>;
  /** For a stream, the size that its archive claims. */
  readonly size?: number;
  /** What it takes in a compressed archive. */
  readonly packedBytes?: number;
  readonly record?: LaunchRecord | undefined;
}
