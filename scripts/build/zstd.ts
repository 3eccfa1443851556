import { readFileSync, writeFileSync } from "node:fs";

const SOURCE = new URL("../zstd/zstd.speed.wasm", import.meta.resolve("zstandard-wasm"));
const STREAM_SOURCE = new URL(import.meta.resolve("zstddec/stream"));

/**
 * Takes the WebAssembly out of zstandard-wasm, whose own wrapper copies each result, which adds
 * half to the time. On cuSPARSE this build of zstd is 15% faster than zstddec's newer one. zstd's
 * doc/decompressor_errata.md lists no frame that its compressor writes and this version refuses.
 */
export function writeZstd(): void {
  write("zstd-wasm", readFileSync(SOURCE, "base64"));
  // Only this build reads a stream. Its wrapper cannot be used, since it starts with a `fetch`.
  write(
    "zstd-stream-wasm",
    /^const wasm = "(.*)";$/m.exec(readFileSync(STREAM_SOURCE, "utf8"))![1]!,
  );
}

function write(name: string, base64: string): void {
  writeFileSync(
    new URL(`../../generated/${name}.js`, import.meta.url),
    `export const base64 = "${base64}";\n`,
  );
}

/** The package has only its own licence. */
export const ZSTD_NOTICE = `zstd 1.5.0

BSD License

For Zstandard software

Copyright (c) 2016-2021, Yann Collet, Facebook, Inc. All rights reserved.

Redistribution and use in source and binary forms, with or without modification,
are permitted provided that the following conditions are met:

 * Redistributions of source code must retain the above copyright notice, this
 list of conditions and the following disclaimer.

 * Redistributions in binary form must reproduce the above copyright notice,
 this list of conditions and the following disclaimer in the documentation
 and/or other materials provided with the distribution.

 * Neither the name Facebook nor the names of its contributors may be used to
 endorse or promote products derived from this software without specific
 prior written permission.

THIS SOFTWARE IS PROVIDED BY THE COPYRIGHT HOLDERS AND CONTRIBUTORS "AS IS" AND
ANY EXPRESS OR IMPLIED WARRANTIES, INCLUDING, BUT NOT LIMITED TO, THE IMPLIED
WARRANTIES OF MERCHANTABILITY AND FITNESS FOR A PARTICULAR PURPOSE ARE
DISCLAIMED. IN NO EVENT SHALL THE COPYRIGHT HOLDER OR CONTRIBUTORS BE LIABLE FOR
ANY DIRECT, INDIRECT, INCIDENTAL, SPECIAL, EXEMPLARY, OR CONSEQUENTIAL DAMAGES
(INCLUDING, BUT NOT LIMITED TO, PROCUREMENT OF SUBSTITUTE GOODS OR SERVICES;
LOSS OF USE, DATA, OR PROFITS; OR BUSINESS INTERRUPTION) HOWEVER CAUSED AND ON
ANY THEORY OF LIABILITY, WHETHER IN CONTRACT, STRICT LIABILITY, OR TORT
(INCLUDING NEGLIGENCE OR OTHERWISE) ARISING IN ANY WAY OUT OF THE USE OF THIS
SOFTWARE, EVEN IF ADVISED OF THE POSSIBILITY OF SUCH DAMAGE.
`;
