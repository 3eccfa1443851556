import { threadBound } from "../../../analysis/kernel/launch-bounds.js";
import { roundUp } from "../../../analysis/kernel/shape.js";
import { WARP_SIZE, MAX_THREADS_PER_BLOCK } from "../../../targets/gpus.js";
import { inModule, type Rule } from "../../rule.js";

export const wholeWarps: Rule = {
  id: "policy/whole-warps",
  severity: "off",
  summary: "A thread bound is a whole number of warps.",
  explanation: "A block takes whole warps, so the lanes past its last thread do nothing.",
  invalid: inModule(".entry k() .reqntid 100 {}"),
  valid: inModule(".entry k() .reqntid 128 {}"),
  checkKernel({ bounds }) {
    const threads = threadBound(bounds) ?? 0;
    const [kind, x] = [
      bounds.reqntid ? "ReqNTid" : "MaxNTid",
      roundUp(threads, WARP_SIZE),
    ] as const;
    return (
      threads % WARP_SIZE > 0 && {
        directive: kind,
        message: `${threads} threads do not fill their last warp. Use a multiple of ${WARP_SIZE}, such as ${x}.`,
        instead: x <= MAX_THREADS_PER_BLOCK ? { kind, dims: { x } } : undefined,
      }
    );
  },
};
