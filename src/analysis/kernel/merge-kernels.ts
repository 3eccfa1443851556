import type { ListedKernel } from "../../model/kernel.js";
import { getOrAdd } from "../../text/group.js";
import { copyKeyOf } from "./identity.js";
import { withTypes } from "./kernels.js";

/** A kernel with the worst figures that it has in any of its images. */
export interface KernelRow extends ListedKernel {
  /** Whether the images disagree on its block or its cluster. */
  readonly boundsDiffer: boolean;
}

const FIGURES = [
  "registerBudget",
  "registers",
  "sharedBytes",
  "stackBytes",
  "spills",
  "codeBytes",
  "dynamicSharedBytes",
] as const;

/** The copies that a library has of one kernel, one for each architecture, as one row. */
export function mergedKernel(copies: readonly (ListedKernel | KernelRow)[]): KernelRow {
  const first = copies[0]!;
  const boundsDiffer =
    copies.some((copy) => "boundsDiffer" in copy && copy.boundsDiffer) ||
    new Set(copies.map(boundsOf)).size > 1;
  const merged = { ...withTypes(first, copies), boundsDiffer };
  for (const copy of copies) {
    for (const figure of FIGURES) {
      if ((copy[figure] ?? -1) > (merged[figure] ?? -1)) merged[figure] = copy[figure]!;
    }
    if ((copy.occupancy ?? Infinity) < (merged.occupancy ?? Infinity)) {
      merged.occupancy = copy.occupancy!;
    }
  }
  return merged;
}

/** Merges kernels as they are read, since a library has too many copies to hold. */
export class KernelMerger {
  /** By member, and then by name and parameter sizes. */
  readonly members = new Map<string | null, Map<string, KernelRow>>();

  /** Whether some row stands for several copies. */
  hasMerged = false;

  rows(): KernelRow[] {
    return [...this.members.values()].flatMap((rows) => [...rows.values()]);
  }

  add(kernels: readonly ListedKernel[]): void {
    for (const kernel of kernels) {
      const rows = getOrAdd(this.members, kernel.member, () => new Map());
      const key = copyKeyOf(kernel);
      const earlier = rows.get(key);
      this.hasMerged ||= earlier !== undefined;
      rows.set(key, mergedKernel(earlier ? [earlier, kernel] : [kernel]));
    }
  }
}

/** The block and the cluster, as text to compare. */
export function boundsOf({ maxntid, reqntid, reqnctapercluster }: ListedKernel): string {
  return JSON.stringify([maxntid, reqntid, reqnctapercluster]);
}
