import type { LaunchBounds } from "../../model/kernel.js";
import { REGISTER_STEP, registerFloor } from "../../targets/allocation.js";
import { MAX_REGISTERS_PER_THREAD, WARP_SIZE, type Gpu } from "../../targets/gpus.js";
import { largestBlock } from "../kernel/launch-bounds.js";
import { registersThatFit } from "../kernel/register-budget.js";
import { occupancyOn, sharedThatFits, type BlockUsage } from "./occupancy.js";

/** What a kernel must come down to for a higher occupancy. Null is a figure that may stay. */
export interface OccupancyStep {
  readonly blocksPerSm: number;
  readonly percent: number;
  readonly registers: number | null;
  readonly sharedBytes: number | null;
  /** The bounds with which ptxas keeps to `registers`. `maxntid` is null beside a `.reqntid`. */
  readonly bounds: { readonly maxntid: number | null; readonly minnctapersm: number } | null;
}

/** Null if fewer registers and less shared memory would not put another block on an SM. */
export function nextOccupancyStep(
  { reqntid }: LaunchBounds,
  gpu: Gpu,
  usage: BlockUsage & { readonly sharedBytes: number },
): OccupancyStep | null {
  const blocks = occupancyOn(gpu, usage).blocksPerSm + 1;
  const registers = Math.min(usage.registers, registersThatFit(usage.threads, blocks, gpu.limits!));
  const sharedBytes = Math.min(usage.sharedBytes, sharedThatFits(blocks, gpu));
  if (sharedBytes < 0 || (registers < usage.registers && registers < registerFloor(gpu.sm))) {
    return null;
  }
  const { blocksPerSm, percent } = occupancyOn(gpu, { ...usage, registers, sharedBytes });
  if (blocksPerSm < blocks) return null;
  return {
    blocksPerSm,
    percent,
    registers: registers < usage.registers ? registers : null,
    sharedBytes: sharedBytes < usage.sharedBytes ? sharedBytes : null,
    // ptxas ignores `.minnctapersm` without a thread bound, or if so many blocks of it do not fit.
    bounds:
      registers < usage.registers
        ? { maxntid: reqntid ? null : usage.threads, minnctapersm: blocksPerSm }
        : null,
  };
}

export type CurveFigure = "threads" | "registers" | "sharedBytes";

export type OccupancyCurve = readonly (readonly [value: number, percent: number])[];

/** Occupancy against each figure of a launch, and that figure's value in the launch. */
export type LaunchCurves = Record<
  CurveFigure,
  { readonly curve: OccupancyCurve; readonly current: number }
>;

/** Along each curve, the other two figures stay as they are. */
export function occupancyCurves(bounds: LaunchBounds, gpu: Gpu, usage: BlockUsage): LaunchCurves {
  const curve = (
    figure: CurveFigure,
    from: number,
    to: number,
    step: number,
  ): LaunchCurves[CurveFigure] => {
    const current = usage[figure] ?? 0;
    const values = Array.from(
      { length: Math.max(Math.ceil((to - from) / step), 0) },
      (_, index) => from + index * step,
    );
    const points: OccupancyCurve = [...new Set([...values, to, current])]
      .sort((a, b) => a - b)
      .map((value) => [value, occupancyOn(gpu, { ...usage, [figure]: value }).percent]);
    return { curve: points, current };
  };
  return {
    threads: curve("threads", WARP_SIZE, largestBlock(bounds) || 1, WARP_SIZE),
    registers: curve("registers", REGISTER_STEP, MAX_REGISTERS_PER_THREAD, REGISTER_STEP),
    sharedBytes: curve("sharedBytes", 0, sharedThatFits(1, gpu), 512),
  };
}
