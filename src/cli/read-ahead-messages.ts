import type { MessagePort } from "node:worker_threads";
import type { Cubin } from "../binary/cubin.js";
import type { FatbinEntry } from "../binary/fatbin.js";

// What passes between read-ahead.ts and its thread.

/** Both threads see these, each with one element. */
export interface Counters {
  /** The offset of the image that the command is at. */
  readonly reached: BigInt64Array;
  /** The sum of the sizes in the messages that the command has not received. */
  readonly queued: Int32Array;
}

export interface Job extends Counters {
  readonly descriptor: number;
  readonly fileSize: number;
  readonly port: MessagePort;
}

export interface CubinMessage {
  readonly key: string;
  readonly offset: number;
  /** Once it is decompressed. */
  readonly size: number;
  readonly cubin: Cubin;
}

/** All that an image's contents depend on. In a damaged file, two readers can find other headers. */
export function keyOf({ kind, encoding, payload, size }: FatbinEntry, offset: number): string {
  return [kind, encoding, offset, payload.size, size].join();
}
