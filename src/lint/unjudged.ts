import type { KernelDefinition } from "../model/kernel.js";
import { GpuArch } from "../targets/gpu-arch.js";
import { type Diagnostic, warning } from "../text/diagnostic.js";
import { getOrAdd } from "../text/group.js";
import { fileRulesOf, placesOf, mayBeOn, kernelContext } from "./engine.js";
import type { Rule } from "./rule.js";
import type { Settings } from "./settings.js";

/** Follows which kernels of a file each rule could not judge in any image, so that a pass is no guess. */
export class Unjudged {
  private readonly kernels = new Map<Rule, Map<string, boolean>>();
  private readonly withoutGpu = new Set<Rule>();
  private readonly hasGpu: boolean;

  constructor(settings: Settings) {
    this.hasGpu = settings.destinations.some((to) => !(to instanceof GpuArch));
    for (const rule of fileRulesOf(settings)) {
      if (rule.needsGpu && !this.hasGpu) this.withoutGpu.add(rule);
    }
  }

  /** The kernels of an image, under the settings that it was linted with. */
  add(kernels: readonly KernelDefinition[], arch: GpuArch | undefined, settings: Settings): void {
    const places = placesOf(arch, settings);
    for (const rule of settings.registry.filter((each) => each.needs && mayBeOn(each, settings))) {
      for (const kernel of kernels) {
        const contexts = places.flatMap(
          (place) => kernelContext(rule, kernel, place, settings) ?? [],
        );
        if (contexts.length === 0) continue;
        if (rule.needsGpu && !this.hasGpu) this.withoutGpu.add(rule);
        else {
          const judged = getOrAdd(this.kernels, rule, () => new Map());
          const isMet = contexts.some((context) => rule.needs!.isMetBy(kernel, context));
          if (!judged.get(kernel.name)) judged.set(kernel.name, isMet);
        }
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
