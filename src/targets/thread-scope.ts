import { requireArgument } from "../text/argument.js";
import { UsageError } from "../text/usage-error.js";

export type Axis = "x" | "y" | "z";

/** A thread's place at each level of a scope. In a tile, only the second, its lane, varies. */
export type ThreadIds = readonly [number, number, number, number, number, number];

const TILE_SIZES = [1, 2, 4, 8, 16, 32];

/** A thread within a tile of a warp, as made by `tiled_partition<N>`. A tile has only an x axis. */
export class Warp2ThreadScope {
  readonly checkedSize: number;

  /** Throws a UsageError unless the size divides a warp. */
  constructor(size: number) {
    requireArgument(typeof size === "number", "size", "a number", size);
    if (!TILE_SIZES.includes(size)) {
      throw new UsageError(`a tile of a warp has 1, 2, 4, 8, 16 or 32 threads, not ${size}`);
    }
    this.checkedSize = size;
  }

  /** For a thread's rank in its block. */
  threadIds(rank: number): ThreadIds {
    requireArgument(typeof rank === "number", "rank", "a number", rank);
    if (!Number.isInteger(rank) || rank < 0) {
      throw new UsageError(`a thread's rank is a whole number of at least 0, not ${rank}`);
    }
    return [0, rank % this.checkedSize, 0, 0, 0, 0];
  }

  globalDim(axis: Axis): number {
    return isX(axis) ? this.checkedSize : 1;
  }

  globalId(axis: Axis, ids: ThreadIds): number {
    requireArgument(Array.isArray(ids), "ids", "the result of `threadIds`", ids);
    return isX(axis) ? ids[1] : 0;
  }

  globalDimX(): number {
    return this.globalDim("x");
  }

  globalDimY(): number {
    return this.globalDim("y");
  }

  globalDimZ(): number {
    return this.globalDim("z");
  }

  globalIdX(ids: ThreadIds): number {
    return this.globalId("x", ids);
  }

  globalIdY(ids: ThreadIds): number {
    return this.globalId("y", ids);
  }

  globalIdZ(ids: ThreadIds): number {
    return this.globalId("z", ids);
  }
}

function isX(axis: Axis): boolean {
  requireArgument(["x", "y", "z"].includes(axis), "axis", '"x", "y" or "z"', axis);
  return axis === "x";
}
