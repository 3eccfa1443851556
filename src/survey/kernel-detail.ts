import { argumentLayout, type ArgumentLayout } from "../analysis/args/argument-layout.js";
import { defaultArch, listKernel, withTypes } from "../analysis/kernel/kernels.js";
import { volume } from "../analysis/kernel/shape.js";
import { occupancyCurves, type OccupancyCurve } from "../analysis/launch/occupancy-steps.js";
import type { BlockUsage } from "../analysis/launch/occupancy.js";
import { copiesNamed, loadedKernel } from "../analysis/load/loaded-kernel.js";
import { resolve } from "../analysis/load/resolve.js";
import { byPreference } from "../analysis/load/select-image.js";
import type { ListedKernel } from "../model/kernel.js";
import type { Fatbin, KernelCopy } from "../model/package.js";
import type { LaunchResult } from "../queries/launch.js";
import { GpuArch } from "../targets/gpu-arch.js";
import { capabilityOf, gpuAt, GPUS, type Gpu } from "../targets/gpus.js";
import { UsageError } from "../text/usage-error.js";

/** All that a file says of one kernel, for one GPU. */
export interface KernelDetail {
  /** Of the GPU that was given, or else of one that the kernel was built for. */
  readonly capability: string;
  /** The copy that the GPU loads, or else the nearest one. */
  readonly kernel: ListedKernel;
  /** The kernel in each of its images, the most preferred first. */
  readonly copies: readonly (ListedKernel & { readonly isLoaded: boolean })[];
  /** Null unless some image of the kernel is PTX. */
  readonly header: string | null;
  /** A text says why there is no layout. */
  readonly layout: ArgumentLayout | string;
}

/** Nothing if the file has no kernel of this name. */
export function kernelDetail(
  fatbins: readonly Fatbin[],
  name: string,
  givenGpu?: Gpu,
  driver?: number,
): KernelDetail | undefined {
  const copies = copiesNamed(fatbins, name).sort((a, b) => byPreference(b.image, a.image));
  if (copies.length === 0) return undefined;
  const gpu = givenGpu ?? builtFor(copies);
  const arch = new GpuArch(gpu.sm);
  const loaded = loadedKernel(copies, resolve(fatbins, gpu, driver));
  const kernel = listKernel(loaded, arch);
  const ptx = [loaded, ...copies].find(({ definition }) => definition.source);

  return {
    capability: capabilityOf(gpu.sm),
    kernel,
    copies: copies.map((copy) => ({
      ...listKernel(copy),
      isLoaded: copy.image === loaded.image && !loaded.failure && !loaded.cubinAssumed,
    })),
    header: ptx?.definition.source?.header ?? null,
    layout: layoutOf(withTypes(kernel, ptx ? [listKernel(ptx, arch)] : [])),
  };
}

/** Occupancy against each figure of a launch, and that figure's value in the launch. */
export type LaunchCurves = Record<
  keyof BlockUsage,
  { readonly curve: OccupancyCurve; readonly current: number }
>;

/** Nothing where the launch has no occupancy. */
export function launchCurves(
  fatbins: readonly Fatbin[],
  gpu: Gpu,
  { kernel, block, occupancy, sharedBytes }: LaunchResult,
  driver?: number,
): LaunchCurves | undefined {
  if (!occupancy) return undefined;
  const { bounds } = loadedKernel(
    copiesNamed(fatbins, kernel),
    resolve(fatbins, gpu, driver),
  ).definition;
  const usage = { threads: volume(block), registers: occupancy.registers, sharedBytes };
  const curves = occupancyCurves(bounds, gpu, usage);
  return {
    threads: { curve: curves.threads, current: usage.threads },
    registers: { curve: curves.registers, current: usage.registers },
    sharedBytes: { curve: curves.sharedBytes, current: usage.sharedBytes },
  };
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
