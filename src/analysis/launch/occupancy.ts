import {
  barriersPerSm,
  REGISTER_STEP,
  registerBanks,
  sharedAllocation,
} from "../../targets/allocation.js";
import {
  describeGpu,
  MAX_THREADS_PER_BLOCK,
  REGISTERS_PER_SM,
  WARP_SIZE,
  type Gpu,
  type SmLimits,
} from "../../targets/gpus.js";
import { UsageError } from "../../text/usage-error.js";
import { registersThatFit, warpsIn } from "../kernel/register-budget.js";
import { roundUp } from "../kernel/shape.js";

export interface BlockUsage {
  readonly threads: number;
  /** For each thread. */
  readonly registers: number;
  /** Static and dynamic together. */
  readonly sharedBytes?: number | undefined;
  /** The barriers of a block, as `ptxas -v` prints them. */
  readonly barriers?: number | undefined;
}

export type SmResource = "warps" | "blocks" | "registers" | "sharedMemory" | "barriers";

export interface Occupancy {
  readonly blocksPerSm: number;
  readonly warpsPerSm: number;
  readonly maxWarpsPerSm: number;
  /** Resident warps, as a share of the most that an SM holds. */
  readonly percent: number;
  /** Each resource that allows no more blocks. */
  readonly limitedBy: readonly SmResource[];
}

/**
 * How full an SM gets, by the method of the toolkit's `cuda_occupancy.h`. Throws a UsageError for a
 * device whose limits are not known.
 */
export function occupancyOn(
  gpu: Gpu,
  { threads, registers, sharedBytes = 0, barriers = 0 }: BlockUsage,
): Occupancy {
  const { sm, limits } = gpu;
  if (!limits || !knowsOccupancy(gpu, sharedBytes)) {
    throw new UsageError(`the limits of ${describeGpu(gpu)} are not known`);
  }

  const warps = warpsIn(threads);
  const maxWarpsPerSm = limits.threads / WARP_SIZE;
  const allowed: Readonly<Record<SmResource, number>> = {
    warps: threads > MAX_THREADS_PER_BLOCK ? 0 : Math.floor(maxWarpsPerSm / warps),
    blocks: limits.blocks,
    registers: blocksByRegisters(threads, registers, sm, limits),
    sharedMemory: blocksByShared(sharedBytes, sm, limits),
    // One barrier for each block is what `blocks` already allows for.
    barriers: barriers > 1 ? Math.floor(barriersPerSm(sm, limits) / barriers) : Infinity,
  };
  const blocksPerSm = Math.min(...Object.values(allowed));
  const warpsPerSm = blocksPerSm * warps;
  const limitedBy = (Object.keys(allowed) as SmResource[]).filter(
    (resource) => allowed[resource] === blocksPerSm,
  );
  return {
    blocksPerSm,
    warpsPerSm,
    maxWarpsPerSm,
    percent: (100 * warpsPerSm) / maxWarpsPerSm,
    limitedBy,
  };
}

export function knowsOccupancy({ limits }: Gpu, sharedBytes: number): boolean {
  return limits !== undefined && (limits.sharedKiB !== undefined || sharedBytes === 0);
}

function blocksByRegisters(
  threads: number,
  registers: number,
  sm: number,
  limits: SmLimits,
): number {
  if (registers > registersThatFit(threads, 1, limits)) return 0;
  const banks = registerBanks(sm);
  const warpsPerBank = Math.floor(
    REGISTERS_PER_SM / banks / (WARP_SIZE * roundUp(registers, REGISTER_STEP)),
  );
  return Math.floor((warpsPerBank * banks) / warpsIn(threads));
}

function blocksByShared(bytes: number, sm: number, { sharedKiB }: SmLimits): number {
  if (!sharedKiB) return Infinity;
  if (bytes > sharedKiB.perBlock * 1024) return 0;
  const { reserved, step } = sharedAllocation(sm);
  return Math.floor((sharedKiB.perSm * 1024) / roundUp(bytes + reserved, step));
}

/** The most shared memory that a block can have while `blocks` blocks share an SM. */
export function sharedThatFits(blocks: number, { sm, limits }: Gpu): number {
  if (!limits?.sharedKiB) return 0;
  const { reserved, step } = sharedAllocation(sm);
  const share = Math.floor((limits.sharedKiB.perSm * 1024) / blocks / step) * step - reserved;
  return Math.min(share, limits.sharedKiB.perBlock * 1024);
}
