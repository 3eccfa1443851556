import { currentBase } from "./architectures.js";
import { GpuArch } from "./gpu-arch.js";
import { gpuAt } from "./gpus.js";

// Which GPUs run a cubin. Source: the CUDA programming guide, "Binary Compatibility".

/** CUDA 13.2 builds for Orin as for any Arm server, so its driver runs the cubins of other chips. */
export const ORIN = { sm: 87, driver: 595 } as const;

/** `wanted` is an architecture that the cubin's own does not rule out as a `.target`. */
export function cubinRunsOn(own: GpuArch, wanted: GpuArch): boolean {
  if (currentBase(own) === currentBase(wanted) || isForeignOnOrin(own, wanted)) return true;
  const sameMajor = majorOf(own) === majorOf(wanted);
  return sameMajor && !gpuAt(own.base)?.tegra && !gpuAt(wanted.base)?.tegra;
}

export function isForeignOnOrin(own: GpuArch, wanted: GpuArch): boolean {
  return wanted.base === ORIN.sm && (own.base === 80 || own.base === 86);
}

export function majorOf({ base }: GpuArch): number {
  return Math.floor(base / 10);
}
