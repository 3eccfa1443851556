import { isKernel, type PtxFunction, type SourceModule, type Variable } from "../../syntax/ast.js";
import { Code } from "../../syntax/code.js";
import { resolveNames, type BodyNames } from "../../syntax/scopes.js";
import type { BodyDeclaration } from "../../syntax/body-declarations.js";

/** What one function, variable or alias contributes to the kernels that reach it. */
export interface Uses extends BodyNames {
  /** The functions that it names other than to call them. */
  readonly addresses: ReadonlySet<string>;
}

const NONE: ReadonlySet<string> = new Set();
const NOTHING: Uses = { mentions: NONE, addresses: NONE, shared: [] };

/** Finds which names of its module each name uses. A body is searched when it is first asked about. */
export class UseFinder {
  private readonly callable: ReadonlySet<string>;
  /** The names that are searched for. */
  private readonly candidates: ReadonlySet<string>;
  /** For each name, its uses or the search that finds them. */
  private readonly byName = new Map<string, Uses | (() => Uses)>();

  constructor(
    private readonly module: SourceModule,
    private readonly declarations: ReadonlyMap<PtxFunction, readonly BodyDeclaration[]>,
  ) {
    const { text, functions, variables, aliases } = module;
    this.callable = new Set(
      functions.filter((fn) => !isKernel(fn)).map(({ header }) => header.name),
    );
    const shared = variables.filter(isStaticShared);
    const initialized =
      this.callable.size > 0 ? variables.filter(({ initializer }) => initializer) : [];
    this.candidates = new Set([
      ...this.callable,
      ...[...shared, ...initialized].map(({ name }) => name),
    ]);

    for (const { name, aliasee } of aliases) {
      this.byName.set(name, { ...NOTHING, mentions: new Set([aliasee]) });
    }
    for (const { name, initializer } of initialized) {
      this.byName.set(name, () => {
        const mentions = Code.of(text, initializer!).names(this.candidates);
        return { ...NOTHING, mentions, addresses: this.functionsAmong(mentions) };
      });
    }
    for (const variable of shared) {
      this.byName.set(variable.name, { ...NOTHING, shared: [{ variable, used: true }] });
    }
    for (const fn of functions) {
      if (fn.body) this.byName.set(fn.header.name, () => this.usesInBody(fn));
    }
  }

  get names(): string[] {
    return [...this.byName.keys()];
  }

  usesOf(name: string): Uses {
    const known = this.byName.get(name) ?? NOTHING;
    if (typeof known !== "function") return known;
    const uses = known();
    this.byName.set(name, uses);
    return uses;
  }

  private usesInBody(fn: PtxFunction): Uses {
    const declarations = this.declarations.get(fn) ?? [];
    if (this.candidates.size + declarations.length === 0) return NOTHING;
    const code = Code.of(this.module.text, fn.body!);
    const variables = declarations.flatMap((declaration) => declaration.variables);
    const own = variables.map(({ name }) => name);
    const mentions = code.names(this.candidates);
    const names = [...mentions, ...own];
    // Compilers never declare a mangled name twice, which spares most bodies the slow reading.
    const isPlain = (name: string): boolean => name.startsWith("_Z") && !this.callable.has(name);
    if (names.every(isPlain) && new Set(names).size === names.length) {
      const used = code.names(new Set(own), declarations);
      const shared = variables.map((variable) => ({ variable, used: used.has(variable.name) }));
      return { mentions, addresses: NONE, shared };
    }
    const { operands, ...uses } = resolveNames(fn.header, code.source, mentions, variables);
    return { ...uses, addresses: this.functionsAmong(operands) };
  }

  private functionsAmong(names: ReadonlySet<string>): Set<string> {
    return new Set([...names].filter((name) => this.callable.has(name)));
  }
}

export function isStaticShared(variable: Variable): boolean {
  return variable.space === "shared" && !isDynamicShared(variable);
}

export function isDynamicShared({
  space,
  linkage,
  size,
}: Pick<Variable, "space" | "size"> & { readonly linkage?: string }): boolean {
  return space === "shared" && linkage === "extern" && size === null;
}
