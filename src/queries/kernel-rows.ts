import type { DistinctKernel } from "../analysis/kernel/identity.js";
import { listKernel } from "../analysis/kernel/kernels.js";
import { type KernelRow, mergedKernel } from "../analysis/kernel/merge-kernels.js";
import { coverageOf } from "../analysis/load/coverage.js";
import type { Device } from "../analysis/load/gaps.js";
import type { Inventory } from "../analysis/load/inventory.js";
import { byFatbin, loadedKernel } from "../analysis/load/loaded-kernel.js";
import { isForOtherGpus } from "../analysis/load/verdict.js";
import { GpuArch } from "../targets/gpu-arch.js";
import { groupBy } from "../text/group.js";

/** A row for each kernel of each library. */
export interface SurveyRow extends KernelRow {
  /** It stays the same whatever the GPU, the search and the order. */
  readonly key: string;
  /** How the GPU gets the kernel. Null if no GPU was given, or if the file cannot tell. */
  readonly loads: "cubin" | "jit" | "other GPUs" | "missing" | null;
}

/**
 * Its figures are those of the copy that the GPU loads, and a kernel that the GPU does not get has
 * none. With no GPU, each figure is the highest of all the kernel's images.
 */
export function kernelRows(inventory: Inventory, device?: Device): SurveyRow[] {
  const coverage = device && coverageOf(inventory, device);
  const causes = new Map(coverage?.gaps.map(({ kernel, cause }) => [kernel, cause]));
  const loads = byFatbin(coverage?.resolved ?? []);
  return [...keyedKernels(inventory)].map(([key, kernel]) => {
    const highest = (): KernelRow => mergedKernel(kernel.copies.map((copy) => listKernel(copy)));
    if (!device) return { ...highest(), key, loads: null };
    const own = loadedKernel(kernel.copies, loads, device.driver);
    const served = own.failure || own.cubinAssumed ? coverage!.served.get(kernel.id) : own;
    if (served) {
      const listed = listKernel(served, new GpuArch(device.gpu.sm));
      return {
        ...listed,
        member: own.fatbin.member,
        boundsDiffer: false,
        key,
        loads: served.image.kind === "ptx" ? "jit" : "cubin",
      };
    }
    const cause = causes.get(kernel);
    if (!cause) return { ...highest(), key, loads: null };
    const isForOthers = isForOtherGpus(cause, coverage!.verdict);
    return { ...highest(), ...NO_FIGURES, key, loads: isForOthers ? "other GPUs" : "missing" };
  });
}

const NO_FIGURES = {
  registers: null,
  registerBudget: null,
  sharedBytes: 0,
  stackBytes: null,
  maxntid: null,
  reqntid: null,
  reqnctapercluster: null,
  maxclusterrank: null,
  explicitcluster: false,
  boundsDiffer: false,
  spills: null,
  codeBytes: null,
};

/** A key is the kernel's name, with a number after it for a second kernel of that name. */
export function keyedKernels({ kernels }: Inventory): Map<string, DistinctKernel> {
  return new Map(
    [...groupBy(kernels, ({ name }) => name)].flatMap(([name, same]) =>
      same.map((kernel, index) => [index === 0 ? name : `${name}#${index + 1}`, kernel] as const),
    ),
  );
}

/** Gives the key of the kernel that a member has under a name. */
export function keyFinder(
  kernels: ReadonlyMap<string, DistinctKernel>,
): (name: string, member: string | null) => string | undefined {
  const byName = groupBy(kernels, ([, { name }]) => name);
  return (name, member) =>
    byName
      .get(name)
      ?.find(([, { copies }]) => copies.some(({ fatbin }) => fatbin.member === member))?.[0];
}
