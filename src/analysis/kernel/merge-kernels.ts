import type { ListedKernel } from "../../model/kernel.js";
import { getOrAdd } from "../../text/group.js";
import { sizesOf } from "./identity.js";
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
  const boundsDiffer = copies.some(
    (copy) => ("boundsDiffer" in copy && copy.boundsDiffer) || boundsOf(copy) !== boundsOf(first),
  );
  const merged = { ...withTypes(first, copies), boundsDiffer };
  for (const figure of FIGURES) {
    const values = copies.flatMap((copy) => copy[figure] ?? []);
    if (values.length > 0) merged[figure] = values.reduce((a, b) => Math.max(a, b));
  }
  const occupancies = copies.flatMap(({ occupancy }) => occupancy ?? []);
  return occupancies.length > 0 ? { ...merged, occupancy: Math.min(...occupancies) } : merged;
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
      const key = `${kernel.name} ${sizesOf(kernel)}`;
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
