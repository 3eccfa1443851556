import { alignOf, elementBytes, sizeOf } from "../../../analysis/kernel/layout.js";
import { asParameter, passingsOf } from "../../../analysis/module/calls.js";
import type { Declaration } from "../../../analysis/module/scope.js";
import { describeHeader, slotOf } from "../../../analysis/module/symbols.js";
import type { Parameter } from "../../../syntax/ast.js";
import type { CallOperand } from "../../../syntax/call.js";
import { eachCallee } from "../../checks.js";
import { inModule, type Rule } from "../../rule.js";

export const callType: Rule = {
  id: "call/type",
  severity: "error",
  summary: "Each argument and result has the type, size and alignment that the header gives.",
  explanation:
    "`.b32` matches any type of its size, and `.u32` matches `.s32`, but a float never matches an integer. An array matches only an array with the same bytes and alignment.",
  invalid: inModule(".func f(.param .f32 x) {}\n.entry k() { .reg .u32 r; call f, (r); }"),
  valid: inModule(".func f(.param .f32 x) {}\n.entry k() { .reg .b32 r; call f, (r); }"),
  check: eachCallee(function* ({ call, meanings, knowsNames }, header) {
    for (const { operand, formal, role, index } of passingsOf(call, header)) {
      const problem =
        operand.kind === "constant"
          ? constantProblem(operand, formal)
          : knowsNames && variableProblem(meanings.get(operand), formal);
      if (!problem) continue;
      const verb = role === "argument" ? "takes" : "returns";
      const message = `${role} ${index + 1} is ${problem.found}, but ${describeHeader(header)} ${verb} \`${slotOf(formal).text}\` there. ${problem.advice}`;
      yield { span: operand.span, message };
    }
  }),
};

interface Problem {
  readonly found: string;
  readonly advice: string;
}

/** Source: ptxas, for which a vector or a packed type is only bits. */
function kindOf({ type, vector }: Parameter): "bits" | "integer" | "float" | "predicate" {
  if (type === "pred") return "predicate";
  if (vector || !/^[usf]\d+$/.test(type)) return "bits";
  return type.startsWith("f") ? "float" : "integer";
}

function constantProblem(
  { type }: CallOperand & { kind: "constant" },
  formal: Parameter,
): Problem | false {
  if (type !== "integer" && type !== "float") return false;
  const found = type === "integer" ? "an integer constant" : "a float constant";
  const kind = kindOf(formal);
  if (formal.length !== undefined || kind === "predicate" || formal.type.includes("x")) {
    return { found, advice: "Pass a variable of that type." };
  }
  const example = kind === "float" ? "a float, such as `1.0`" : "an integer";
  return kind !== "bits" && kind !== type && { found, advice: `Write ${example}.` };
}

function variableProblem(meaning: Declaration | undefined, formal: Parameter): Problem | false {
  const actual = asParameter(meaning);
  if (!actual || (actual.space !== "reg" && actual.space !== "param")) return false;
  const isFlat = meaning?.kind !== "Variable" || (meaning.variable.lengths?.length ?? 0) < 2;
  const difference = isFlat ? differenceOf(actual, formal) : "shapes";
  return (
    !!difference && {
      found: `\`${slotOf(actual).text}\``,
      advice: `Make their ${difference} agree.`,
    }
  );
}

function differenceOf(actual: Parameter, formal: Parameter): string | false {
  const isArray = formal.length !== undefined;
  if (isArray !== (actual.length !== undefined) || (isArray && (actual.vector ?? formal.vector))) {
    return "shapes";
  }
  if (formal.length !== 0 && sizeOf(actual) !== sizeOf(formal)) return "sizes";
  const kinds = [kindOf(actual), kindOf(formal)];
  const isSame = kinds[0] === kinds[1] && elementBytes(actual) === elementBytes(formal);
  if (!isSame && (!kinds.includes("bits") || kinds.includes("predicate"))) return "types";
  return alignOf(actual) !== alignOf(formal) && "alignments";
}
