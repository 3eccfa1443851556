import { ARCH_RULES } from "../../../analysis/module/compatibility.js";
import { inModule, type Rule } from "../../rule.js";

export const isaTooOld: Rule = {
  id: ARCH_RULES.isaTooOld,
  severity: "error",
  summary: "`.version` supports each target and feature that the module uses.",
  explanation:
    "Each was added in some ISA, and ptxas refuses it under an older `.version`. Raising that also raises the oldest driver that loads the file.",
  invalid: inModule(".entry k() {}", "7.5", "sm_89"),
  valid: inModule(".entry k() {}", "7.8", "sm_89"),
  check: (context) => context.gateErrors.filter(({ rule }) => rule === isaTooOld.id),
};
