import { linkageOf, type SourceModule, type Variable } from "../../syntax/ast.js";
import { bodyDeclarations, withoutRanges } from "../../syntax/body-declarations.js";
import { Code } from "../../syntax/code.js";
import { targetOf } from "../../targets/architectures.js";
import { wantedFrom } from "../../text/graph.js";
import { roundUp } from "../kernel/shape.js";
import { callsOf } from "./calls.js";
import { comesFromDriver } from "./symbols.js";
import { isDynamicShared, isStaticShared, UseFinder, type Uses } from "./uses.js";

/** A node for every function whose address is taken. ptxas lets any indirect use reach them all. */
const ANY_ADDRESS = "*";
const INDIRECT_CALLS: ReadonlySet<string> = new Set([".callprototype", ".calltargets"]);
const SETMAXNREG: ReadonlySet<string> = new Set(["setmaxnreg"]);

/** ptxas aligns dynamic shared memory to at least this. */
const DYNAMIC_ALIGN = 16;

/** What a module's bodies say about its kernels. Each search runs once, when a question needs it. */
export class Bodies {
  private readonly asRead: SourceModule;
  /** With a variable for each name of a range that is used. */
  private readonly module: SourceModule;
  /** 1 if the module has no dynamic shared memory. */
  private readonly dynamicAlign: number;

  private readonly declarations = once(() => bodyDeclarations(this.module, "shared"));
  private readonly finder = once(() => new UseFinder(this.module, this.declarations()));
  private readonly graph = once(() => graphOf(this.module, this.finder()));
  private readonly ranks = once(() => layoutRanks(this.module));

  /** The shared variables of each function, and each one of the module under its own name. */
  private readonly shared = once(() => {
    const variables = new Map<string, Variable[]>();
    for (const variable of this.module.variables.filter(isStaticShared)) {
      variables.set(variable.name, [variable]);
    }
    for (const [{ header }, declarations] of this.declarations()) {
      variables.set(
        header.name,
        declarations.flatMap((declaration) => declaration.variables),
      );
    }
    return { variables, reachedFrom: this.reachOf(variables.keys()) };
  });

  private readonly setmaxnregFrom = once(() =>
    // Only the `a` and `f` targets have the instruction.
    this.reachOf(targetOf(this.module)?.arch.suffix ? functionsWith(SETMAXNREG, this.module) : []),
  );

  readonly calls = once(() => callsOf(this.asRead));

  constructor(module: SourceModule) {
    const { variables, text } = module;
    const whole = { start: 0, end: text.length };
    const named = variables.flatMap((each) =>
      isStaticShared(each) ? withoutRanges([each], text, whole) : each,
    );
    this.asRead = module;
    this.module = { ...module, variables: named };
    this.dynamicAlign = module.variables
      .filter(isDynamicShared)
      .reduce((most, { align }) => Math.max(most, align, DYNAMIC_ALIGN), 1);
  }

  get hasDynamicShared(): boolean {
    return this.dynamicAlign > 1;
  }

  usesOf(name: string): Uses {
    return this.finder().usesOf(name);
  }

  /** The "bytes smem" of `ptxas -v`. */
  sharedBytes(kernel: string): number {
    const { variables, reachedFrom } = this.shared();
    const owners = reachedFrom(kernel);
    const found = owners.flatMap((name) => variables.get(name)!);
    // The order matters only where there may be padding.
    const align = found.reduce((most, variable) => Math.max(most, variable.align), 1);
    const isPacked = found.length < 2 || found.every(({ size }) => (size ?? 0) % align === 0);
    return roundUp(endOf(isPacked ? found : this.inLayoutOrder(kernel, owners)), this.dynamicAlign);
  }

  usesSetmaxnreg(kernel: string): boolean {
    return this.setmaxnregFrom()(kernel).length > 0;
  }

  /** The `.extern` functions that any code uses. Without `-c`, ptxas refuses even dead uses. */
  unresolved(): string[] {
    const externs = this.module.functions
      .filter(({ header }) => linkageOf(header) === ".extern" && !comesFromDriver(header.name))
      .map(({ header }) => header.name);
    if (externs.length === 0) return [];
    const used = new Set(this.finder().names.flatMap((name) => [...this.usesOf(name).mentions]));
    return [...new Set(externs)].filter((name) => used.has(name));
  }

  /** The unused variables come last: those of the kernel, and then by the name of their owner. */
  private inLayoutOrder(kernel: string, owners: readonly string[]): Variable[] {
    const ranks = this.ranks();
    const byRank = owners.toSorted((a, b) => ranks.get(a)! - ranks.get(b)!);
    const byName = [kernel, ...owners.filter((name) => name !== kernel).sort()];
    const variablesOf = (names: readonly string[], wanted: boolean): Variable[] =>
      names
        .flatMap((name) => this.usesOf(name).shared)
        .flatMap(({ variable, used }) => (used === wanted ? variable : []));
    return [...variablesOf(byRank, true), ...variablesOf(byName, false)];
  }

  /** A function that gives those of the names that a kernel reaches, itself included. */
  private reachOf(names: Iterable<string>): (kernel: string) => string[] {
    const wanted = new Set(names);
    const entries = entryNames(this.module);
    // No kernel reaches another, so most modules need no search for names.
    if ([...wanted].every((name) => entries.has(name))) {
      return (kernel) => (wanted.has(kernel) ? [kernel] : []);
    }
    return wantedFrom(this.graph(), wanted);
  }
}

function once<T>(compute: () => T): () => T {
  let value: T | undefined;
  return () => (value ??= compute());
}

/** For each name, the names that it leads to. A kernel's address is only for launching it. */
function graphOf(module: SourceModule, finder: UseFinder): Map<string, string[]> {
  const entries = entryNames(module);
  const besidesEntries = (names: Iterable<string>): string[] =>
    [...names].filter((name) => !entries.has(name));
  const all = finder.names.map((name) => {
    const { mentions, addresses } = finder.usesOf(name);
    return { name, mentions: besidesEntries(mentions), addresses: besidesEntries(addresses) };
  });
  const taken = new Set(all.flatMap(({ addresses }) => addresses));
  const indirect = new Set(taken.size > 0 ? functionsWith(INDIRECT_CALLS, module) : []);
  const graph = new Map([[ANY_ADDRESS, [...taken]]]);
  for (const { name, mentions, addresses } of all) {
    const isIndirect = addresses.length > 0 || indirect.has(name);
    graph.set(name, isIndirect ? [...mentions, ANY_ADDRESS] : mentions);
  }
  return graph;
}

function entryNames({ functions }: SourceModule): Set<string> {
  return new Set(
    functions.filter(({ header }) => header.kind === "entry").map(({ header }) => header.name),
  );
}

/** The names of the functions whose bodies have one of the words. */
function functionsWith(words: ReadonlySet<string>, { text, functions }: SourceModule): string[] {
  return functions
    .filter(({ body }) => body && Code.of(text, body).names(words).size > 0)
    .map(({ header }) => header.name);
}

/** The bytes that variables take, when each is aligned after the one before. */
export function endOf(variables: readonly Pick<Variable, "size" | "align">[]): number {
  return variables.reduce((end, { size, align }) => roundUp(end, align) + (size ?? 0), 0);
}

/**
 * The order in which ptxas places used shared memory: exported names before local ones, in each
 * group variables before functions, and then by first declaration.
 */
function layoutRanks({ functions, variables }: SourceModule): Map<string, number> {
  const exported = new Map<string, boolean>();
  for (const { name, linkage } of variables) exported.set(name, linkage !== undefined);
  for (const { header } of functions) {
    if (!exported.has(header.name)) exported.set(header.name, linkageOf(header) !== undefined);
  }
  return new Map([...exported].map(([name, is], at) => [name, is ? at : at + exported.size]));
}
