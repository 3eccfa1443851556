import { ARCH_RULES } from "../../../analysis/module/compatibility.js";
import { inModule, type Rule } from "../../rule.js";

export const targetTooOld: Rule = {
  id: ARCH_RULES.targetTooOld,
  severity: "error",
  summary: "`.target` supports each feature that the module uses.",
  explanation:
    "ptxas checks features against the module's own `.target`, so assembling for a newer architecture does not help.",
  invalid: inModule(".entry k() .explicitcluster {}", "9.0", "sm_80"),
  valid: inModule(".entry k() .explicitcluster {}"),
  check: (context) => context.gateErrors.filter(({ rule }) => rule === targetTooOld.id),
};
