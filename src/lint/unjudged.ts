import type { KernelDefinition } from "../model/kernel.js";
import { GpuArch } from "../targets/gpu-arch.js";
import { type Diagnostic, warning } from "../text/diagnostic.js";
import { getOrAdd } from "../text/group.js";
import { detach } from "../text/source-text.js";
import type { KernelContext, Rule } from "./rule.js";
import type { Settings } from "./settings.js";

/** Follows which kernels of a file each rule could not judge in any image, so that a pass is no guess. */
export class Unjudged {
  private readonly kernels = new Map<Rule, Map<string, boolean>>();
  private readonly withoutGpu = new Set<Rule>();
  private readonly hasGpu: boolean;

  constructor({ destinations }: Settings) {
    this.hasGpu = destinations.some((to) => !(to instanceof GpuArch));
  }

  /** For a rule that is on, and the kernel that it was asked about. */
  add(rule: Rule, kernel?: KernelDefinition, context?: KernelContext): void {
    if (rule.needsGpu && !this.hasGpu) this.withoutGpu.add(rule);
    else if (rule.needs && kernel && context) {
      const judged = getOrAdd(this.kernels, rule, () => new Map());
      if (!judged.get(kernel.name)) {
        judged.set(detach(kernel.name), rule.needs.isMetBy(kernel, context));
      }
    }
  }

  warnings(): Diagnostic[] {
    return [
      ...[...this.withoutGpu].map(({ id }) =>
        warning(id, "this rule judges nothing, because no GPU is named. Give one with --gpu."),
      ),
      ...[...this.kernels].flatMap(([{ id, needs }, judged]) => {
        const count = [...judged.values()].filter((is) => !is).length;
        const what =
          count === judged.size ? "any kernel here" : `${count} of ${judged.size} kernels`;
        return count > 0 ? warning(id, `this rule cannot judge ${what}: ${needs!.why}.`) : [];
      }),
    ];
  }
}
