import { eachParameter } from "../../checks.js";
import { redeclared } from "../../fixes.js";
import { inModule, type Rule } from "../../rule.js";

export const kernelOnly: Rule = {
  id: "param/kernel-only",
  severity: "error",
  summary: "`.ptr`, `.hidden` and `.align` after the type are for kernel parameters.",
  explanation: "They describe what a launch passes, so a `.func` does not take them.",
  invalid: inModule(".func f(.param .u64 .ptr .global p) {}"),
  valid: inModule(".func f(.param .u64 p) {}"),
  check: eachParameter(({ param, header }) => {
    const { ptr, hidden, pointeeAlign } = param;
    const word =
      (ptr && "`.ptr`") ??
      (hidden && "`.hidden`") ??
      (pointeeAlign !== undefined && "`.align` after the type");
    return (
      header.kind === "func" &&
      // ptxas lets them pass in a `.callprototype`.
      header.name !== "_" &&
      word && {
        message: `${word} is for kernel parameters, and this is a \`.func\`. Remove it.`,
        fixes: [
          redeclared(
            param,
            { ptr: undefined, hidden: false, pointeeAlign: undefined },
            `Remove ${word}`,
          ),
        ],
      }
    );
  }),
};
