import type { IToken } from "chevrotain";
import type { BodyStatementCstNode } from "../../grammar/cst.js";
import { STATE_SPACES } from "../../grammar/keywords.js";
import {
  ANY_COMMENT,
  anyPattern,
  BLANKS,
  DWARF_LINE,
  LINE_MARKER,
  STRING,
  NAME,
} from "../../grammar/lexical.js";
import * as t from "../../grammar/tokens.js";
import type { Diagnostic } from "../text/diagnostic.js";
import { getOrAdd } from "../text/group.js";
import { type Span, shifted } from "../text/span.js";
import type { FunctionHeader, PtxFunction, SourceModule, Variable } from "./ast.js";
import type { CallStatement, Name } from "./call.js";
import { lex, placeholder, spanOf } from "./lex.js";
import { MAX_HEADER_LENGTH } from "./limits.js";
import { lowerCall, lowerLabelled } from "./lower-call.js";
import { lowerVariables } from "./lower-variable.js";
import { lowerHeader } from "./lower.js";
import { RunParser } from "./run-parser.js";
import { scanAll } from "./scanner.js";
import { syntaxError } from "./syntax-error.js";

/** What a call depends on in a body. Other instructions are stepped over. */
export type BodyStatement =
  | CallStatement
  | { readonly kind: "{" | "}" }
  | { readonly kind: "Label"; readonly label: Name }
  | { readonly kind: "Variables"; readonly variables: readonly Variable[] }
  | { readonly kind: "Function"; readonly header: FunctionHeader }
  /** A directive that is not known here, and so may declare any name. */
  | { readonly kind: "Unknown" }
  | { readonly kind: "Invalid"; readonly diagnostic: Diagnostic };

/** What may come before a statement. Neither `.loc` nor a guard ends in `;`. */
const LEAD = anyPattern(
  [
    BLANKS,
    ANY_COMMENT,
    LINE_MARKER,
    DWARF_LINE,
    String.raw`@\s*!?\s*${NAME}`,
    String.raw`\.loc(?:\s+\d\w*){3}(?:\s*,\s*function_name[^,;]*,\s*inlined_at(?:\s+\d\w*){3})?`,
  ],
  "y",
);
const FIRST_WORD = new RegExp(String.raw`[{}]|\.?${NAME}|`, "y");
const END = anyPattern([";", ANY_COMMENT, STRING], "g");

const DECLARATIONS: ReadonlySet<string> = new Set(
  [...STATE_SPACES, "align", "attribute", "extern", "func"].map((word) => `.${word}`),
);
const LABELLED: ReadonlySet<string> = new Set([".callprototype", ".calltargets"]);
/** The other directives of a body, which declare nothing. */
const WITHOUT_NAMES: ReadonlySet<string> = new Set([".pragma", ".branchtargets"]);

/** The functions whose bodies may have a call. Most have none, and are not read again. */
export function functionsWithCalls(module: SourceModule): PtxFunction[] {
  const { text, functions, marks = scanAll(text.toString()) } = module;
  const calls = marks.filter(({ kind }) => kind === "call");
  let next = 0;
  return functions.filter(({ body }) => {
    while (body && (calls[next]?.start ?? Infinity) < body.start) next++;
    return body && (calls[next]?.start ?? Infinity) < body.end;
  });
}

/** Reads the bodies of one module. The names in its statements point into the text. */
export class BodyReader {
  private readonly text: SourceModule["text"];
  private readonly parser = RunParser.forBodies();
  /** Each `.param` so far, with its spans from its own start. A compiler repeats a few before every call. */
  private readonly declared = new Map<string, readonly BodyStatement[]>();

  constructor({ text }: Pick<SourceModule, "text">) {
    this.text = text;
  }

  *statementsOf({ start: base, end }: Span): Generator<BodyStatement> {
    const source = this.text.slice(base, end);
    /** Where the statement's label starts, if it has one. */
    let labelAt: number | undefined;
    for (let at = 0; (at = afterLead(source, at)) < source.length;) {
      FIRST_WORD.lastIndex = at;
      const word = FIRST_WORD.exec(source)![0];
      const [start, labelled] = [at, labelAt];
      at += word.length;
      labelAt = undefined;
      if (word === "{" || word === "}") {
        yield { kind: word };
        continue;
      }
      const next = source[at] === "." ? at : afterLead(source, at);
      if (word && source[next] === ":") {
        yield {
          kind: "Label",
          label: { name: word, span: { start: base + start, end: base + at } },
        };
        [labelAt, at] = [start, next + 1];
        continue;
      }
      at = endOfStatement(source, at);
      const isCall = word === "call" || LABELLED.has(word);
      if (word === ".param") yield* this.parameters(source.slice(start, at), base + start);
      else if (isCall || DECLARATIONS.has(word)) {
        const from = LABELLED.has(word) ? (labelled ?? start) : start;
        yield* this.parse(source.slice(from, at), base + from, word, isCall);
      } else if (word.startsWith(".") && !WITHOUT_NAMES.has(word)) yield { kind: "Unknown" };
    }
  }

  private parameters(source: string, base: number): readonly BodyStatement[] {
    // An initialiser is read from the module's text, and so needs its true place.
    if (source.includes("=")) return this.parse(source, base, ".param", false);
    return getOrAdd(this.declared, source, () => this.parse(source, 0, ".param", false)).map(
      (statement) =>
        statement.kind === "Variables"
          ? {
              ...statement,
              variables: statement.variables.map((each) => ({
                ...each,
                span: shifted(each.span!, base),
              })),
            }
          : statement,
    );
  }

  /** An error in a declaration is not reported: of a body, only calls are judged. */
  private parse(source: string, base: number, word: string, isCall: boolean): BodyStatement[] {
    const tokens = isCall ? lex(source.slice(0, MAX_HEADER_LENGTH), base) : declared(source, base);
    if (word === "call") tokens[0] = placeholder(t.Call, word, spanOf(tokens[0]!));
    const { statements, failure } = this.parser.parse(tokens);
    const diagnostics = failure ? [syntaxError(failure, tokens)] : [];
    const statement = statements[0] && this.lower(statements[0], diagnostics);
    if (statement && diagnostics.length === 0) return [statement];
    return [
      ...(isCall ? diagnostics : []).map(
        (diagnostic) => ({ kind: "Invalid", diagnostic }) as const,
      ),
      ...(word === "call" ? [] : [{ kind: "Unknown" } as const]),
    ];
  }

  private lower(node: BodyStatementCstNode, diagnostics: Diagnostic[]): BodyStatement {
    const { call, labelled, statement } = node.children;
    if (call) return lowerCall(call[0]!);
    if (labelled) return lowerLabelled(labelled[0]!, diagnostics);
    const { variable, function: fn } = statement![0]!.children;
    return variable
      ? { kind: "Variables", variables: lowerVariables(variable[0]!, this.text) }
      : { kind: "Function", header: lowerHeader(fn![0]!.children.header[0]!, diagnostics) };
  }
}

/** The tokens of a declaration, with one for an initialiser's braces. */
function declared(source: string, base: number): IToken[] {
  const [open, close] = [source.indexOf("{"), source.lastIndexOf("}") + 1];
  const part = (start: number, end: number): IToken[] =>
    lex(source.slice(start, Math.min(end, start + MAX_HEADER_LENGTH)), base + start);
  if (open < 0 || close < open || !source.includes("=")) return part(0, source.length);
  const block = placeholder(t.Block, "{", { start: base + open, end: base + close });
  return [...part(0, open), block, ...part(close, source.length)];
}

function afterLead(source: string, from: number): number {
  let at = (LEAD.lastIndex = from);
  while (LEAD.test(source)) at = LEAD.lastIndex;
  return at;
}

function endOfStatement(source: string, from: number): number {
  END.lastIndex = from;
  for (let found; (found = END.exec(source));) if (found[0] === ";") return END.lastIndex;
  return source.length;
}
