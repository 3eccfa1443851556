import type { ListedKernel } from "../../model/kernel.js";
import { withTypes } from "./kernels.js";

/** A kernel with the highest figures that it has in any of its images. */
export interface KernelRow extends ListedKernel {
  /** Whether the images disagree on its block or its cluster. */
  readonly boundsDiffer: boolean;
  /** How a GPU gets the kernel. Absent if no GPU was given, or if the file cannot tell. */
  readonly loads?: "cubin" | "jit" | "missing" | undefined;
}

const FIGURES = ["registerBudget", "registers", "sharedBytes", "stackBytes", "codeBytes"] as const;

/** Merges the copies that a library has of each kernel, one for each architecture. */
export class KernelMerger {
  /** By member, and then by name. */
  readonly members = new Map<string | null, Map<string, KernelRow>>();

  add(kernels: readonly ListedKernel[]): void {
    for (const kernel of kernels) {
      if (!this.members.has(kernel.member)) this.members.set(kernel.member, new Map());
      const byName = this.members.get(kernel.member)!;
      const earlier = byName.get(kernel.name);
      const base = earlier ? withTypes(earlier, [kernel]) : kernel;
      const merged = {
        ...base,
        boundsDiffer: !!earlier && (earlier.boundsDiffer || boundsOf(earlier) !== boundsOf(kernel)),
      };
      for (const figure of FIGURES) {
        const [a, b] = [earlier?.[figure] ?? null, kernel[figure]];
        if (a !== null || b !== null) merged[figure] = Math.max(a ?? 0, b ?? 0);
      }
      byName.set(merged.name, merged);
    }
  }
}

/** The block and the cluster, as text to compare. */
export function boundsOf({ maxntid, reqntid, reqnctapercluster }: ListedKernel): string {
  return JSON.stringify([maxntid, reqntid, reqnctapercluster]);
}
