import { functionAt, mentionsOf } from "../../analysis/module/mentions.js";
import {
  type FunctionHeader,
  type Parameter,
  parametersOf,
  type PtxFunction,
  spanOfFunction,
} from "../../syntax/ast.js";
import { onlyCode } from "../../syntax/code.js";
import { nameSpan, tokensIn } from "../../syntax/header-text.js";
import { isParseError } from "../../syntax/reader-rules.js";
import { quote } from "../../text/phrase.js";
import type { Span } from "../../text/span.js";
import { UsageError } from "../../text/usage-error.js";
import { type Cursor, textBefore } from "./document.js";

/** What a name under the cursor stands for. With `param`, `fn` is the function that has it. */
export interface Referent {
  readonly fn: PtxFunction;
  readonly param?: Parameter | undefined;
}

/** Of a function's headers, that of its definition. */
export function functionNamed({ part }: Cursor, name: string): PtxFunction | undefined {
  const all = part.module.functions.filter(({ header }) => header.name === name);
  return all.find(({ body }) => body) ?? all[0];
}

export function referentOf(cursor: Cursor): Referent | undefined {
  const { part, word, span } = cursor;
  const around = functionAt(part.module, span.start);
  if (around?.header.name === word && nameSpan(part.module, around.header).start === span.start) {
    return { fn: functionNamed(cursor, word)! };
  }
  const param = around && parametersOf(around.header).find(({ name }) => name === word);
  const fn = param ? around : functionNamed(cursor, word);
  const isMeant =
    fn &&
    mentionsOf(part.module, word, param && fn, span.start).some(
      ({ start }) => start === span.start,
    );
  return isMeant ? { fn, param } : undefined;
}

export function definitionOf(cursor: Cursor): Span | undefined {
  const { part, word } = cursor;
  const { fn, param } = referentOf(cursor) ?? {};
  const variable = part.module.variables.find(({ name }) => name === word);
  const span = param
    ? mentionsOf(part.module, word, fn)[0]
    : fn
      ? nameSpan(part.module, fn.header)
      : variable?.span;
  return span && part.inText(span);
}

/** Every mention of a function or a parameter. `isDeclaration` is for those in a header. */
export function referencesOf(cursor: Cursor): { span: Span; isDeclaration: boolean }[] {
  const { part, word } = cursor;
  const referent = referentOf(cursor);
  return (referent ? mentionsOf(part.module, word, referent.param && referent.fn) : []).map(
    (span) => ({
      span: part.inText(span),
      isDeclaration: span.start < (functionAt(part.module, span.start)?.header.span!.end ?? 0),
    }),
  );
}

/** The spans that get the new name. Throws a UsageError if the module would then mean something else. */
export function renaming(cursor: Cursor, name: string): Span[] {
  const { module, source } = cursor.part;
  const referent = referentOf(cursor);
  if (!referent) throw new UsageError("Only a function or a parameter can be renamed.");
  const [token, ...more] = tokensIn(name, { start: 0, end: name.length });
  if (token?.tokenType.name !== "Identifier" || token.image !== name || more.length > 0) {
    throw new UsageError(`${quote(name)} is not a name in PTX.`);
  }
  const { start, end } = spanOfFunction(referent.fn);
  const scope = referent.param ? source.slice(start, end) : source;
  if (
    name !== cursor.word &&
    onlyCode(scope)
      .split(/[^\w$%.]+/)
      .includes(name)
  ) {
    throw new UsageError(`${quote(name)} is in use here.`);
  }
  // Such an error may hide a header or a use.
  if (module.diagnostics.some(isParseError)) {
    throw new UsageError("Correct the syntax errors first.");
  }
  return referencesOf(cursor).map(({ span }) => span);
}

/** The function that a call which is being typed names, and the index of the argument at the cursor. */
export function callAround(
  cursor: Cursor,
): { header: FunctionHeader; argument: number } | undefined {
  const statement = textBefore(cursor).split(/[;{}]/).at(-1)!;
  const [, name, args] =
    /\bcall(?:\.uni)?\s*(?:\([^()]*\)\s*,\s*)?([\w$%]+)\s*,\s*\(([^()]*)$/.exec(statement) ?? [];
  const header = name === undefined ? undefined : functionNamed(cursor, name)?.header;
  return header && { header, argument: args!.split(",").length - 1 };
}
