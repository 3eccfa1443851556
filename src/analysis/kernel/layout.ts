import { TYPE_BYTES } from "../../../grammar/keywords.js";
import type { Parameter } from "../../syntax/ast.js";
import { BANK_OFFSETS, bankOffset } from "../../targets/allocation.js";
import { GpuArch } from "../../targets/gpu-arch.js";
import { roundUp } from "./shape.js";

/** What the layout needs to know of a parameter. */
export interface Extent {
  readonly size: number;
  readonly align: number | null;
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
  return offsetsFrom(0, params.map(extentOf)).at(-1)!;
}

/**
 * The offset of each parameter, and then the total. With no architecture, those that depend on one
 * are null.
 */
export function offsetsOf(params: readonly Extent[], arch: GpuArch | undefined): (number | null)[] {
  if (arch) return offsetsFrom(bankOffset(arch.base, offsetsFrom(0, params).at(-1)!), params);
  const [first = [], ...others] = Object.values(BANK_OFFSETS).map((bank) =>
    offsetsFrom(bank, params),
  );
  return first.map((offset, index) =>
    others.every((other) => other[index] === offset) ? offset : null,
  );
}
