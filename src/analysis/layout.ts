import { TYPE_BYTES } from "../../grammar/keywords.js";
import type { Parameter } from "../syntax/ast.js";
import { PARAM_BYTES } from "../targets/feature-gates.js";
import { GpuArch } from "../targets/gpu-arch.js";
import { roundUp } from "./shape.js";

/**
 * Where a kernel's parameters begin in its constant bank. ptxas aligns the address in the bank, not
 * the offset, so a parameter aligned above 16 moves with this. Source: cubins made by ptxas.
 */
const BANK_OFFSETS = { volta: 352, hopper: 528, others: 0 } as const;

/** One architecture for each of those. */
export const ARCHS_BY_LAYOUT = [new GpuArch(89), new GpuArch(90), new GpuArch(121)];

/** What the layout needs to know of a parameter. */
export interface Extent {
  readonly size: number;
  readonly align: number | null;
}

function bankOffset({ base }: GpuArch, params: readonly Extent[]): number {
  if (base === 90) return BANK_OFFSETS.hopper;
  return base >= 70 && base < 90 && offsetsFrom(0, params).at(-1)! <= PARAM_BYTES.small
    ? BANK_OFFSETS.volta
    : BANK_OFFSETS.others;
}

export function elementBytes({ type, vector }: Parameter): number {
  return TYPE_BYTES[type] * (vector ?? 1);
}

export function sizeOf(param: Parameter): number {
  return elementBytes(param) * (param.length ?? 1);
}

/** An opaque parameter takes no room, but its alignment still moves those after it. */
const OPAQUE_ALIGN = 4;

export function alignOf(param: Parameter): number {
  return Math.max(elementBytes(param) || OPAQUE_ALIGN, param.align ?? 1);
}

export function extentOf(param: Parameter): Extent {
  return { size: sizeOf(param), align: alignOf(param) };
}

/** The offset of each parameter, and then the end of the last one that takes room. */
function offsetsFrom(bank: number, params: readonly Extent[]): number[] {
  let end = 0;
  let total = 0;
  const offsets = params.map(({ size, align }) => {
    const offset = roundUp(bank + end, align ?? 1) - bank;
    end = offset + size;
    if (size > 0) total = end;
    return offset;
  });
  offsets.push(total);
  return offsets;
}

/** The size that ptxas compares with its limits, whatever the architecture. */
export function plainBytes(params: readonly Parameter[]): number {
  let end = 0;
  let total = 0;
  for (const param of params) {
    const size = sizeOf(param);
    end = roundUp(end, alignOf(param)) + size;
    if (size > 0) total = end;
  }
  return total;
}

/**
 * The offset of each parameter, and then the total. With no architecture, those that depend on one
 * are null.
 */
export function offsetsOf(params: readonly Extent[], arch: GpuArch | undefined): (number | null)[] {
  if (arch) return offsetsFrom(bankOffset(arch, params), params);
  const [first = [], ...others] = Object.values(BANK_OFFSETS).map((bank) =>
    offsetsFrom(bank, params),
  );
  return first.map((offset, index) =>
    others.every((other) => other[index] === offset) ? offset : null,
  );
}
