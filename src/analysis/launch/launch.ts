import type { LaunchBounds, ListedKernel, Shape } from "../../model/kernel.js";
import type { Dim3 } from "../../syntax/directive.js";
import {
  MAX_BLOCK,
  MAX_THREADS_PER_BLOCK,
  SHARED_BYTES_WITHOUT_OPT_IN,
  type Gpu,
} from "../../targets/gpus.js";
import { Warp2ThreadScope } from "../../targets/thread-scope.js";
import { requireCount, requireObject } from "../../text/argument.js";
import { withFlag, type HowToGive } from "../../text/how-to-give.js";
import type { HostArgument } from "../args/host-arguments.js";
import { largestBlock, requiredCluster } from "../kernel/launch-bounds.js";
import { registersThatFit, threadsThatFit } from "../kernel/register-budget.js";
import { AXES, mapShape, shapeOf, shrinkTo, volume } from "../kernel/shape.js";
import type { LoadedKernel } from "../load/loaded-kernel.js";
import { knowsOccupancy, occupancyOn, type BlockUsage } from "./occupancy.js";

/** A launch as it is asked for. */
export interface Launch {
  readonly block: Dim3;
  /** Without it, the grid's rules are skipped. */
  readonly grid?: Dim3 | undefined;
  readonly cluster?: Dim3 | undefined;
  /** Static and dynamic together. */
  readonly sharedBytes?: number | undefined;
  /** What a thread really uses, as `ptxas -v` prints it. */
  readonly registers?: number | undefined;
  /** The N of a `tiled_partition<N>` in the kernel. */
  readonly tile?: number | undefined;
  /** Whether all blocks must be on the GPU at once. */
  readonly cooperative?: boolean | undefined;
  /** How many SMs the GPU has, for a cooperative launch. */
  readonly sms?: number | undefined;
}

/** A launch with its defaults filled in. */
export interface PlannedLaunch {
  readonly kernel: LaunchBounds;
  readonly gpu: Gpu;
  readonly askedBlock: Shape;
  /** What the driver launches: it takes a block of one thread to mean the kernel's `.reqntid`. */
  readonly block: Shape;
  /** The block most like it that the kernel, the device and the registers all allow. */
  readonly nearestBlock: Shape;
  readonly grid: Shape | undefined;
  /** The launch's own, or else the kernel's. */
  readonly cluster: Shape | undefined;
  readonly sharedBytes: number;
  readonly registers: number | undefined;
  readonly tile: Warp2ThreadScope | undefined;
  /** Present for a kernel of a file. */
  readonly from?: {
    readonly loaded: LoadedKernel;
    readonly kernel: ListedKernel;
    readonly args: readonly HostArgument[] | undefined;
  };
  readonly cooperative: boolean;
  readonly sms: number | undefined;
  readonly howToGive: HowToGive;
}

/** Throws a UsageError on a size that is not a whole number in range. */
export function planLaunch(kernel: LaunchBounds, gpu: Gpu, launch: Launch): PlannedLaunch {
  const { sharedBytes = 0, registers, tile, cooperative = false, sms } = launch;
  if (sms !== undefined) requireCount("sms", sms, 1);
  requireCount("sharedBytes", sharedBytes, 0);
  if (registers !== undefined) requireCount("registers", registers, 0);
  if (tile !== undefined) requireCount("tile", tile, 0);
  const asked = checkedShape("block", launch.block);
  const askedCluster = optionalShape("cluster", launch.cluster);
  const block = kernel.reqntid && volume(asked) === 1 ? kernel.reqntid : asked;
  const maxThreads = Math.min(largestBlock(kernel), threadsThatFit(registers ?? 0, gpu.limits));
  return {
    kernel,
    gpu,
    block,
    askedBlock: asked,
    nearestBlock:
      kernel.reqntid ??
      shrinkTo(
        mapShape((axis) => Math.min(block[axis], MAX_BLOCK[axis])),
        maxThreads,
      ),
    grid: optionalShape("grid", launch.grid),
    cluster: askedCluster ?? requiredCluster(kernel),
    sharedBytes,
    registers,
    tile: tile === undefined ? undefined : new Warp2ThreadScope(tile),
    cooperative,
    sms,
    howToGive: withFlag,
  };
}

function checkedShape(name: string, dims: Dim3): Shape {
  requireObject(name, dims, "a shape such as { x: 256 }");
  const shape = shapeOf(dims);
  for (const axis of AXES) requireCount(`${name}.${axis}`, shape[axis], 1);
  return shape;
}

function optionalShape(name: string, dims: Dim3 | null | undefined): Shape | undefined {
  return dims === undefined || dims === null ? undefined : checkedShape(name, dims);
}

/** Every GPU with known limits gives a block 48 KiB of shared memory. */
export function knowsLimits({ limits }: Gpu, sharedBytes: number): boolean {
  return !!limits && (!!limits.sharedKiB || sharedBytes <= SHARED_BYTES_WITHOUT_OPT_IN);
}

/** The most registers with which the block launches, if the kernel may use more than that. */
export function registerCondition({
  registers,
  from,
  block,
  gpu,
}: PlannedLaunch): number | undefined {
  const threads = volume(block);
  if (!from || registers !== undefined || !gpu.limits || threads > MAX_THREADS_PER_BLOCK) {
    return undefined;
  }
  const fit = registersThatFit(threads, 1, gpu.limits);
  return fit < (from.kernel.registerBudget ?? Infinity) ? fit : undefined;
}

export function usageOf(
  { block, sharedBytes, from }: PlannedLaunch,
  registers: number,
): BlockUsage & { readonly sharedBytes: number } {
  const threads = Math.min(volume(block), 2 ** 32);
  return { threads, registers, sharedBytes, barriers: from?.kernel.barriers ?? 0 };
}

/** For a cooperative launch: the SMs that hold its whole grid, if a thread has this many registers. */
export function smsNeeded(launch: PlannedLaunch, registers: number): number | undefined {
  const { cooperative, kernel, gpu, grid, cluster, sharedBytes } = launch;
  if (!cooperative || !grid || !knowsOccupancy(gpu, sharedBytes)) return undefined;
  const { blocksPerSm } = occupancyOn(gpu, usageOf(launch, registers));
  const blocks = volume(grid) * (kernel.blocksareclusters && cluster ? volume(cluster) : 1);
  return blocksPerSm > 0 ? Math.ceil(blocks / blocksPerSm) : undefined;
}
