#!/usr/bin/env node
import { readFileSync, writeFileSync } from "node:fs";
import module from "node:module";
import { join } from "node:path";
import { Script } from "node:vm";
import { crc32 } from "node:zlib";

// Compiling the bundle of main.ts takes longer than linting a file, so it starts from a code cache.

const CHECKSUM_BYTES = 8;

const bundle = join(__dirname, "main.cjs");
/** From Node 22.8. It applies to what is loaded after the call. */
const { enableCompileCache } = module as { enableCompileCache?: () => unknown };

if (enableCompileCache) {
  enableCompileCache();
  module.createRequire(bundle)(bundle);
} else runFromOwnCache();

/** The build writes this cache for its own Node. Without it, Node 20 takes nearly twice as long to start. */
function runFromOwnCache(): void {
  const source = readFileSync(bundle);
  const path = join(__dirname, `main-${process.version}-${process.platform}-${process.arch}.cache`);
  const cachedData = readCache(path, source);
  const script = new Script(`(function (require, __dirname) {${source.toString()}\n})`, {
    filename: bundle,
    ...(cachedData && { cachedData }),
  });
  // At the end of a run, so that the cache has every function that the run compiled.
  if (process.env["PTX_HEADER_WRITE_CACHE"]) {
    process.on("exit", () => {
      const data = script.createCachedData();
      writeFileSync(path, Buffer.concat([checksumOf(source, data), data]));
    });
  }
  (script.runInThisContext() as (load: NodeJS.Require, folder: string) => void)(require, __dirname);
}

/** V8 checks only the length of the source: it runs a stale cache, and crashes on a damaged one. */
function readCache(path: string, source: Buffer): Buffer | undefined {
  try {
    const file = readFileSync(path);
    const data = file.subarray(CHECKSUM_BYTES);
    return checksumOf(source, data).equals(file.subarray(0, CHECKSUM_BYTES)) ? data : undefined;
  } catch {
    return undefined;
  }
}

function checksumOf(source: Buffer, data: Buffer): Buffer {
  return Buffer.from(Uint32Array.of(crc32(source), crc32(data)).buffer);
}
