import { asParameter, type CallSite } from "../../../analysis/module/calls.js";
import { isPredefined } from "../../../analysis/module/scope.js";
import type { CallOperand } from "../../../syntax/call.js";
import { quote } from "../../../text/phrase.js";
import { inModule, type Rule } from "../../rule.js";

const CALLEE = ".func f(.param .b32 n) {}";

export const callOperand: Rule = {
  id: "call/operand",
  severity: "error",
  summary: "An argument or a result is a `.reg` or `.param` variable that is in scope.",
  explanation:
    "An argument may also be a constant, and a result `_`. The caller's own `.param` parameters cannot be passed on: load them first.",
  invalid: inModule(`${CALLEE}\n.entry k(.param .b32 p) { call f, (p); }`),
  valid: inModule(
    `${CALLEE}\n.entry k(.param .b32 p) { .reg .b32 r; ld.param.b32 r, [p]; call f, (r); }`,
  ),
  *check({ bodies }) {
    for (const site of bodies.calls().sites) {
      const { results = [], args = [] } = site.call;
      for (const [index, operand] of [...results, ...args].entries()) {
        const message = problemOf(operand, index < results.length, site);
        if (message) yield { span: operand.span, message };
      }
    }
  },
};

function problemOf(operand: CallOperand, isResult: boolean, site: CallSite): string | false {
  if (operand.kind === "discard") {
    return !isResult && "`_` discards a result, and cannot be an argument. Pass a value.";
  }
  if (operand.kind === "constant") {
    if (isResult) return "a constant cannot take a result. Name a variable, or write `_`.";
    return (
      operand.type === "invalid" &&
      `${quote(operand.text)} is not a valid constant. Use only integers or only floats in it.`
    );
  }
  if (!site.knowsNames) return false;
  const [meaning, name] = [site.meanings.get(operand), quote(operand.name)];
  if (!meaning) {
    return isPredefined(operand.name)
      ? `${name} is a special register, which a call cannot pass. Copy it with \`mov\` first.`
      : `unknown variable ${name}. Declare it before the call, in this block or one around it.`;
  }
  const space = asParameter(meaning)?.space;
  if (space === "param" && meaning.kind === "Parameter") {
    return `${name} is in the caller's own header, so a call cannot use it. Copy it through a register.`;
  }
  return (
    space !== "reg" &&
    space !== "param" &&
    `${name} is ${space ? `in \`.${space}\`` : "not a variable"}, and a call passes only \`.reg\` and \`.param\` variables. Use a register.`
  );
}
