import { isRecord } from "../text/argument.js";
import type { Span } from "../text/span.js";
import type { PtxFunction, PtxModule, Variable } from "./ast.js";
import { type FunctionHeaderDirective, isPrefix, keywordOf } from "./directive.js";

/** A body or an initialiser is a span too. In a module it becomes its text, and elsewhere `true`. */
export type Normalized<T, Text = true> = T extends PtxModule
  ? Normalized<Omit<T, "source" | "start">, string>
  : T extends readonly (infer Item)[]
    ? Normalized<Item, Text>[]
    : T extends PtxFunction | Variable | Omit<PtxModule, "source" | "start">
      ? { [Key in keyof T]: Key extends "body" | "initializer" ? Text : Normalized<T[Key], Text> }
      : T;

type Node = Record<string, unknown>;

/**
 * A copy of any node, or list of nodes, to compare with another. It has no spans, and what differs
 * only in a default, or in an order that the printer chooses, is made equal.
 */
export function normalize<T>(node: T): Normalized<T> {
  return normalized(node, undefined) as Normalized<T>;
}

function normalized(value: unknown, source: string | undefined): unknown {
  if (Array.isArray(value)) return value.map((item) => normalized(item, source));
  if (!isRecord(value)) return value;
  if (typeof value["source"] === "string" && "functions" in value) {
    const { source: text, start: _, ...tree } = value;
    return normalized(tree, text as string);
  }
  // A parameter that is built without a space is printed in `.param`.
  const node =
    "name" in value && "type" in value ? { ...value, space: value["space"] ?? "param" } : value;
  const entries = Object.entries(node)
    .filter(([key, field]) => field !== undefined && !IS_DEFAULT[key]?.(field, node))
    .map(([key, field]) => [key, fieldOf(key, field, source)] as const);
  // So that equal trees also give the same JSON.
  return Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1)));
}

const isFalse = (field: unknown): boolean => field === false;

/** The fields that are left out. */
const IS_DEFAULT: Readonly<Record<string, (field: unknown, node: Node) => boolean>> = {
  span: () => true,
  hidden: isFalse,
  managed: isFalse,
  unified: isFalse,
  returns: (list) => (list as readonly unknown[]).length === 0,
  y: (extent, { z = 1 }) => extent === 1 && z === 1,
  z: (extent) => extent === 1,
};

function fieldOf(key: string, field: unknown, source: string | undefined): unknown {
  if ((key === "body" || key === "initializer") && isRecord(field)) {
    const { start, end } = field as unknown as Span;
    return source?.slice(start, end) ?? true;
  }
  return normalized(
    key === "directives" ? asPrinted(field as FunctionHeaderDirective[]) : field,
    source,
  );
}

/** Linkage comes first, and `.weak` directly before `.extern` reads as one. */
function asPrinted(directives: readonly FunctionHeaderDirective[]): FunctionHeaderDirective[] {
  const prefix: FunctionHeaderDirective[] = [];
  for (const directive of directives.filter(isPrefix)) {
    const last = prefix.at(-1);
    if (last && keywordOf(last) === ".weak" && keywordOf(directive) === ".extern") {
      prefix.splice(-1, 1, { kind: "Linkage", linkage: "weak_extern" });
    } else prefix.push(directive);
  }
  return [...prefix, ...directives.filter((directive) => !isPrefix(directive))];
}
