import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createContext, Script } from "node:vm";
import * as bindings from "gecko-profiler-demangle/index_bg.js";
import wasmFile from "gecko-profiler-demangle/index_bg.wasm";
import { printable } from "../report/theme.js";
import { causeOf } from "./status.js";
import { note } from "./terminal.js";

/** A mangled name can refer back to its own parts, so a short one can stand for gigabytes. */
const TIMEOUT_MS = 1000;

type Demangler = (name: string) => string;

const unchanged: Demangler = (name) => name;

/** The package's own entry needs a bundler that knows WASM, and would load it on every run. */
function load(): Demangler {
  const module = new WebAssembly.Module(readFileSync(join(__dirname, wasmFile)));
  const { exports } = new WebAssembly.Instance(module, { "./index_bg.js": bindings });
  bindings.__wbg_set_wasm(exports);
  exports.__wbindgen_start();
  // Only a script can be stopped in mid-run.
  const script = new Script("demangle(name)");
  const context = createContext({ demangle: bindings.demangle_any });
  return (name) =>
    script.runInContext(Object.assign(context, { name }), { timeout: TIMEOUT_MS }) as string;
}

/** WebAssembly reserves gigabytes of addresses, which a cluster's login node often forbids. */
function start(): Demangler {
  try {
    return load();
  } catch (failure) {
    note(`ptx-header: names stay mangled (${causeOf(failure)}). If \`ulimit -v\` is set, lift it.`);
    return unchanged;
  }
}

let demangler: Demangler | undefined;

/** A C++ or Rust name as its source has it. Any other name comes back as it is. */
export function demangle(name: string): string {
  // With -rdc, nvcc puts a file's hash, and its length, before the name of a static function.
  const prefix = /^__nv_static_(\d+)_/.exec(name);
  const mangled = prefix ? name.slice(prefix[0].length + Number(prefix[1]) + 1) : name;
  if (!/^_[ZR]/.test(mangled)) return name;
  demangler ??= start();
  try {
    return printable(demangler(mangled));
  } catch {
    // Its memory is now in no known state, so names stay mangled from here on.
    demangler = unchanged;
    return name;
  }
}
