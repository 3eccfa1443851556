import type { KernelDefinition } from "../model/kernel.js";
import { GpuArch } from "../targets/gpu-arch.js";
import type { Diagnostic, Severity } from "../text/diagnostic.js";
import { getOrAdd } from "../text/group.js";
import { fileRulesOf, kernelContext, mayBeOn, placesOf, severityOf } from "./engine.js";
import type { Rule } from "./rule.js";
import { isCustomId } from "./rules.js";
import type { Settings } from "./settings.js";

/** Follows which kernels of a file each rule could not judge in any image, so that a pass is no guess. */
export class Unjudged {
  /** For each kernel: the rule's severity, until an image lets it judge that kernel. */
  private readonly kernels = new Map<Rule, Map<string, Severity | "judged">>();
  private readonly withoutGpu = new Map<Rule, Severity>();
  private readonly hasGpu: boolean;

  constructor(settings: Settings) {
    this.hasGpu = settings.destinations.some((to) => !(to instanceof GpuArch));
    for (const rule of this.hasGpu ? [] : fileRulesOf(settings)) {
      if (rule.needsGpu) this.withoutGpu.set(rule, severityOf(rule, settings) ?? "warning");
    }
  }

  /** The kernels of an image, under the settings that it was linted with. */
  add(kernels: readonly KernelDefinition[], arch: GpuArch | undefined, settings: Settings): void {
    const places = placesOf(arch, settings);
    for (const rule of settings.registry.filter((each) => each.needs && mayBeOn(each, settings))) {
      for (const kernel of kernels) {
        const severity = severityOf(rule, settings, undefined, kernel.name);
        if (!severity) continue;
        if (rule.needsGpu && !this.hasGpu) this.withoutGpu.set(rule, severity);
        else {
          const states = getOrAdd(this.kernels, rule, () => new Map());
          const isMet = places.some((place) =>
            rule.needs!.isMetBy(kernel, kernelContext(rule, kernel, place, settings)!),
          );
          if (states.get(kernel.name) !== "judged") {
            states.set(kernel.name, isMet ? "judged" : severity);
          }
        }
      }
    }
  }

  /** The ids of the rules that judged a kernel. */
  get active(): string[] {
    return [...this.kernels].flatMap(([{ id }, states]) =>
      [...states.values()].includes("judged") ? id : [],
    );
  }

  /** A budget that is set to `error` does not pass what it could not judge. */
  diagnostics(): Diagnostic[] {
    const noGpu = "this rule judges nothing, because no GPU is named. Give one with --gpu.";
    return [
      ...[...this.withoutGpu].map(([{ id }, severity]) => ({ rule: id, severity, message: noGpu })),
      ...[...this.kernels].flatMap(([{ id, needs }, states]): Diagnostic | [] => {
        const left = [...states.values()].filter((state) => state !== "judged");
        if (left.length === 0) return [];
        const what =
          left.length === states.size
            ? "any kernel here"
            : `${left.length} of ${states.size} kernels`;
        const severity = left.includes("error") && !isCustomId(id) ? "error" : "warning";
        return { rule: id, severity, message: `this rule cannot judge ${what}: ${needs!.why}.` };
      }),
    ];
  }
}
