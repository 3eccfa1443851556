import type { ListedKernel } from "../../src/index.js";
import type { DumpedKernel } from "../../scripts/cuobjdump/dump.js";

/** A kernel of ours, with the fields that cuobjdump prints. */
export function asDumped(kernel: ListedKernel): DumpedKernel {
  const { line: _a, isa: _b, target: _c, image: _d, member: _e, ...recorded } = kernel;
  const { minnctapersm: _f, maxnreg: _g, dynamicSharedBytes: _h, params, ...rest } = recorded;
  return {
    ...rest,
    spills: kernel.spills ?? 0,
    barriers: kernel.barriers ?? 0,
    params: params.map(({ offset, size }) => ({ offset: size === 0 ? null : offset, size })),
  };
}

/** One line for each kernel that only one side has. A name can repeat, so each copy counts. */
export function unmatched(
  ours: readonly DumpedKernel[],
  theirs: readonly DumpedKernel[],
): string[] {
  const balance = new Map<string, number>();
  const add = (kernel: DumpedKernel, count: number): void => {
    const fields = Object.entries(kernel).sort(([a], [b]) => a.localeCompare(b));
    const key = `${kernel.name} ${JSON.stringify(Object.fromEntries(fields.filter(([field]) => field !== "name")))}`;
    const sum = (balance.get(key) ?? 0) + count;
    if (sum === 0) balance.delete(key);
    else balance.set(key, sum);
  };
  for (const kernel of ours) add(kernel, 1);
  for (const kernel of theirs) add(kernel, -1);
  return [...balance]
    .sort(([a], [b]) => a.localeCompare(b))
    .map(([key, count]) => `${count > 0 ? "only ours     " : "only cuobjdump"} ${key}`);
}
