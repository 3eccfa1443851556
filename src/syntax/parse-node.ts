import { tokenMatcher, type CstNode, type IToken } from "chevrotain";
import type { DirectiveCstNode, FunctionCstNode } from "../../grammar/cst.js";
import * as t from "../../grammar/tokens.js";
import { locate, type Diagnostic, type LocatedDiagnostic } from "../text/diagnostic.js";
import { Rope } from "../text/rope.js";
import { FILE_START, type Span } from "../text/span.js";
import type { FunctionHeader } from "./ast.js";
import { byteFaults } from "./bytes.js";
import type { FunctionHeaderDirective } from "./directive.js";
import { lexModule, standIn } from "./lex.js";
import { MAX_HEADER_LENGTH, OverLimit } from "./limits.js";
import { lowerDirective, lowerHeader, lowerPrefix } from "./lower.js";
import { parser } from "./run-parser.js";
import { scanAll } from "./scanner.js";
import { syntaxFault, unclosedFault } from "./syntax-fault.js";

/** What `parseHeader` and `parseDirective` throw. */
export class PtxSyntaxError extends SyntaxError {
  override readonly name = "PtxSyntaxError";
  readonly rule: string;
  readonly span: Span;
  readonly line: number;
  readonly column: number;

  constructor({ rule, message, span = { start: 0, end: 0 }, line, column }: LocatedDiagnostic) {
    super(`${line}:${column}: ${message}`);
    this.rule = rule;
    this.span = span;
    this.line = line;
    this.column = column;
  }
}

/** Parses one header. A body or a `;` may follow it. */
export function parseHeader(text: string): FunctionHeader {
  const tokens = tokensOf(text);
  const [beforeLast, last] = [tokens.at(-2)?.tokenType, tokens.at(-1)?.tokenType];
  const ended = last === t.Block || (last === t.Semicolon && beforeLast !== t.Quoted);
  // Read as a definition, so that a `.func` keeps a pragma at its end.
  if (!ended) tokens.push(standIn(t.Block, "", { start: text.length, end: text.length }));
  const node = parse(text, tokens, () => parser.function()) as FunctionCstNode;
  const faults: Diagnostic[] = [];
  const header = lowerHeader(node.children.header[0]!, faults);
  throwFirst(text, faults);
  return header;
}

/** Parses one directive, such as `.maxntid 256, 1, 1` or `.visible`. */
export function parseDirective(text: string): FunctionHeaderDirective {
  const tokens = tokensOf(text);
  const prefix = tokens.every((token) => tokenMatcher(token, t.FunctionPrefix))
    ? lowerPrefix(tokens)
    : [];
  if (prefix.length === 1) return prefix[0]!;
  const faults: Diagnostic[] = [];
  const directive = lowerDirective(
    parse(text, tokens, () => parser.directive()) as DirectiveCstNode,
    faults,
  );
  throwFirst(text, faults);
  return directive!;
}

function tokensOf(source: string): IToken[] {
  const text = new Rope([source]);
  const marks = scanAll(source);
  throwFirst(source, [...marks.flatMap((mark) => unclosedFault(mark) ?? []), ...byteFaults(text)]);
  if (source.length > MAX_HEADER_LENGTH) throwFirst(source, [new OverLimit("header", 0).fault]);
  return [...lexModule(text, marks)].flat();
}

function parse(text: string, tokens: IToken[], rule: () => CstNode): CstNode {
  parser.input = tokens;
  const node = rule();
  throwFirst(
    text,
    parser.errors.map((failure) => syntaxFault(failure, tokens)),
  );
  return node;
}

function throwFirst(source: string, [fault]: readonly Diagnostic[]): void {
  if (fault) throw new PtxSyntaxError(locate({ source, start: FILE_START }, [fault])[0]!);
}
