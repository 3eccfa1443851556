import type { ListedKernel } from "../../model/kernel.js";

/** The higher, the worse. */
const BADNESS = {
  registers: ({ registers }) => registers,
  spills: ({ spills }) => spills,
  stack: ({ stackBytes }) => stackBytes,
  shared: ({ sharedBytes, dynamicSharedBytes }) => sharedBytes + (dynamicSharedBytes ?? 0),
  code: ({ codeBytes }) => codeBytes,
  occupancy: ({ occupancy }) => (typeof occupancy === "number" ? 100 - occupancy : null),
} as const satisfies Record<string, (kernel: ListedKernel) => number | null | undefined>;

export type SortKey = keyof typeof BADNESS;

export const SORT_KEYS = Object.keys(BADNESS) as SortKey[];

export interface Ranking {
  /** Puts the worst first, and kernels without the figure last. */
  readonly sort?: SortKey | undefined;
  /** Keeps only the first so many. */
  readonly top?: number | undefined;
}

export function ranked<K extends ListedKernel>(kernels: readonly K[], { sort, top }: Ranking): K[] {
  const badness = (kernel: K): number => BADNESS[sort!](kernel) ?? -1;
  return (sort ? kernels.toSorted((a, b) => badness(b) - badness(a)) : kernels).slice(0, top);
}
