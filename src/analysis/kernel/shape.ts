import type { Shape } from "../../model/kernel.js";
import type { Dim3 } from "../../syntax/directive.js";

export const AXES = ["x", "y", "z"] as const;

export function shapeOf({ x, y = 1, z = 1 }: Dim3): Shape {
  return { x, y, z };
}

export function mapShape(extentOf: (axis: keyof Shape) => number): Shape {
  return { x: extentOf("x"), y: extentOf("y"), z: extentOf("z") };
}

export function volume({ x, y = 1, z = 1 }: Dim3): number {
  return x * y * z;
}

export function sameShape(a: Shape, b: Shape): boolean {
  return AXES.every((axis) => a[axis] === b[axis]);
}

/** `16x16`, as a command line takes it: without the 1s at its end. */
export function showShape({ x, y, z }: Shape): string {
  return [x, y, z].join("x").replace(/(?:x1)+$/, "");
}

/** The shape, made small enough by shrinking its longest sides. */
export function shrinkTo(shape: Shape, maxVolume: number): Shape {
  let fitted = shape;
  while (volume(fitted) > Math.max(maxVolume, 1)) {
    const current = fitted;
    const longest = AXES.reduce((best, axis) => (current[axis] >= current[best] ? axis : best));
    const others = volume({ ...current, [longest]: 1 });
    fitted = {
      ...current,
      [longest]: Math.max(Math.floor(maxVolume / others), Math.floor(current[longest] / 2), 1),
    };
  }
  return fitted;
}

export function roundUp(value: number, multiple: number): number {
  return Math.ceil(value / multiple) * multiple;
}
