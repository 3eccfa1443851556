import { INSTRUCTION_TYPE_BYTES, TYPE_BYTES } from "../../../../grammar/keywords.js";
import { isOpaque } from "../../../analysis/module/requirements.js";
import type { ParameterType, Parameter } from "../../../syntax/ast.js";
import { eachParameter } from "../../checks.js";
import { inModule, type Rule } from "../../rule.js";

const MAX_VECTOR_BYTES = 16;

export const paramVector: Rule = {
  id: "param/vector",
  severity: "error",
  summary:
    "A vector holds numbers and has at most 128 bits. A predicate is never a vector or an array.",
  explanation:
    "Opaque types and instruction-only types cannot be vectors. `.pred` cannot be a vector or an array.",
  invalid: inModule(".func f(.reg .v4 .f64 v) {}"),
  valid: inModule(".func f(.reg .v2 .f64 v) {}"),
  check: eachParameter(({ param: { type, vector, length } }) =>
    vectorProblem(type, vector, length !== undefined),
  ),
};

export function vectorProblem(
  type: ParameterType,
  vector: Parameter["vector"],
  isArray: boolean,
): string | false {
  if (type === "pred" && (vector || isArray)) {
    return "`.pred` cannot be a vector or an array. Declare each predicate separately.";
  }
  if (!vector) return false;
  if (isOpaque(type) || type in INSTRUCTION_TYPE_BYTES) {
    return `\`.${type}\` cannot be a vector. Remove \`.v${vector}\`.`;
  }
  const bytes = TYPE_BYTES[type] * vector;
  return (
    bytes > MAX_VECTOR_BYTES &&
    `\`.v${vector} .${type}\` has ${8 * bytes} bits; a vector has at most ${8 * MAX_VECTOR_BYTES}. Use an array.`
  );
}
