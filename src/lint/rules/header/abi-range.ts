import { keywordOf } from "../../../syntax/directive.js";
import { eachDirective } from "../../checks.js";
import { rewritten } from "../../fixes.js";
import { inModule, type Rule } from "../../rule.js";

// Source: ptxas.
const MOST = { AbiPreserve: 239, AbiPreserveControl: 11 } as const;
const LEAST_PRESERVED = 2;

export const abiRange: Rule = {
  id: "header/abi-range",
  severity: "error",
  summary: "`.abi_preserve` is from 2 to 239, and `.abi_preserve_control` at most 11.",
  explanation:
    "They count the data and control registers that the function's callers keep. ptxas warns about an `.abi_preserve` of 0 or 1.",
  invalid: inModule(".func f() .abi_preserve_control 12 {}"),
  valid: inModule(".func f() .abi_preserve_control 11 {}"),
  check: eachDirective(["AbiPreserve", "AbiPreserveControl"], ({ directive }) => {
    const { kind, value } = directive;
    const written = `\`${keywordOf(directive)} ${value}\``;
    if (value > MOST[kind]) {
      return {
        message: `${written} is above the limit of ${MOST[kind]}. Lower it.`,
        fixes: [rewritten(directive, { ...directive, value: MOST[kind] })],
      };
    }
    if (kind !== "AbiPreserve" || value >= LEAST_PRESERVED) return undefined;
    return {
      message: `${written} leaves the return address in a scratch register. Use at least ${LEAST_PRESERVED}.`,
      severity: "warning",
      fixes: [rewritten(directive, { ...directive, value: LEAST_PRESERVED })],
    };
  }),
};
