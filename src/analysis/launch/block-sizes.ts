import type { LaunchBounds } from "../../model/kernel.js";
import { WARP_SIZE, type Gpu } from "../../targets/gpus.js";
import { largestBlock } from "../kernel/launch-bounds.js";
import { knowsOccupancy, occupancyOn, type BlockUsage } from "./occupancy.js";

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
