import type { FunctionSymbol, ModuleSymbol } from "../../model/symbol.js";
import type { Demangle } from "../../names/demangler.js";
import { shortenName } from "../../names/shorten.js";
import type { Variable } from "../../syntax/ast.js";
import type { GpuArch } from "../../targets/gpu-arch.js";
import { closure } from "../../text/graph.js";
import { quote } from "../../text/phrase.js";
import { callDifference, describeSignature, isExported } from "../module/symbols.js";
import { isDynamicShared } from "../module/uses.js";

/** A symbol of one module in a link. */
export type LinkedSymbol = ModuleSymbol & {
  /** The functions and variables of its module that its body or initialiser names. */
  readonly mentions: readonly string[];
  /** The functions among them that it names other than to call them. */
  readonly addresses: readonly string[];
  /** The `.shared` variables in its body that take room once it is linked. */
  readonly shared: readonly Pick<Variable, "size" | "align">[];
  /** For a kernel, the size of its parameters. */
  readonly paramBytes?: number;
  /** An `.alias` whose own prototype is not exported. nvlink sees that only if its address is taken. */
  readonly localAlias?: boolean;
};

/** An `.extern` declaration, and the definition that the linker binds it to. */
export interface Reference {
  readonly declaration: LinkedSymbol;
  readonly definition: LinkedSymbol | undefined;
  /** Whether a kernel reaches it, or any code or variable holds an address that does. */
  readonly reached: boolean;
}

/** Two symbols of one name that must agree. `there` is the definition, if only one is. */
export interface Pair {
  readonly here: LinkedSymbol;
  readonly there: LinkedSymbol;
  /** Whether nvlink would see a difference in their parameters. */
  readonly compared: boolean;
}

/** A set of modules, with its names resolved. The `link/` rules judge this. */
export interface Link {
  readonly references: readonly Reference[];
  readonly pairs: readonly Pair[];
  readonly redefinitions: readonly { readonly extra: LinkedSymbol; readonly kept: LinkedSymbol }[];
  /** Each local definition, with the exported or `.extern` symbol of its name that comes next. */
  readonly shadowedLocals: readonly (readonly [local: LinkedSymbol, global: LinkedSymbol])[];
  /** Every definition that the linker keeps, exported or not. */
  readonly definitions: readonly LinkedSymbol[];
  /** The definitions that a definition calls, or uses as variables. */
  readonly callsOf: (symbol: LinkedSymbol) => readonly LinkedSymbol[];
  readonly arch: GpuArch | undefined;
  readonly demangle: Demangle;
}

/** Which symbol the linker prefers. Of equals, it keeps the first. */
const STRENGTH: Readonly<Record<ModuleSymbol["linkage"], number>> = {
  visible: 3,
  common: 2,
  weak: 1,
  extern: 0,
  local: 0,
};

export function resolveSymbols(
  modules: readonly (readonly LinkedSymbol[])[],
  arch: GpuArch | undefined,
  demangle: Demangle,
): Link {
  const all = modules.flat();
  const scopes = new Map<LinkedSymbol, ReadonlyMap<string, LinkedSymbol>>();
  for (const symbols of modules) {
    const scope = new Map(symbols.map((symbol) => [symbol.name, symbol]));
    for (const symbol of symbols) scopes.set(symbol, scope);
  }
  const lookUp = (user: LinkedSymbol, names: readonly string[]): LinkedSymbol[] =>
    names.flatMap((name) => scopes.get(user)!.get(name) ?? []);
  const used = new Set(all.flatMap((symbol) => lookUp(symbol, symbol.mentions)));
  const addressed = new Set(all.flatMap((symbol) => lookUp(symbol, symbol.addresses)));

  const globals = new Map<string, GlobalName>();
  const locals = new Map<string, LinkedSymbol>();
  const shadowedLocals: [LinkedSymbol, LinkedSymbol][] = [];
  for (const symbol of all) {
    const { name, linkage, kind } = symbol;
    if (linkage === "local") locals.set(name, symbol);
    // A prototype that nothing uses leaves no trace in the object file.
    else if (linkage !== "extern" || kind === "variable" || used.has(symbol)) {
      if (!globals.has(name)) {
        globals.set(name, new GlobalName());
        if (locals.has(name)) shadowedLocals.push([locals.get(name)!, symbol]);
      }
      globals.get(name)!.add(symbol, addressed.has(symbol));
    }
  }

  const bound = (symbol: LinkedSymbol): LinkedSymbol | undefined =>
    symbol.linkage === "local" ? symbol : globals.get(symbol.name)?.definition;
  const definitions = all.filter(
    (symbol) => symbol.linkage !== "extern" && bound(symbol) === symbol,
  );
  const roots = [...definitions.filter(({ kind }) => kind === "entry"), ...addressed];
  const reached = closure<LinkedSymbol | GlobalName>(roots, (item) => {
    if (item instanceof GlobalName) {
      return item.holders.flatMap((held) => lookUp(held, held.mentions));
    }
    return item.linkage === "local" ? lookUp(item, item.mentions) : [globals.get(item.name)!];
  });

  return {
    references: all
      .filter(({ linkage }) => linkage === "extern")
      .map((declaration) => ({
        declaration,
        definition: bound(declaration),
        reached: reached.has(declaration),
      })),
    pairs: [...globals.values()].flatMap((global) => global.pairs(arch)),
    redefinitions: [...globals.values()].flatMap(({ extras, definition }) =>
      extras.map((extra) => ({ extra, kept: definition! })),
    ),
    shadowedLocals,
    definitions,
    callsOf: (symbol) => {
      const addresses = new Set(symbol.addresses);
      const names = symbol.mentions.filter((name) => !addresses.has(name));
      return lookUp(symbol, names).flatMap((callee) => bound(callee) ?? []);
    },
    arch,
    demangle,
  };
}

/** One exported name. nvlink takes the modules in order, and holds each against those before. */
class GlobalName {
  /** Each definition that was the strongest so far. nvlink keeps the calls of them all. */
  readonly holders: LinkedSymbol[] = [];
  /** The definitions after a `.visible` one that nvlink refuses. */
  readonly extras: LinkedSymbol[] = [];
  private readonly settled: [here: LinkedSymbol, there: LinkedSymbol][] = [];
  /** The declarations that still wait for a definition. */
  private readonly waiting: LinkedSymbol[] = [];
  /** The `.func` that nvlink holds the next one against. */
  private prototype: FunctionSymbol | undefined;
  private prototypesClash = false;

  /** Dynamic shared memory needs no definition, and so serves the declarations after it. */
  get definition(): LinkedSymbol | undefined {
    const [first] = this.waiting;
    return (
      this.holders.at(-1) ??
      (first?.kind === "variable" && isDynamicShared(first) ? first : undefined)
    );
  }

  add(symbol: LinkedSymbol, addressed: boolean): void {
    if (symbol.kind === "func" && (addressed || !symbol.localAlias)) {
      // Where a module takes a function's address, nvlink takes its prototype on trust.
      if (addressed || !this.prototype) this.prototype = symbol;
      else if (callDifference(symbol, this.prototype)) this.prototypesClash = true;
    }

    const holder = this.holders.at(-1);
    if (!holder && !isExported(symbol)) {
      this.waiting.push(symbol);
    } else if (!holder) {
      this.holders.push(symbol);
      for (const declaration of this.waiting.splice(0)) this.settled.push([declaration, symbol]);
    } else if (isStronger(symbol, holder)) {
      this.holders.push(symbol);
      this.settled.push([holder, symbol]);
    } else {
      this.settled.push([symbol, holder]);
      const clashes =
        symbol.linkage === "common"
          ? holder.kind === "variable" && !holder.initialized
          : symbol.linkage === "visible";
      if (holder.linkage === "visible" && clashes) this.extras.push(symbol);
    }
  }

  pairs(arch: GpuArch | undefined): Pair[] {
    const [first, ...others] = this.waiting;
    return [...this.settled, ...others.map((other) => [other, first!] as const)].map(
      ([here, there]) => ({
        here,
        there,
        compared: here.kind === "entry" ? banksClash(here, there, arch) : this.prototypesClash,
      }),
    );
  }
}

/** Of two `.common` variables, the larger is kept. */
function isStronger(symbol: LinkedSymbol, holder: LinkedSymbol): boolean {
  if (symbol.linkage !== holder.linkage) return STRENGTH[symbol.linkage] > STRENGTH[holder.linkage];
  if (symbol.kind !== "variable" || holder.kind !== "variable") return false;
  return symbol.linkage === "common" && (symbol.size ?? 0) > (holder.size ?? 0);
}

/** A cubin has no prototype for a kernel. Below sm_100, two weak ones must be of one size. */
function banksClash(a: LinkedSymbol, b: LinkedSymbol, arch: GpuArch | undefined): boolean {
  const bothWeak = a.linkage === "weak" && b.linkage === "weak";
  return bothWeak && a.paramBytes !== b.paramBytes && (arch?.base ?? 0) < 100;
}

/** What a message calls the other side of a pair, and the note that points to it. */
export function otherSideOf({ here, there }: Pair): {
  readonly other: string;
  readonly related: readonly [LinkedSymbol, string];
} {
  if (!isExported(there)) {
    return { other: "an earlier declaration", related: [there, "declared here"] };
  }
  const other = isExported(here) ? "another definition" : "its definition";
  return { other, related: [there, "defined here"] };
}

/** How the two prototypes of a pair differ, if they do. */
export function prototypeDifference(link: Link, pair: Pair): string | undefined {
  const { here, there } = pair;
  if (here.kind === "variable" || there.kind !== here.kind) return undefined;
  const difference = callDifference(here, there);
  return (
    difference &&
    `${nameOf(link, here)} does not match ${otherSideOf(pair).other}: ${difference}. Here it is ${describeSignature(here)}, and there ${describeSignature(there)}.`
  );
}

/** A symbol's name for a message: as its source has it, in backticks. */
export function nameOf({ demangle }: Link, { name }: Pick<LinkedSymbol, "name">): string {
  return quote(shortenName(demangle(name), 64));
}
