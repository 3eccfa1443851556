import type { LaunchBounds, Shape } from "../../model/kernel.js";
import type { FunctionHeader } from "../../syntax/ast.js";
import { findDirective } from "../../syntax/directive.js";
import { MAX_THREADS_PER_BLOCK } from "../../targets/gpus.js";
import { shapeOf, volume } from "./shape.js";

/** The bounds that a header states. Of a repeated directive, the last counts. */
export function launchBoundsOf(header: FunctionHeader): LaunchBounds {
  const shape = (kind: "MaxNTid" | "ReqNTid" | "ReqNctaPerCluster"): Shape | null => {
    const directive = findDirective(header, kind);
    return directive ? shapeOf(directive.dims) : null;
  };
  return {
    maxntid: shape("MaxNTid"),
    reqntid: shape("ReqNTid"),
    reqnctapercluster: shape("ReqNctaPerCluster"),
    minnctapersm: findDirective(header, "MinNCtaPerSm")?.value ?? null,
    maxnreg: findDirective(header, "MaxNReg")?.value ?? null,
    maxclusterrank: findDirective(header, "MaxClusterRank")?.value ?? null,
    explicitcluster: findDirective(header, "ExplicitCluster") !== undefined,
    blocksareclusters: findDirective(header, "BlocksAreClusters") !== undefined,
  };
}

/** As `launchBoundsOf`, but in PTX 1.x, `.maxnctapersm` is the old name of `.minnctapersm`. */
export function boundsInIsa(header: FunctionHeader, isa: string | undefined): LaunchBounds {
  const bounds = launchBoundsOf(header);
  const old = isa?.startsWith("1.") && findDirective(header, "MaxNCtaPerSm");
  return old ? { ...bounds, minnctapersm: old.value } : bounds;
}

/** The threads in a block, at most or exactly. */
export function threadBound({ maxntid, reqntid }: LaunchBounds): number | undefined {
  const shape = reqntid ?? maxntid;
  return shape ? volume(shape) : undefined;
}

/** The cluster that a kernel requires. ptxas records none when x is 0. */
export function requiredCluster({ reqnctapercluster }: LaunchBounds): Shape | undefined {
  return reqnctapercluster?.x ? reqnctapercluster : undefined;
}

/** The most threads in a block that both the kernel and any GPU allow. */
export function largestBlock(bounds: LaunchBounds): number {
  return Math.min(threadBound(bounds) ?? Infinity, MAX_THREADS_PER_BLOCK);
}
