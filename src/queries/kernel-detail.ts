import { argumentLayout, type ArgumentLayout } from "../analysis/args/argument-layout.js";
import { withTypesFromName } from "../analysis/args/types-from-name.js";
import type { DistinctKernel } from "../analysis/kernel/identity.js";
import { defaultArch, listKernel, withTypes } from "../analysis/kernel/kernels.js";
import { mergedKernel } from "../analysis/kernel/merge-kernels.js";
import { volume } from "../analysis/kernel/shape.js";
import { occupancyCurves, type LaunchCurves } from "../analysis/launch/occupancy-steps.js";
import { byFatbin, loadedKernel } from "../analysis/load/loaded-kernel.js";
import { resolve } from "../analysis/load/resolve.js";
import { byPreference } from "../analysis/load/select-image.js";
import type { KernelDefinition, ListedKernel } from "../model/kernel.js";
import type { KernelCopy, Package } from "../model/package.js";
import type { LaunchResult } from "./judge-launch.js";
import { GpuArch } from "../targets/gpu-arch.js";
import { capabilityOf, gpuAt, GPUS, type Gpu } from "../targets/gpus.js";
import { UsageError } from "../text/usage-error.js";

/** All that a file says of one kernel, for one GPU. */
export interface KernelDetail {
  /** Of the GPU that was given, or else of one that the kernel was built for. */
  readonly capability: string;
  /** The copy that the GPU loads, or else the nearest one. */
  readonly kernel: ListedKernel;
  /** Each figure at its highest in any image, as the list of kernels has it with no GPU. */
  readonly highest: ListedKernel;
  /** The kernel in each of its images, the most preferred first. */
  readonly copies: readonly (ListedKernel & { readonly isLoaded: boolean })[];
  /** Null unless some image of the kernel is PTX. */
  readonly header: string | null;
  /** A text says why there is no layout. */
  readonly layout: ArgumentLayout | string;
}

export function kernelDetail(
  file: Package,
  of: DistinctKernel,
  demangled: string,
  givenGpu?: Gpu,
  driver?: number,
): KernelDetail {
  const copies = of.copies.toSorted((a, b) => byPreference(b.image, a.image));
  const gpu = givenGpu ?? builtFor(copies);
  const arch = new GpuArch(gpu.sm);
  const loaded = loadedKernel(copies, byFatbin(resolve(file, gpu, driver)), driver);
  const kernel = listKernel(loaded, arch);
  const ptx = [loaded, ...copies].find(({ definition }) => definition.source);

  return {
    capability: capabilityOf(gpu.sm),
    kernel,
    highest: mergedKernel(of.copies.map((copy) => listKernel(copy))),
    copies: copies.map((copy) => ({
      ...listKernel(copy),
      isLoaded: copy.image === loaded.image && !loaded.failure && !loaded.cubinAssumed,
    })),
    header: ptx?.definition.source?.header ?? null,
    layout: layoutOf(
      withTypesFromName(withTypes(kernel, ptx ? [listKernel(ptx, arch)] : []), demangled),
    ),
  };
}

/** Nothing where the launch has no occupancy. */
export function launchCurves(
  { bounds, compiled }: KernelDefinition,
  gpu: Gpu,
  { block, occupancy, sharedBytes }: LaunchResult,
): LaunchCurves | undefined {
  if (!occupancy) return undefined;

  const { registers } = occupancy;
  const usage = { threads: volume(block), registers, sharedBytes, barriers: compiled?.barriers };
  return occupancyCurves(bounds, gpu, usage);
}

/** The GPU of the most preferred image. For PTX with no target, any GPU will do. */
function builtFor(copies: readonly KernelCopy[]): Gpu {
  const gpus = copies.map(({ image }) => gpuAt(defaultArch(image.arch)?.base ?? 0));
  return gpus.find((gpu) => gpu !== undefined) ?? GPUS.at(-1)!;
}

function layoutOf(kernel: ListedKernel): ArgumentLayout | string {
  try {
    return argumentLayout(kernel);
  } catch (failure) {
    if (failure instanceof UsageError) return failure.message;
    throw failure;
  }
}
