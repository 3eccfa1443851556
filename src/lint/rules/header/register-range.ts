import { keywordOf } from "../../../syntax/directive.js";
import { registerFloor } from "../../../targets/allocation.js";
import { MAX_REGISTERS_PER_THREAD } from "../../../targets/gpus.js";
import { eachEffective } from "../../checks.js";
import { rewritten } from "../../fixes.js";
import { inModule, type Rule } from "../../rule.js";

export const registerRange: Rule = {
  id: "header/register-range",
  severity: "warning",
  summary: "A register bound is from 24 to 255, or from 16 before sm_70.",
  explanation: "ptxas raises a lower `.maxnreg` or `.local_maxnreg`, and ignores a higher one.",
  invalid: inModule(".entry k() .maxnreg 16 {}"),
  valid: inModule(".entry k() .maxnreg 24 {}"),
  check: eachEffective(["MaxNReg", "LocalMaxNReg"], (directive, _, { arch }) => {
    const written = `\`${keywordOf(directive)} ${directive.value}\``;
    if (directive.value > MAX_REGISTERS_PER_THREAD) {
      return {
        message: `${written} is above the ${MAX_REGISTERS_PER_THREAD} registers that a thread can have, and is ignored. Lower it.`,
        fixes: [rewritten(directive, { ...directive, value: MAX_REGISTERS_PER_THREAD })],
      };
    }
    const floor = arch ? registerFloor(arch.base) : 0;
    if (directive.value === 0 || directive.value >= floor) return undefined;
    return {
      message: (archs) =>
        `${written} is below the minimum on ${archs}, and ptxas raises it to ${floor}. Write ${floor}.`,
      fixes: [rewritten(directive, { ...directive, value: floor })],
    };
  }),
};
