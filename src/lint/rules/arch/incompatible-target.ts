import { ARCH_RULES, targetErrors } from "../../../analysis/module/compatibility.js";
import { inModule, type Rule } from "../../rule.js";

export const incompatibleTarget: Rule = {
  id: ARCH_RULES.incompatibleTarget,
  severity: "error",
  summary: "`.target` is compatible with each architecture and GPU that is named.",
  explanation:
    "A plain target works for its own number and all higher ones. An `f` target works within its family, and an `a` target only on its own chip. A dump or a binary fails only if none of its images loads; `compat` checks each kernel.",
  invalid: inModule(".entry k() {}", "9.0", "sm_90a"),
  valid: inModule(".entry k() {}"),
  exampleArchs: ["sm_100"],
  check: ({ module, destination }) => (destination ? targetErrors(module, destination) : []),
};
