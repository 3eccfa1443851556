import type { LaunchBounds, ListedKernel } from "../../model/kernel.js";
import { type Gpu, WARP_SIZE } from "../../targets/gpus.js";
import { largestBlock } from "../kernel/launch-bounds.js";
import { roundUp } from "../kernel/shape.js";
import { type BlockUsage, knowsOccupancy, occupancyOn } from "./occupancy.js";

export interface BlockSize {
  readonly threads: number;
  readonly percent: number;
  readonly asked: boolean;
  readonly best: boolean;
}

/** The sizes that people choose among. */
const USUAL_SIZES = [32, 64, 128, 192, 256, 384, 512, 768, 1024];

/**
 * Occupancy at a few of the block sizes that a kernel allows: the usual ones, the one asked for,
 * and the best of all, which among equals is the nearest to the one asked for.
 */
export function occupancyByBlockSize(
  bounds: LaunchBounds,
  gpu: Gpu,
  usage: BlockUsage,
): BlockSize[] {
  const most = largestBlock(bounds);
  const wholeWarps = Array.from(
    { length: Math.floor(most / WARP_SIZE) },
    (_, index) => (index + 1) * WARP_SIZE,
  );
  const allowed = bounds.reqntid ? [most] : [...wholeWarps, most, Math.min(usage.threads, most)];
  const sizes = [...new Set(allowed)]
    .filter((threads) => threads > 0)
    .sort((a, b) => a - b)
    .map((threads) => ({ threads, percent: occupancyOn(gpu, { ...usage, threads }).percent }));
  const apart = ({ threads }: { threads: number }): number => Math.abs(threads - usage.threads);
  const [best] = sizes.toSorted((a, b) => b.percent - a.percent || apart(a) - apart(b));
  return sizes
    .map((size) => ({
      ...size,
      asked: size.threads === usage.threads,
      best: size === best && size.percent > 0,
    }))
    .filter(
      ({ threads, asked, best: isBest }) =>
        asked || isBest || threads === most || USUAL_SIZES.includes(threads),
    );
}

/** The size that is recommended where several are equally good. */
const DEFAULT_BLOCK = 256;

/** The block with the highest occupancy that the kernel allows. */
export function bestBlock(
  bounds: LaunchBounds,
  gpu: Gpu,
  usage: Omit<BlockUsage, "threads">,
): number {
  const threads = Math.min(DEFAULT_BLOCK, largestBlock(bounds)) || 1;
  if (!knowsOccupancy(gpu, usage.sharedBytes ?? 0)) return threads;
  const sizes = occupancyByBlockSize(bounds, gpu, { ...usage, threads });
  return sizes.find(({ best }) => best)?.threads ?? threads;
}

export type KernelUsage = LaunchBounds &
  Pick<ListedKernel, "registers" | "sharedBytes" | "barriers" | "dynamicSharedBytes">;

/** In percent to one decimal, at the kernel's required or else its best block. Null where it is not known. */
export function bestOccupancy(kernel: KernelUsage, gpu: Gpu): number | null {
  const { registers, reqntid } = kernel;
  const sharedBytes = kernel.sharedBytes + (kernel.dynamicSharedBytes ?? 0);
  if (registers === null || !knowsOccupancy(gpu, sharedBytes)) return null;
  const usage = { registers, sharedBytes, barriers: kernel.barriers ?? 0 };
  let [best, threads] = [0, largestBlock(kernel)];
  while (threads > 0 && best < 100) {
    best = Math.max(best, occupancyOn(gpu, { ...usage, threads }).percent);
    threads = reqntid ? 0 : roundUp(threads, WARP_SIZE) - WARP_SIZE;
  }
  return Math.round(10 * best) / 10;
}
