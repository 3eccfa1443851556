/** The WebAssembly of zstd for streams, in base64. scripts/build/zstd.ts writes the module. */
export declare const base64: string;
