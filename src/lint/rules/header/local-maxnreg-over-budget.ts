import { registerBudget } from "../../../analysis/kernel/register-budget.js";
import { MAX_REGISTERS_PER_THREAD } from "../../../targets/gpus.js";
import { eachEffective } from "../../checks.js";
import { rewritten } from "../../fixes.js";
import { inModule, type Rule } from "../../rule.js";

export const localMaxnregOverBudget: Rule = {
  id: "header/local-maxnreg-over-budget",
  severity: "warning",
  summary: "A kernel's `.local_maxnreg` is within its register budget.",
  explanation:
    "It can only lower what `.maxnreg` and the thread bounds allow. Where a thread bound alone sets the budget, ptxas 13 does not warn, and often crashes.",
  invalid: inModule(".entry k() .maxnreg 32 .local_maxnreg 64 {}"),
  valid: inModule(".entry k() .maxnreg 64 .local_maxnreg 32 {}"),
  check: eachEffective(["LocalMaxNReg"], (directive, bounds, { arch, limits }) => {
    const { value } = directive;
    const budget = arch && limits && registerBudget(bounds, arch.base, limits);
    if (!budget || value <= budget || value > MAX_REGISTERS_PER_THREAD) return undefined;
    return {
      message: (archs) =>
        `\`.local_maxnreg ${value}\` is above the kernel's budget of ${budget} registers on ${archs}. Lower it.`,
      fixes: [rewritten(directive, { ...directive, value: budget })],
    };
  }),
};
