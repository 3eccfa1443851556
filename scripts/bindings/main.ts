import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { ListedKernel } from "../../src/model/kernel.js";
import type { BindingLanguage } from "../../src/report/bindings/index.js";
import { FIXTURES } from "../../test/support/fixtures.js";

// Compiles what `ptx-header bindings` writes, with warnings as errors. A small program then prints
// each kernel's symbol, byte count and struct size, which must agree with `ptx-header bounds`.

const CLI = fileURLToPath(new URL("../../dist/cli.cjs", import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), "ptx-header-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

type Command = readonly [program: string, ...args: string[]];

interface Language {
  readonly bindings: string;
  readonly main: string;
  /** A program that prints `SYMBOL BYTES SIZE` for each kernel in the bindings. */
  readonly program: (bindings: string) => string;
  /** For each compiler, the commands that build and run the program. */
  readonly compilers: Readonly<Record<string, readonly Command[]>>;
}

const STRICT = ["-Wall", "-Wextra", "-pedantic", "-Werror"];
const MAIN: Command = [join(scratch, "main")];

const LANGUAGES: Readonly<Record<BindingLanguage, Language>> = {
  c: {
    bindings: "kernels.h",
    main: "main.c",
    program: (bindings) => `#include <errno.h>
#include <stdio.h>
#include "kernels.h"
#include "kernels.h"
int main(void) {
${eachMatch(bindings, /^#define (\w+)_SYMBOL /gm, (prefix) => {
  const type = `${prefix.toLowerCase()}_args`;
  const size = bindings.includes(`typedef struct ${type} `) ? `(int)sizeof(${type})` : "0";
  return `printf("%s %d %d\\n", ${prefix}_SYMBOL, ${prefix}_PARAM_BYTES, ${size});`;
})}
}
`,
    compilers: {
      gcc: [["gcc", "-std=c11", ...STRICT, "main.c", "-o", "main"], MAIN],
      // The GNU dialect also defines `linux` and `unix`.
      "g++": [["g++", "-std=gnu++20", ...STRICT, "-x", "c++", "main.c", "-o", "main"], MAIN],
    },
  },
  python: {
    bindings: "kernels.py",
    main: "main.py",
    program: (bindings) => `from kernels import *
${eachMatch(
  bindings,
  /^class (\w+)/gm,
  (type) => `print(${type}.SYMBOL.decode(), ${type}.PARAM_BYTES, len(bytes(${type}())))`,
)}
`,
    compilers: { python3: [["python3", "-B", "-W", "error", "main.py"]] },
  },
  rust: {
    bindings: "kernels.rs",
    main: "main.rs",
    program: (bindings) => `mod kernels;
use kernels::*;
fn show<T>(symbol: &[u8], bytes: usize, _: T) {
    let symbol = std::ffi::CStr::from_bytes_with_nul(symbol).unwrap().to_str().unwrap();
    println!("{} {} {}", symbol, bytes, std::mem::size_of::<T>());
}
fn main() {
${eachMatch(
  bindings,
  /^pub struct (\w+)/gm,
  (type) => `show(${type}::SYMBOL, ${type}::PARAM_BYTES, ${type}::ZEROED);`,
)}
}
`,
    compilers: { rustc: [["rustc", "--edition", "2021", "-D", "warnings", "main.rs"], MAIN] },
  },
};

function eachMatch(text: string, pattern: RegExp, line: (name: string) => string): string {
  return [...text.matchAll(pattern)].map(([, name]) => line(name!)).join("\n");
}

function run([program, ...args]: Command): string {
  const { error, status, stdout, stderr } = spawnSync(program, args, {
    cwd: scratch,
    encoding: "utf8",
  });
  if (error) throw new Error(`cannot run ${program}: ${error.message}`);
  if (status !== 0) throw new Error(`${program} failed:\n${stderr}`);
  return stdout;
}

/** No member is aligned above 8, so a struct has fewer than 8 bytes of padding at its end. */
function compare(printed: string, kernels: readonly ListedKernel[]): void {
  const lines = printed.trimEnd().split("\n");
  if (lines.length !== kernels.length) {
    throw new Error(`expected ${kernels.length} kernels, but the program printed:\n${printed}`);
  }
  for (const [at, { name, paramBytes }] of kernels.entries()) {
    const [symbol, bytes, size] = lines[at]!.split(" ");
    const tail = Number(size) - Number(bytes);
    if (symbol !== name || Number(bytes) !== paramBytes || !(tail >= 0 && tail < 8)) {
      throw new Error(`${name} takes ${paramBytes} bytes, but the program printed: ${lines[at]}`);
    }
  }
}

const INPUTS: readonly (readonly [path: string, ...flags: string[]])[] = [
  ...readdirSync(join(FIXTURES, "producers")).map(
    (name) => [`producers/${name}`, "--arch", "sm_120"] as const,
  ),
  ["binaries/zstd.fatbin", "--arch", "sm_80"],
  ["binaries/cuda13.2-sm90a.cubin"],
  // These two place an over-aligned parameter differently.
  ["bindings/awkward-names.ptx", "--arch", "sm_90"],
  ["bindings/awkward-names.ptx", "--arch", "sm_100"],
];

let [passed, failed] = [0, 0];
for (const [path, ...flags] of INPUTS) {
  const cli = (command: string, ...args: string[]): string =>
    run([process.execPath, CLI, command, join(FIXTURES, path), ...flags, ...args]);
  const [{ kernels }] = JSON.parse(cli("bounds", "--format", "json")) as [
    { kernels: ListedKernel[] },
  ];
  for (const [lang, { bindings, main, program, compilers }] of Object.entries(LANGUAGES)) {
    for (const [compiler, commands] of Object.entries(compilers)) {
      try {
        const text = cli("bindings", "--lang", lang);
        writeFileSync(join(scratch, bindings), text);
        writeFileSync(join(scratch, main), program(text));
        compare(commands.map(run).at(-1)!, kernels);
        passed++;
      } catch (error) {
        console.error(`${[path, ...flags].join(" ")}, ${compiler}: ${(error as Error).message}`);
        failed++;
      }
    }
  }
}
console.log(`${passed} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
