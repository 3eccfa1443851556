import type { IToken } from "chevrotain";
import type { ConstantType } from "./call.js";
import * as t from "../../grammar/tokens.js";

/** The type of a constant expression. Source: PTX ISA, "Constant Expression Evaluation". */
export function constantType(tokens: readonly IToken[]): ConstantType {
  const has = (type: IToken["tokenType"]): boolean =>
    tokens.some(({ tokenType }) => tokenType === type);
  const [integer, float] = [has(t.Integer), has(t.Float)];
  const text = tokens.map(({ image }) => image).join("");
  if (has(t.Identifier) || !/[\w.)]$/.test(text)) return "invalid";
  // Only one branch of `?:` counts, and a comparison of floats is an integer.
  if (text.includes("?")) return float ? "unknown" : "integer";
  if (!float) return integer && !/[/%]0+(?![\w.])/.test(text) ? "integer" : "invalid";
  if (/[<>=!]/.test(text)) return integer ? "unknown" : "integer";
  return integer ? "invalid" : "float";
}
