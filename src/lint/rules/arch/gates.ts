import { ARCH_RULES, isaErrors, smErrors } from "../../../analysis/module/compatibility.js";
import type { FeatureUse } from "../../../analysis/module/requirements.js";
import { GpuArch } from "../../../targets/gpu-arch.js";
import type { Fix } from "../../../text/diagnostic.js";
import { withoutDirective, withTarget, withVersion } from "../../fixes.js";
import { type Context, inModule, type Nothing, type Rule } from "../../rule.js";

/** What a module uses, against its own `.version` and `.target`. */
export const GATE_RULES: readonly Rule[] = [
  {
    id: ARCH_RULES.isaTooOld,
    severity: "error",
    summary: "`.version` supports each target and feature that the module uses.",
    explanation:
      "Each was added in some ISA, and ptxas refuses it under an older `.version`. Raising that also raises the oldest driver that loads the file.",
    invalid: inModule(".entry k() {}", "7.5", "sm_89"),
    valid: inModule(".entry k() {}", "7.8", "sm_89"),
    check: (context) =>
      isaErrors(context.module, context.features).map(([error, use]) => ({
        ...error,
        fixes: [withVersion(context, use.gate.isa), withoutFeature(context, use)],
      })),
  },
  {
    id: ARCH_RULES.targetTooOld,
    severity: "error",
    summary: "`.target` supports each feature that the module uses.",
    explanation:
      "ptxas checks features against the module's own `.target`, so assembling for a newer architecture does not help.",
    invalid: inModule(".entry k() .explicitcluster {}", "9.0", "sm_80"),
    valid: inModule(".entry k() .explicitcluster {}"),
    check: (context) =>
      smErrors(context.module, context.features).map(([error, use]) => ({
        ...error,
        fixes: [withTarget(context, new GpuArch(use.gate.sm!)), withoutFeature(context, use)],
      })),
  },
];

function withoutFeature(context: Context, { directive }: FeatureUse): Fix | Nothing {
  return directive && withoutDirective(context, directive);
}
