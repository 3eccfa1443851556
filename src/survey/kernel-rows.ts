import { listKernel } from "../analysis/kernel/kernels.js";
import { KernelMerger, type KernelRow } from "../analysis/kernel/merge-kernels.js";
import { coverageOf } from "../analysis/load/coverage.js";
import { copiesIn, copiesOf } from "../analysis/load/loaded-kernel.js";
import type { Fatbin, KernelCopy } from "../model/package.js";
import { GpuArch } from "../targets/gpu-arch.js";
import type { Gpu } from "../targets/gpus.js";

/**
 * One row for each kernel name. Its figures are those of the images that the GPU loads. With no
 * GPU, or for a kernel that the GPU does not get, each is the highest of all the kernel's images.
 */
export function kernelRows(fatbins: readonly Fatbin[], gpu?: Gpu, driver?: number): KernelRow[] {
  const all = copiesIn(fatbins);
  if (!gpu) return [...merged(all).values()];
  const { served, missing, resolved } = coverageOf(fatbins, gpu, driver);
  const loaded = merged(resolved.flatMap(copiesOf), new GpuArch(gpu.sm));
  const others = merged(all.filter(({ definition }) => !loaded.has(definition.name)));
  const loadsOf = (name: string): KernelRow["loads"] => {
    const image = served.get(name);
    if (image) return image.kind === "ptx" ? "jit" : "cubin";
    return missing.has(name) ? "missing" : undefined;
  };
  return [...loaded.values(), ...others.values()].map((kernel) => ({
    ...kernel,
    loads: loadsOf(kernel.name),
  }));
}

/** By name alone, as `compat` counts kernels: the members of a wheel are not kept apart. */
function merged(copies: readonly KernelCopy[], arch?: GpuArch): ReadonlyMap<string, KernelRow> {
  const merger = new KernelMerger();
  merger.add(copies.map((copy) => ({ ...listKernel(copy, arch), member: null })));
  return merger.members.get(null) ?? new Map();
}
