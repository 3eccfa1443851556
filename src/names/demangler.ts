import { encodeLatin1 } from "../text/latin1.js";
import { printable } from "../text/phrase.js";
import { withoutPrefix } from "./build-hash.js";

/** A C++ or Rust name as its source has it. Any other name comes back as it is. */
export type Demangle = (name: string) => string;

/** The full types come only with the DOM's. */
declare const WebAssembly: {
  compile(bytes: Uint8Array): Promise<object>;
  Instance: new (module: object, imports: object) => { readonly exports: Instance };
};

/** What wasm-bindgen exports, and the `fuel` that scripts/build/meter-wasm.ts adds. */
interface Instance {
  readonly fuel: { value: number };
  readonly memory: { readonly buffer: ArrayBuffer };
  __wbindgen_malloc(size: number, align: number): number;
  __wbindgen_free(address: number, size: number, align: number): void;
  demangle_any(address: number, size: number): readonly [address: number, size: number];
}

/** The only import sets up a table of JavaScript values, which demangling does not use. */
const IMPORTS = { "./index_bg.js": { __wbindgen_init_externref_table: (): void => {} } };

/**
 * A mangled name can refer back to its own parts, so a short one can stand for gigabytes. Fuel
 * limits the function calls for each name. The 100,000 names of cuSPARSE and TensorFlow need at
 * most 27 calls for each character, and at most 15,000 for one name.
 */
const FUEL = { base: 20_000, perCharacter: 200, max: 1_000_000 } as const;

/**
 * One call can scan the whole name, so fuel alone is not enough. In those libraries the longest
 * name has 1,525 characters and the longest result has 9,354.
 */
const MAX_LENGTH = { name: 16 * 1024, result: 256 * 1024 } as const;

/** The Rust demangler writes its errors into the result. */
const RUST_ERROR = /\{(?:invalid syntax|(?:recursion|size) limit reached)\}/;

let compiled: Promise<object> | undefined;

/** False if demangling cannot change the name, so there is no need to load the demangler. */
export function mayBeMangled(name: string): boolean {
  return (
    name.length <= MAX_LENGTH.name && /^_[ZR]/.test(withoutPrefix(name)) && !/[^ -~]/.test(name)
  );
}

/**
 * Loads the demangler. The work for each name is limited by a count and not by time, and a name
 * that needs more comes back as it is. Rejects if WebAssembly is missing (`node --jitless`) or
 * cannot reserve its memory (`ulimit -v`).
 */
export async function loadDemangler(): Promise<Demangle> {
  if (typeof WebAssembly === "undefined") throw new Error("WebAssembly is not available");
  compiled ??= compile().catch((failure: unknown) => {
    // A browser may fetch the chunk on a later try.
    compiled = undefined;
    throw failure;
  });
  const module = await compiled;
  let instance: Instance | undefined = instantiate(module);

  return (name) => {
    if (!mayBeMangled(name)) return name;
    const { mangled, tags, tagsAt } = splitAbiTags(withoutPrefix(name));
    let result: string | undefined;
    try {
      instance ??= instantiate(module);
      result = run(instance, mangled);
    } catch {
      // A trap leaves the stack and the heap in no known state.
      instance = undefined;
    }
    // The module answers a name that it cannot read by dropping the first underscore.
    if (result === undefined || result === mangled.slice(1) || RUST_ERROR.test(result)) return name;
    const tagged = result.slice(0, tagsAt) + tags + result.slice(tagsAt);
    // A Rust name can encode any character in ASCII.
    return printable(tagged);
  };
}

/**
 * cpp_demangle reads the ABI tag of a name outside any namespace as a parameter, and so gives
 * `f([abi:cxx11], void)`. Such tags are taken out here, to be put into the result at `tagsAt`.
 */
function splitAbiTags(name: string): { mangled: string; tags: string; tagsAt: number } {
  const head = /^_ZL?(\d+)/.exec(name);
  if (!head) return { mangled: name, tags: "", tagsAt: 0 };
  const tagsAt = Number(head[1]);
  const end = head[0].length + tagsAt;
  let rest = name.slice(end);
  let tags = "";
  for (let tag = /^B([1-9]\d*)/.exec(rest); tag; tag = /^B([1-9]\d*)/.exec(rest)) {
    const tagEnd = tag[0].length + Number(tag[1]);
    if (tagEnd > rest.length) break;
    tags += `[abi:${rest.slice(tag[0].length, tagEnd)}]`;
    rest = rest.slice(tagEnd);
  }
  return { mangled: name.slice(0, end) + rest, tags, tagsAt };
}

async function compile(): Promise<object> {
  const { base64 } = await import("../../generated/demangler-wasm.js");
  return WebAssembly.compile(encodeLatin1(atob(base64)));
}

function instantiate(module: object): Instance {
  return new WebAssembly.Instance(module, IMPORTS).exports;
}

/** Throws when fuel or memory runs out. Gives nothing for a result that is too long. */
function run(instance: Instance, name: string): string | undefined {
  const { fuel, memory } = instance;
  fuel.value = Math.min(FUEL.base + FUEL.perCharacter * name.length, FUEL.max);
  const input = instance.__wbindgen_malloc(name.length, 1);
  new Uint8Array(memory.buffer).set(encodeLatin1(name), input);
  // The call frees its input.
  const [output, size] = instance.demangle_any(input, name.length);
  const bytes = new Uint8Array(memory.buffer, output, size);
  const result =
    size > MAX_LENGTH.result
      ? undefined
      : new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
  instance.__wbindgen_free(output, size, 1);
  return result;
}
