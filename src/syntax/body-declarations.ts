import type { StatementCstNode } from "../../grammar/cst.js";
import { SourceText } from "../text/source-text.js";
import type { Span } from "../text/span.js";
import type { PtxFunction, SourceModule, Variable } from "./ast.js";
import { Code, onlyCode } from "./code.js";
import { lex } from "./lex.js";
import { lowerVariables } from "./lower-variable.js";
import { RunParser } from "./run-parser.js";
import { scanAll } from "./scanner.js";

/** One `.shared` or `.const` statement in a body. Its span counts from the start of the body. */
export interface BodyDeclaration extends Span {
  readonly variables: readonly Variable[];
}

/** How much text around `.shared` is decoded first, since a body can have megabytes. */
const ROOM = { before: 128, after: 1024 } as const;

/** Matched backward from `.shared`. */
const ALIGNS_BEFORE = /(?<=((?:\.align\s+\w+\s*){0,8}))/y;

/** The declarations of each function that has any. */
export function bodyDeclarations(
  module: SourceModule,
  space: "shared" | "const",
): Map<PtxFunction, BodyDeclaration[]> {
  const { text, functions, marks = scanAll(text.toString()) } = module;
  const starts = marks.filter(({ kind }) => kind === space).map(({ start }) => start);
  const parser = RunParser.forModule();
  const found = new Map<PtxFunction, BodyDeclaration[]>();
  let next = 0;
  for (const fn of functions) {
    const { body } = fn;
    if (!body) continue;
    const reader = new DeclarationReader(text, body, parser);
    const declarations: BodyDeclaration[] = [];
    for (; next < starts.length && starts[next]! < body.end; next++) {
      if (starts[next]! < body.start) continue;
      const declaration = reader.read(
        starts[next]!,
        Math.min(starts[next + 1] ?? Infinity, body.end),
      );
      if (!declaration) continue;
      // In a body, the range itself takes the room of one more.
      const named = withoutRanges(declaration.variables, text, body);
      const variables = [...new Set([...declaration.variables, ...named])];
      declarations.push({ ...declaration, variables });
    }
    if (declarations.length > 0) found.set(fn, declarations);
  }
  return found;
}

/** Of `v<4>`, ptxas makes only those of `v0` to `v3` that the code names. */
export function withoutRanges(
  variables: readonly Variable[],
  text: SourceText,
  scope: Span,
): Variable[] {
  return variables.flatMap((variable) => {
    const [, stem, count] = /^(.*)<(\d+)>$/.exec(variable.name) ?? [];
    if (stem === undefined) return variable;
    const words = new Set(onlyCode(text.slice(scope.start, scope.end)).match(/[\w$%]+/g));
    const isInRange = (rest: string): boolean => /^\d+$/.test(rest) && Number(rest) < Number(count);
    return [...words]
      .filter((word) => word.startsWith(stem) && isInRange(word.slice(stem.length)))
      .map((name) => ({ ...variable, name }));
  });
}

class DeclarationReader {
  private code: Code | undefined;

  constructor(
    private readonly text: SourceText,
    private readonly body: Span,
    private readonly parser: RunParser<StatementCstNode>,
  ) {}

  /** The declaration whose `.shared` is at `start`, if it is valid and ends before `limit`. */
  read(start: number, limit: number): BodyDeclaration | undefined {
    const rest =
      this.statementIn(start, Math.min(start + ROOM.after, limit)) ??
      this.statementIn(start, limit);
    if (!rest) return undefined;
    // An initialiser has braces, which only the scanner takes.
    const statement = this.alignsBefore(start) + rest.replace(/=[^]*/, ";");
    const [node] = this.parser.parse(lex(statement, 0)).statements[0]?.children.variable ?? [];
    if (!node) return undefined;
    const offset = start - this.body.start;
    const variables = lowerVariables(node, new SourceText(statement));
    return { start: offset, end: offset + rest.length, variables };
  }

  private statementIn(start: number, end: number): string | undefined {
    const code = new Code(this.text.slice(start, end));
    const semicolon = code.find(";", 0);
    return semicolon === Infinity ? undefined : code.source.slice(0, semicolon + 1);
  }

  /** An `.align` may come before the state space. A comment may end in one too. */
  private alignsBefore(start: number): string {
    const { text, body } = this;
    const before = text.slice(Math.max(start - ROOM.before, body.start), start);
    ALIGNS_BEFORE.lastIndex = before.length;
    const aligns = ALIGNS_BEFORE.exec(before)![1]!;
    if (!aligns) return "";
    const code = (this.code ??= Code.of(text, body));
    return aligns.replace(/\.align\s+\w+/g, (align, index: number) =>
      code.isCode(start - aligns.length + index - body.start) ? align : "",
    );
  }
}
