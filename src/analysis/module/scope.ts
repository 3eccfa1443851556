import type { FunctionHeader, Parameter, SourceModule, Variable } from "../../syntax/ast.js";
import type { CallPrototype, CallTargets, Name } from "../../syntax/call.js";
import { getOrAdd } from "../../text/group.js";

/** What a name means. */
export type Declaration =
  | { readonly kind: "Function"; readonly header: FunctionHeader }
  | { readonly kind: "Variable"; readonly variable: Variable }
  | { readonly kind: "Parameter"; readonly param: Parameter }
  | { readonly kind: "Label"; readonly label: Name }
  | CallPrototype
  | CallTargets;

// Source: PTX ISA, "Special Registers". ptxas adds `A7`, and no other such name.
const SPECIAL_REGISTERS = [
  "n?(?:tid|warpid|smid|ctaid|clusterid)|laneid|gridid|clock(?:_hi|64)?|lanemask_(?:eq|le|lt|ge|gt)",
  "globaltimer(?:_lo|_hi)?|(?:total|dynamic|aggr)_smem_size|reserved_smem_offset_(?:begin|end|cap|0|1)",
  "is_explicit_cluster|cluster_n?cta(?:id|rank)|current_graph_exec|pm[0-7](?:_64)?|envreg(?:[12]?\\d|3[01])",
];
const PREDEFINED = new RegExp(`^(?:A7|%(?:${SPECIAL_REGISTERS.join("|")}))$`);

export function isPredefined(name: string): boolean {
  return PREDEFINED.test(name);
}

interface Entry {
  readonly declaration: Declaration;
  /** For `%r<4>`, the 4. */
  readonly count: number;
  /** Of two that are visible, the later hides the earlier. */
  readonly order: number;
}

/** The names that are visible at one place of a module. Blocks nest, and hide what is outside. */
export class Scope {
  /** `%r<4>` is under `%r<`. */
  private readonly byName = new Map<string, Entry[]>();
  private readonly declared: Entry[][] = [];
  private readonly blockStarts: number[] = [];

  declare(name: string, declaration: Declaration): void {
    const { key, count } = keyOf(name);
    const entries = getOrAdd(this.byName, key, () => []);
    entries.push({ declaration, count, order: this.declared.push(entries) });
  }

  /** `%r<4>` finds an earlier `%r<N>`, and `%r3` finds either itself or that. */
  find(name: string): Declaration | undefined {
    const own = this.byName.get(keyOf(name).key)?.at(-1);
    let stem = name.length;
    while (/\d/.test(name.charAt(stem - 1))) stem--;
    const ranges = stem < name.length ? this.byName.get(`${name.slice(0, stem)}<`) : undefined;
    const range = ranges?.findLast(({ count }) => Number(name.slice(stem)) < count);
    return (range && range.order > (own?.order ?? 0) ? range : own)?.declaration;
  }

  get depth(): number {
    return this.blockStarts.length;
  }

  open(): void {
    this.blockStarts.push(this.declared.length);
  }

  close(): void {
    for (const entries of this.declared.splice(this.blockStarts.pop()!)) entries.pop();
  }
}

function keyOf(name: string): { key: string; count: number } {
  const at = name.indexOf("<") + 1;
  return { key: at ? name.slice(0, at) : name, count: at && Number(name.slice(at, -1)) };
}

/** A module's functions and variables, in the order of the text. */
export function declarationsOf({
  functions,
  variables,
}: SourceModule): (Declaration & { kind: "Function" | "Variable"; name: string; at: number })[] {
  return [
    ...functions.map(
      ({ header }) =>
        ({ kind: "Function", header, name: header.name, at: header.span!.start }) as const,
    ),
    ...variables.map(
      (variable) =>
        ({ kind: "Variable", variable, name: variable.name, at: variable.span!.start }) as const,
    ),
  ].sort((a, b) => a.at - b.at);
}
