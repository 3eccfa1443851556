import { encodeLatin1 } from "../text/latin1.js";
import { damaged } from "./binary-error.js";
import { ByteSource } from "./byte-source.js";
import { overLimit } from "./limits.js";

/** The full types come only with the DOM's. */
declare const WebAssembly: {
  compile(bytes: Uint8Array): Promise<object>;
  instantiate(module: object, imports: object): Promise<{ readonly exports: Zstd }>;
};

/** The C API of zstd. */
export interface Zstd {
  readonly memory: { readonly buffer: ArrayBuffer };
  malloc(size: number): number;
  free(address: number): void;
  ZSTD_decompress(output: number, room: number, input: number, size: number): number;
  ZSTD_createDCtx(): number;
  ZSTD_decompressStream(context: number, output: number, input: number): number;
}

let compiled: object | undefined;

export async function loadZstd(): Promise<Zstd> {
  try {
    const { base64 } = await import("../../generated/zstd-wasm.js");
    compiled ??= await WebAssembly.compile(encodeLatin1(atob(base64)));
    const env = { emscripten_notify_memory_growth: (): void => {} };
    return (await WebAssembly.instantiate(compiled, { env })).exports;
  } catch (cause) {
    const message =
      "its images are compressed with zstd, and the decoder needs WebAssembly, which could not start. If `ulimit -v` is set, remove that limit.";
    throw new Error(message, { cause });
  }
}

const BUFFER_BYTES = 2 ** 20;
/** The most that a 32-bit zstd can look back. */
const MAX_WINDOW = 2 ** 30;
/** `frameParameter_windowTooLarge` and `memory_allocation` in zstd_errors.h. */
const NO_ROOM = [-16, -64];

/** What a `.zst` file holds. */
export async function* unzstd(source: ByteSource): AsyncGenerator<Uint8Array> {
  const zstd = await loadZstd();
  const context = zstd.ZSTD_createDCtx();
  // The build has no ZSTD_DCtx_setParameter, so `maxWindowSize` is found by its default value.
  const fields = new Uint32Array(zstd.memory.buffer, context);
  fields[fields.indexOf(2 ** 27 + 1)] = MAX_WINDOW;
  const [from, to, cursors] = [
    zstd.malloc(BUFFER_BYTES),
    zstd.malloc(BUFFER_BYTES),
    zstd.malloc(24),
  ];
  // ZSTD_inBuffer and ZSTD_outBuffer: each an address, a size and a position. Memory can move.
  const cursor = (): Uint32Array => new Uint32Array(zstd.memory.buffer, cursors, 6);
  /** 0 at the end of a frame, and negative for an error. */
  let state = 0;
  /** How much more the frame may expand to. */
  let room = Infinity;
  for await (const chunk of source.chunks()) {
    new Uint8Array(zstd.memory.buffer).set(chunk, from);
    cursor().set([from, chunk.length, 0]);
    do {
      if (state === 0) {
        const frame = new Uint8Array(zstd.memory.buffer, from, chunk.length).subarray(cursor()[2]);
        room = narrowWindow(frame) ? MAX_WINDOW : Infinity;
      }
      cursor().set([to, BUFFER_BYTES, 0], 3);
      state = zstd.ZSTD_decompressStream(context, cursors + 12, cursors);
      if (NO_ROOM.includes(state) || (room -= cursor()[5]!) < 0) {
        throw overLimit(
          "its zstd data needs too large a window (unpack it first, with `zstd -d --long=31`)",
        );
      }
      if (state < 0) throw damaged("its zstd data is not valid");
      yield new Uint8Array(zstd.memory.buffer).slice(to, to + cursor()[5]!);
    } while (cursor()[2]! < chunk.length || (state > 0 && cursor()[5] === BUFFER_BYTES));
  }
  if (state !== 0) throw damaged("its zstd data ends too early");
}

/**
 * From a pipe, `zstd --long=31` asks for a window of 2 GB whatever the size. Half of that reads the
 * first 1 GB alike. RFC 8878, 3.1.1.1: the byte after the flags, unless they say "single segment".
 */
function narrowWindow(frame: Uint8Array): boolean {
  const isWide = frame[0] === 0x28 && !(frame[4]! & 0x20) && frame[5] === 0xa8;
  if (isWide) frame[5] = 0xa0;
  return isWide;
}
