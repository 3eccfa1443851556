import type { IToken } from "chevrotain";
import * as t from "../../grammar/tokens.js";
import { textOf } from "../text/rope.js";
import { overlaps, type Span } from "../text/span.js";
import type { FunctionHeader, PtxFunction, PtxModule } from "./ast.js";
import { lex, spanOf } from "./lex.js";

// What the tree leaves in the source: spelling, comments and line ends.

export interface Comment extends Span {
  readonly text: string;
}

export function tokensIn(module: Pick<PtxModule, "source">, { start, end }: Span): IToken[] {
  return lex(textOf(module).slice(start, end), start);
}

export function nameSpan(module: PtxModule, header: FunctionHeader): Span {
  const { start, end } = header.span!;
  const from = header.returns?.at(-1)?.span?.end ?? start;
  const tokens = tokensIn(module, { start: from, end: header.params[0]?.span?.start ?? end });
  return spanOf(tokens.find(({ tokenType }) => tokenType === t.Identifier)!);
}

/** The comments and line markers in a span that has no braces. */
export function commentsIn(source: string, { start, end }: Span): Comment[] {
  const found = source
    .slice(start, end)
    .matchAll(/"[^"]*"|\/\*[\s\S]*?\*\/|(?:\/\/|#)[^\n]*?(?=\r*\n|$)/g);
  return [...found]
    .filter(([text]) => !text.startsWith('"'))
    .map(({ 0: text, index }) => ({
      text,
      start: start + index,
      end: start + index + text.length,
    }));
}

/** Whether nothing may follow the comment on its line. */
export function endsLine({ text }: Comment): boolean {
  return !text.startsWith("/*");
}

/** The offset of the `{` or `;` that ends a function's header, if one does. */
function terminatorOf(source: string, { header, body }: PtxFunction): number | undefined {
  if (body) return body.start;
  const blank = /[ \t\r\n\f\x1a]+|(?:\/\/|#)[^\n]*|\/\*[\s\S]*?\*\//y;
  let at = (blank.lastIndex = header.span!.end);
  while (blank.test(source)) at = blank.lastIndex;
  return source[at] === ";" ? at : undefined;
}

/** A header with what lies between it and its `{` or `;`. */
export function regionOf(source: string, fn: PtxFunction): Span {
  const { start, end } = fn.header.span!;
  return { start, end: terminatorOf(source, fn) ?? end };
}

export function lineEndOf(text: string): string | undefined {
  const at = text.indexOf("\n");
  if (at < 0) return undefined;
  return text[at - 1] === "\r" ? "\r\n" : "\n";
}

/**
 * The functions whose header has a fault of reading in it. Their trees may not say all that the
 * text does.
 */
export function faultyFunctions(module: PtxModule): Set<PtxFunction> {
  const { functions, diagnostics } = module;
  const faulty = new Set<PtxFunction>();
  let index = 0;
  for (const { rule, span } of diagnostics) {
    if (!span || !rule.startsWith("syntax/")) continue;
    while ((functions[index + 1]?.header.span?.start ?? Infinity) <= span.start) index++;
    const fn = functions[index];
    if (fn?.header.span && !faulty.has(fn) && overlaps(regionOf(module.source, fn), span)) {
      faulty.add(fn);
    }
  }
  return faulty;
}

export function blanksBefore(source: string, offset: number): string {
  let start = offset;
  while (source[start - 1] === " " || source[start - 1] === "\t") start--;
  return source.slice(start, offset);
}
