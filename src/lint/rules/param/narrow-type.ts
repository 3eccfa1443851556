import type { ParameterType, Parameter } from "../../../syntax/ast.js";
import { eachParameter } from "../../checks.js";
import { redeclared } from "../../fixes.js";
import { inModule, type Rule } from "../../rule.js";

const NARROW: readonly ParameterType[] = ["u8", "s8", "u16", "s16", "pred"];

export const narrowType: Rule = {
  id: "param/narrow-type",
  severity: "warning",
  summary: "A `.func` has no parameter that is a predicate, or an 8-bit or 16-bit integer.",
  explanation:
    "The ABI does not support them. ptxas accepts such a function only if nothing calls it, and never with `-c`.",
  invalid: inModule(".func f(.param .u8 c) {}"),
  valid: inModule(".func f(.param .b32 c) {}"),
  check: eachParameter(({ param, header, defined }, { separate }) => {
    if (!defined || header.kind !== "func" || !isNarrow(param)) return undefined;
    return {
      message: `\`ptxas -c\` refuses a \`.${param.type}\` on a \`.func\`. Widen it to \`.b32\`.`,
      severity: separate ? "error" : "warning",
      fixes: [redeclared(param, { type: "b32" }, "Write `.b32`")],
    };
  }),
};

export function isNarrow({ type, space, length, vector }: Parameter): boolean {
  const isScalar = length === undefined && !vector && (type !== "pred" || space === "reg");
  return isScalar && NARROW.includes(type);
}
