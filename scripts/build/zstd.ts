import { readFileSync, writeFileSync } from "node:fs";

const SOURCE = new URL(import.meta.resolve("zstddec/stream"));

/**
 * Takes the WebAssembly out of zstddec, from the build that reads both frames and streams. Its own
 * wrapper starts with a `fetch`, and copies each result.
 */
export function writeZstd(): void {
  const base64 = /^const wasm = "(.*)";$/m.exec(readFileSync(SOURCE, "utf8"))![1]!;
  writeFileSync(
    new URL("../../generated/zstd-wasm.js", import.meta.url),
    `export const base64 = "${base64}";\n`,
  );
}
