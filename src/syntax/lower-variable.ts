import type * as cst from "../../grammar/cst.js";
import { TYPE_BYTES } from "../../grammar/keywords.js";
import { anyPattern, ANY_COMMENT, STRING } from "../../grammar/lexical.js";
import { detach, type SourceText } from "../text/source-text.js";
import type { Span } from "../text/span.js";
import type { ParameterType, StateSpace, Variable } from "./ast.js";
import { integerLiteral } from "./integer.js";
import { spanOf } from "./lex.js";
import { spanOver, wordOf, type Draft } from "./lower.js";

/** One variable for each name in a declaration. */
export function lowerVariables({ children }: cst.VariableCstNode, text: SourceText): Variable[] {
  const linkage = children.VariablePrefix?.[0]!.image.slice(1) as Variable["linkage"];
  const space = wordOf(children.StateSpace[0]!) as StateSpace;
  const type = wordOf(children.Type[0]!) as ParameterType;
  const elementBytes = TYPE_BYTES[type] * Number(children.Vector?.[0]!.image.slice(2) ?? 1);
  // ptxas ignores an `.align` below the size of an element.
  let align = elementBytes || 1;
  let managed = false;
  for (const qualifier of children.qualifier ?? []) {
    const { Integer, attribute } = qualifier.children;
    if (Integer) align = Math.max(align, valueOf(Integer[0]!.image));
    if (attribute?.[0]!.children.Managed) managed = true;
  }

  return children.declarator.map(({ children: declarator }) => {
    const { Identifier, count, Block, Expression } = declarator;
    const elements = elementsOf(declarator, () => Block && itemsIn(text, spanOf(Block[0]!)));
    // `g<4>` declares g0 to g3, and not g.
    const name = detach(Identifier[0]!.image + (count ? `<${count[0]!.image}>` : ""));
    const size = elements === undefined ? null : elements * elementBytes;
    const span = spanOf(Identifier[0]!);
    const variable: Draft<Variable> = linkage
      ? { name, linkage, space, type, size, align, span }
      : { name, space, type, size, align, span };
    const value = Block ?? Expression;
    if (managed) variable.managed = true;
    if (value) variable.initializer = spanOver(value, value);
    return variable;
  });
}

function valueOf(image: string): number {
  return Math.min(Number(integerLiteral(image)), Number.MAX_SAFE_INTEGER);
}

/** The first length may be left out, or be 0. The initialiser then gives it. */
function elementsOf(
  { LBracket = [], length = [] }: cst.DeclaratorCstChildren,
  initialized: () => number | undefined,
): number | undefined {
  const lengths = length.map(({ image }) => valueOf(image)).filter((value) => value > 0);
  const first = lengths.length < LBracket.length ? initialized() : 1;
  return (
    first &&
    Math.min(
      lengths.reduce((a, b) => a * b, first),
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
