import { PARAM_BYTES } from "./feature-gates.js";
import { GpuArch } from "./gpu-arch.js";
import type { SmLimits } from "./gpus.js";

// How an SM gives out registers and shared memory, and where a kernel's parameters go.

/** An SM's registers are in four banks, and each warp lives in one. */
export const REGISTER_BANKS = 4;

/** A thread's registers are given out this many at a time. */
export const REGISTER_STEP = 8;

/** ptxas raises a lower `.maxnreg` to this. */
export function registerFloor(sm: number): number {
  return sm >= 70 ? 24 : 16;
}

/** GP100 has two banks, though a block must also fit the four of the other Pascal chips. */
export function registerBanks(sm: number): number {
  return sm === 60 ? 2 : REGISTER_BANKS;
}

/** From 8.0, the system takes 1 KiB for each block. */
export function sharedAllocation(sm: number): { reserved: number; step: number } {
  return sm >= 80 ? { reserved: 1024, step: 128 } : { reserved: 0, step: 256 };
}

/**
 * Where a kernel's parameters begin in its constant bank. ptxas aligns the address in the bank, not
 * the offset, so a parameter aligned above 16 moves with this. Source: cubins made by ptxas.
 */
export const BANK_OFFSETS = { volta: 352, hopper: 528, others: 0 } as const;

/** One architecture for each of those. */
export const ARCHS_BY_LAYOUT = [new GpuArch(89), new GpuArch(90), new GpuArch(121)];

export function bankOffset(sm: number, paramBytes: number): number {
  if (sm === 90) return BANK_OFFSETS.hopper;
  const isVolta = sm >= 70 && sm < 90 && paramBytes <= PARAM_BYTES.small;
  return isVolta ? BANK_OFFSETS.volta : BANK_OFFSETS.others;
}

/** The barriers of an SM. Before 9.0 they set no limit. Source: `cuda_occupancy.h`. */
export function barriersPerSm(sm: number, { blocks }: SmLimits): number {
  if (sm < 90) return Infinity;
  return sm === 101 || sm >= 110 ? blocks : 2 * blocks;
}

/** The `.const` data of a module, or of a link. Source: PTX ISA, "Constant State Space". */
export const CONST_BYTES = 65_536;
