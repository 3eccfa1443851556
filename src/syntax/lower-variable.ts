import type * as cst from "../../grammar/cst.js";
import { TYPE_BYTES } from "../../grammar/keywords.js";
import { anyPattern, ANY_COMMENT, STRING } from "../../grammar/lexical.js";
import { detach, type SourceText } from "../text/source-text.js";
import type { Span } from "../text/span.js";
import type { ParameterType, StateSpace, Variable } from "./ast.js";
import { integerLiteral } from "./integer.js";
import { spanOf } from "./lex.js";
import { spanOver, wordOf, type Draft, decidingAlign } from "./lower.js";

/** One variable for each name in a declaration. */
export function lowerVariables({ children }: cst.VariableCstNode, text: SourceText): Variable[] {
  const linkage = children.VariablePrefix?.[0]!.image.slice(1) as Variable["linkage"];
  const space = wordOf(children.StateSpace[0]!) as StateSpace;
  const type = wordOf(children.Type[0]!) as ParameterType;
  const vector = children.Vector && (children.Vector[0]!.image === ".v2" ? 2 : 4);
  const elementBytes = TYPE_BYTES[type] * (vector ?? 1);
  const common: Draft<Partial<Variable>> = {
    ...(linkage && { linkage }),
    ...(vector && { vector }),
  };
  for (const qualifier of children.qualifier ?? []) {
    const { Integer, attribute } = qualifier.children;
    if (Integer) {
      common.declaredAlign = decidingAlign(common.declaredAlign, valueOf(Integer[0]!.image));
    } else common[attribute![0]!.children.Managed ? "managed" : "unified"] = true;
  }
  const bank = /\d+/.exec(children.StateSpace[0]!.image);
  if (bank) common.bank = Number(bank[0]);
  // ptxas ignores an `.align` below the size of an element.
  const align = Math.max(elementBytes, common.declaredAlign ?? 1, 1);

  return children.declarator.map(({ children: declarator }) => {
    const { Identifier, count, Block, Expression } = declarator;
    const lengths = lengthsOf(declarator);
    const elements = elementsOf(lengths, () => Block && itemsIn(text, spanOf(Block[0]!)));
    const name = detach(Identifier[0]!.image + (count ? `<${valueOf(count[0]!.image)}>` : ""));
    const size = elements === undefined ? null : elements * elementBytes;
    const span = spanOf(Identifier[0]!);
    const variable: Draft<Variable> = { name, ...common, space, type, size, align, span };
    const value = Block ?? Expression;
    if (lengths.length > 0) variable.lengths = lengths;
    if (value) variable.initializer = spanOver(value, value);
    return variable;
  });
}

function valueOf(image: string): number {
  return Math.min(Number(integerLiteral(image)), Number.MAX_SAFE_INTEGER);
}

function lengthsOf({ RBracket = [], length = [] }: cst.DeclaratorCstChildren): number[] {
  let next = 0;
  return RBracket.map(({ startOffset }) =>
    (length[next]?.startOffset ?? Infinity) < startOffset ? valueOf(length[next++]!.image) : 0,
  );
}

/** The first length may be left out, or be 0. The initialiser then gives it. */
function elementsOf(
  lengths: readonly number[],
  initialized: () => number | undefined,
): number | undefined {
  const first = lengths.includes(0) ? initialized() : 1;
  return (
    first &&
    Math.min(
      lengths.reduce((a, b) => a * (b || 1), first),
      Number.MAX_SAFE_INTEGER,
    )
  );
}

const PUNCTUATION = anyPattern(["[{},]", ANY_COMMENT, STRING], "g");

function itemsIn(text: SourceText, { start, end }: Span): number {
  let [depth, items] = [0, 1];
  for (const [found] of text.slice(start, end).matchAll(PUNCTUATION)) {
    if (found === "{") depth++;
    else if (found === "}") depth--;
    else if (found === "," && depth === 1) items++;
  }
  return items;
}
