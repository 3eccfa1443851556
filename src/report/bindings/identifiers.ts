import type { ArgumentField, KernelArgument } from "../../analysis/args/argument-layout.js";
import type { ListedKernel } from "../../model/kernel.js";
import { collapseTemplates, withoutParameters } from "../../names/shorten.js";
import { hex } from "./escape.js";

// Every identifier is words of ASCII letters and digits, with one underscore between them, and
// starts with a letter. That avoids what C, C++ and ctypes reserve by underscores.

const LONGEST = 48;

type Named = Pick<ListedKernel, "name" | "demangled">;

/**
 * An identifier for each symbol. One that is shortened or shared ends in a hash of its symbol. A
 * counter would rename kernels whenever one is added or moved.
 */
export function kernelIdentifiers(kernels: readonly Named[]): Map<string, string> {
  const wishes = kernels.map((kernel) => ({ symbol: kernel.name, ...stemOf(kernel) }));
  const shared = repeated(wishes.map(({ stem }) => folded(stem)));
  const identifiers = new Map<string, string>();
  const taken = new Set<string>();
  // Sorted, so that the order in the file does not decide who gets a name that two still want.
  for (const { symbol, stem, isWhole } of wishes.sort((a, b) => (a.symbol < b.symbol ? -1 : 1))) {
    const isPlain = stem === symbol || (isWhole && !shared.has(folded(stem)));
    let identifier = isPlain ? stem : `${stem}_${shortHash(symbol)}`;
    for (let salt = 0; taken.has(folded(identifier)); salt++) {
      identifier = `${stem}_${shortHash(`${salt} ${symbol}`)}`;
    }
    taken.add(folded(identifier));
    identifiers.set(symbol, identifier);
  }
  return identifiers;
}

function stemOf({ name, demangled = name }: Named): { stem: string; isWhole: boolean } {
  // Rust's mangling ends in a hash that changes with the compiler.
  const bare = withoutParameters(demangled).replace(/\(anonymous namespace\)|::h[\da-f]{16}$/g, "");
  const whole = snakeCase(bare, "kernel");
  if (whole.length <= LONGEST) return { stem: whole, isWhole: true };
  const path = collapseTemplates(bare, 0, "");
  const local = snakeCase(path, "kernel").length <= LONGEST ? path : path.split("::").at(-1)!;
  return { stem: cut(snakeCase(local, "kernel")), isWhole: false };
}

/** `a_b` and `a1_2` differ from `ab` and `a12` only until they are in Pascal case. */
function folded(identifier: string): string {
  return identifier.replaceAll("_", "");
}

const POSITIONAL = /^(?:param|hidden|padding)_\d+$/;

/** A name for each field. A parameter with no usable name is named after its index. */
export function memberIdentifiers(
  fields: readonly ArgumentField[],
  reserved: ReadonlySet<string>,
): string[] {
  const wishes = fields.map((field) => {
    const name = field.kind === "parameter" && !field.param.hidden && ownName(field.param);
    return name ? cut(snakeCase(name, "param")) : "";
  });
  const shared = repeated(wishes);
  return fields.map((field, at) => {
    if (field.kind === "padding") return `padding_${field.offset}`;
    const wish = wishes[at]!;
    if (!wish || shared.has(wish) || POSITIONAL.test(wish)) {
      return `${field.param.hidden ? "hidden" : "param"}_${field.index}`;
    }
    return reserved.has(wish) ? `${wish}_` : wish;
  });
}

/** Null for the `saxpy_param_0` that compilers make up. */
export function ownName({ name }: KernelArgument): string | null {
  return name === null || /_param_\d+$/.test(name) ? null : name;
}

/** `noun` goes in front of a result that would not start with a letter. */
function snakeCase(text: string, noun: string): string {
  const spaced = text.replace(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z\d])(?=[A-Z][a-z])/g, " ");
  const words = spaced.match(/[A-Za-z\d]+/g) ?? [];
  return (/^[A-Za-z]/.test(words[0] ?? "") ? words : [noun, ...words]).join("_").toLowerCase();
}

export function pascalCase(identifier: string): string {
  return identifier.replace(/(?:^|_)(.)/g, (_, first: string) => first.toUpperCase());
}

function cut(identifier: string): string {
  return identifier.slice(0, LONGEST).replace(/_$/, "");
}

function repeated(items: readonly string[]): Set<string> {
  const [once, twice] = [new Set<string>(), new Set<string>()];
  for (const item of items) (once.has(item) ? twice : once).add(item);
  return twice;
}

/** 32-bit FNV-1a. Users commit the identifiers made from it, so it must not change. */
export function shortHash(text: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hex(hash >>> 0, 8);
}

/** The words of a list that is written as text. */
export function wordSet(text: string): ReadonlySet<string> {
  return new Set(text.trim().split(/\s+/));
}
