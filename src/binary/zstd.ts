import { encodeLatin1 } from "../text/latin1.js";
import { damaged } from "./binary-error.js";
import { ByteSource } from "./byte-source.js";

/** The full types come only with the DOM's. */
declare const WebAssembly: {
  compile(bytes: Uint8Array): Promise<object>;
  instantiate(module: object, imports: object): Promise<{ readonly exports: Zstd }>;
};

/** The C API of zstd. Each build has the functions for its own job. */
export interface Zstd {
  readonly memory: { readonly buffer: ArrayBuffer };
  _initialize?(): void;
  malloc(size: number): number;
  free(address: number): void;
  ZSTD_decompress(output: number, room: number, input: number, size: number): number;
  ZSTD_createDCtx(): number;
  ZSTD_decompressStream(context: number, output: number, input: number): number;
}

/** The build for single frames is the faster one, and cannot read a stream. */
const BUILDS = {
  frames: () => import("../../generated/zstd-wasm.js"),
  streams: () => import("../../generated/zstd-stream-wasm.js"),
};
const compiled: Partial<Record<keyof typeof BUILDS, object>> = {};

export async function loadZstd(build: keyof typeof BUILDS): Promise<Zstd> {
  try {
    compiled[build] ??= await WebAssembly.compile(
      encodeLatin1(atob((await BUILDS[build]()).base64)),
    );
    const env = { emscripten_notify_memory_growth: (): void => {} };
    const { exports } = await WebAssembly.instantiate(compiled[build], { env });
    exports._initialize?.();
    return exports;
  } catch (cause) {
    const message =
      "its images are compressed with zstd, and the decoder needs WebAssembly, which could not start. If `ulimit -v` is set, remove that limit.";
    throw new Error(message, { cause });
  }
}

const BUFFER_BYTES = 2 ** 20;

/** What a `.zst` file holds. */
export async function* unzstd(source: ByteSource): AsyncGenerator<Uint8Array> {
  const zstd = await loadZstd("streams");
  const context = zstd.ZSTD_createDCtx();
  const [from, to, cursors] = [
    zstd.malloc(BUFFER_BYTES),
    zstd.malloc(BUFFER_BYTES),
    zstd.malloc(24),
  ];
  // ZSTD_inBuffer and ZSTD_outBuffer: each an address, a size and a position. Memory can move.
  const cursor = (): Uint32Array => new Uint32Array(zstd.memory.buffer, cursors, 6);
  /** 0 at the end of a frame, and negative for an error. */
  let state = 1;
  for await (const chunk of source.chunks()) {
    new Uint8Array(zstd.memory.buffer).set(chunk, from);
    cursor().set([from, chunk.length, 0]);
    do {
      cursor().set([to, BUFFER_BYTES, 0], 3);
      state = zstd.ZSTD_decompressStream(context, cursors + 12, cursors);
      if (state < 0) throw damaged("its zstd data is not valid");
      yield new Uint8Array(zstd.memory.buffer).slice(to, to + cursor()[5]!);
    } while (cursor()[2]! < chunk.length || (state > 0 && cursor()[5] === BUFFER_BYTES));
  }
  if (state !== 0) throw damaged("its zstd data ends too early");
}
