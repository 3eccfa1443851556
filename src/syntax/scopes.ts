import { ANY_COMMENT, anyPattern, STRING, NAME } from "../../grammar/lexical.js";
import { parametersOf, type FunctionHeader, type Variable } from "./ast.js";

export interface SharedVariable {
  readonly variable: Variable;
  /** Whether anything but its declaration names it. */
  readonly used: boolean;
}

/** The names of its module that a body mentions, and its own `.shared` variables. */
export interface BodyNames {
  readonly mentions: ReadonlySet<string>;
  readonly shared: readonly SharedVariable[];
}

const TOKEN = anyPattern(
  [
    ANY_COMMENT,
    STRING,
    // Neither a `.loc`, which has no semicolon, nor a guard begins a statement.
    String.raw`\.loc\b[^\n;{}]*|@!?[\w$%]+`,
    // A name, with the suffixes of an opcode or the colon of a label.
    String.raw`(${NAME})(?:\.[\w.:]*|\s*(:))?`,
    String.raw`[.\d]\w*|[{};=]`,
  ],
  "g",
);

type Statement = "none" | "declaration" | "shared" | "call" | "instruction" | "prototype";

const STATEMENTS: ReadonlyMap<string, Statement> = new Map<string, Statement>([
  [".reg", "declaration"],
  [".param", "declaration"],
  [".local", "declaration"],
  [".const", "declaration"],
  [".global", "declaration"],
  [".shared", "shared"],
  [".callprototype", "prototype"],
  [".calltargets", "prototype"],
]);

/**
 * Narrows what a search of a body found to what its names mean. A word may be an opcode, or be
 * hidden by a parameter or by an earlier declaration in a block around it.
 */
export function resolveNames(
  header: FunctionHeader,
  source: string,
  found: ReadonlySet<string>,
  sharedVariables: readonly Variable[],
): BodyNames & { readonly operands: ReadonlySet<string> } {
  const shared = sharedVariables.map((variable) => ({ variable, used: false }));
  const [mentions, operands] = [new Set<string>(), new Set<string>()];
  // For each name that matters, its declarations from the outermost in.
  const visible = new Map<string, { used: boolean }[]>(
    [...found, ...sharedVariables.map(({ name }) => name)].map((name) => [name, []]),
  );
  const declared: { used: boolean }[][] = [];
  const blockStarts: number[] = [];
  const declare = (name: string, meaning = { used: false }): void => {
    const meanings = visible.get(name);
    meanings?.push(meaning);
    if (meanings) declared.push(meanings);
  };
  for (const { name } of parametersOf(header)) declare(name);

  let statement: Statement = "none";
  let next = 0;
  for (const [token, name, colon] of source.matchAll(TOKEN)) {
    if (name === undefined) {
      if (token === ";") statement = "none";
      else if (token === "=") statement = "instruction";
      else if (token === "{") blockStarts.push(declared.length);
      else if (token === "}") {
        for (const each of declared.splice(blockStarts.pop() ?? 0)) each.pop();
      } else if (statement === "none") statement = STATEMENTS.get(token) ?? "none";
    } else if (statement === "none") {
      if (colon) declare(name);
      else statement = name === "call" ? "call" : "instruction";
    } else if (statement === "declaration" || statement === "shared") {
      const isNext = statement === "shared" && shared[next]?.variable.name.split("<")[0] === name;
      declare(name, isNext ? shared[next++] : undefined);
    } else if (statement !== "prototype") {
      const local = visible.get(name)?.at(-1);
      if (local) local.used = true;
      if (local || !found.has(name)) continue;
      mentions.add(name);
      if (statement !== "call") operands.add(name);
    }
  }
  return { mentions, operands, shared };
}
