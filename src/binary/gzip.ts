import { damaged } from "./binary-error.js";
import { ByteSource } from "./byte-source.js";
import { platformOf } from "./web-platform.js";

/** What a `.gz` file holds. `chunks` may instead be other bytes that are made from the source. */
export async function* gunzip(
  source: ByteSource,
  chunks: AsyncIterable<Uint8Array> = source.chunks(),
): AsyncGenerator<Uint8Array> {
  /** An error of the disk or of an outer archive, which is not this data's damage. */
  let outer: unknown;
  // The data ends there and does not fail, so that the decoder gives all that it can.
  async function* input(): AsyncGenerator<Uint8Array> {
    try {
      // Where the data is cut, Node drops all that its last chunk gives.
      for await (const chunk of chunks) yield* [chunk.subarray(0, -1), chunk.subarray(-1)];
    } catch (failure) {
      outer = failure;
    }
  }
  try {
    yield* platformOf(source).gunzip(input(), source.size);
  } catch {
    throw outer ?? damaged("its compressed data is cut, or does not match its checksum");
  }
}
