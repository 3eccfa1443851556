import type { LaunchBounds, RegisterOptions } from "../../model/kernel.js";
import { REGISTER_BANKS, REGISTER_STEP, registerFloor } from "../../targets/allocation.js";
import {
  MAX_REGISTERS_PER_THREAD,
  MAX_THREADS_PER_BLOCK,
  REGISTERS_PER_SM,
  WARP_SIZE,
  type SmLimits,
} from "../../targets/gpus.js";
import { threadBound } from "./launch-bounds.js";
import { roundUp } from "./shape.js";

export function warpsIn(threads: number): number {
  return Math.ceil(threads / WARP_SIZE);
}

/** The most registers a thread can have while `blocks` blocks share an SM. */
export function registersThatFit(
  threads: number,
  blocks: number,
  limits: Pick<SmLimits, "registersPerBlock">,
): number {
  const share = (registers: number, warps: number): number =>
    REGISTER_STEP *
    Math.floor(registers / WARP_SIZE / REGISTER_STEP / roundUp(warps, REGISTER_BANKS));
  const warps = warpsIn(threads);
  return Math.min(
    MAX_REGISTERS_PER_THREAD,
    share(REGISTERS_PER_SM, warps * blocks),
    share(limits.registersPerBlock, warps),
  );
}

/** The most blocks of this size that an SM holds, registers and shared memory aside. */
export function blocksThatFit(threads: number, limits: SmLimits): number {
  return Math.min(limits.blocks, Math.floor(limits.threads / roundUp(threads, WARP_SIZE)));
}

/** The most registers that ptxas may give a thread of the kernel. */
export function registerBudget(
  bounds: LaunchBounds,
  sm: number,
  limits: SmLimits,
  { localMaxnreg, maxrregcount }: RegisterOptions = {},
): number {
  const { maxnreg, minnctapersm } = bounds;
  const inRange = (registers = Infinity): number =>
    Math.min(Math.max(registers, registerFloor(sm)), MAX_REGISTERS_PER_THREAD);
  const threads = effectiveThreadBound(bounds, limits);
  // ptxas applies `-maxrregcount` only to a kernel that has no bound of its own.
  if (!threads) return inRange(maxnreg ?? maxrregcount);
  if (obeysMinnctapersm(bounds, limits)) {
    return Math.min(
      registersThatFit(threads, minnctapersm!, limits),
      inRange(maxnreg ?? undefined),
    );
  }
  // Without `.minnctapersm`, `.maxnreg` overrides the thread bound, even if it is out of range.
  if (maxnreg !== null) return inRange(maxnreg);
  // Only here does `.local_maxnreg` lower the whole kernel's budget.
  return Math.min(registersThatFit(threads, 1, limits), inRange(localMaxnreg));
}

/** Whether ptxas knows the register count at the kernel's entry, as `setmaxnreg` requires. */
export function fixesRegisterCount(
  bounds: LaunchBounds,
  limits: SmLimits,
  { maxrregcount }: RegisterOptions,
): boolean {
  if (bounds.maxnreg !== null || obeysMinnctapersm(bounds, limits)) return true;
  return maxrregcount !== undefined && !effectiveThreadBound(bounds, limits);
}

/** ptxas ignores a thread bound that does not fit in an SM. */
function effectiveThreadBound(bounds: LaunchBounds, limits: SmLimits): number | undefined {
  const threads = threadBound(bounds);
  return threads && blocksThatFit(threads, limits) > 0 ? threads : undefined;
}

function obeysMinnctapersm(bounds: LaunchBounds, limits: SmLimits): boolean {
  const [threads, blocks] = [threadBound(bounds), bounds.minnctapersm];
  return !!threads && !!blocks && blocks <= blocksThatFit(threads, limits);
}

/** The largest block, in whole warps, whose threads can each have this many registers. */
export function threadsThatFit(registers: number, limits: SmLimits | undefined): number {
  let threads = MAX_THREADS_PER_BLOCK;
  if (!limits || registers > MAX_REGISTERS_PER_THREAD) return threads;
  while (registersThatFit(threads, 1, limits) < registers) threads -= WARP_SIZE;
  return threads;
}
