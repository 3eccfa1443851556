import type { LaunchBounds } from "../../model/kernel.js";
import { shapeOf } from "../kernel/shape.js";

/** The flags of ptxas that change a kernel's bounds. A fatbin keeps them for the JIT compiler. */
export interface PtxasOptions {
  readonly maxrregcount: number | undefined;
  readonly maxntid: LaunchBounds["maxntid"];
  readonly minnctapersm: number | null;
  /** Whether the flags win over the directives. */
  readonly override: boolean;
}

const FLAG = /(?:^|\s)--?(\w+)[=\s]+(\d[\d,]*)/g;

export function parsePtxasOptions(flags: string): PtxasOptions {
  // Of a repeated flag, the last counts.
  const values = new Map([...flags.matchAll(FLAG)].map(([, flag, list]) => [flag, list!]));
  const valuesOf = (flag: string): number[] => values.get(flag)?.split(",").map(Number) ?? [];
  const [x, y = 1, z = 1] = valuesOf("maxntid");
  return {
    maxrregcount: valuesOf("maxrregcount")[0],
    maxntid: x ? shapeOf({ x, y, z }) : null,
    minnctapersm: valuesOf("minnctapersm")[0] ?? null,
    override: /(?:^|\s)--?override-directive-values\b/.test(flags),
  };
}

/** The bounds that ptxas compiles with. `-maxrregcount` stays apart unless it overrides. */
export function withOptions(bounds: LaunchBounds, options: PtxasOptions): LaunchBounds {
  const pick = <T>(own: T | null, flag: T | null): T | null =>
    options.override ? (flag ?? own) : (own ?? flag);
  return {
    ...bounds,
    maxntid: bounds.reqntid ? bounds.maxntid : pick(bounds.maxntid, options.maxntid),
    minnctapersm: pick(bounds.minnctapersm, options.minnctapersm),
    maxnreg: (options.override ? options.maxrregcount : undefined) ?? bounds.maxnreg,
  };
}
