import { volume } from "../../../analysis/kernel/shape.js";
import { keywordOf } from "../../../syntax/directive.js";
import { MAX_THREADS_PER_BLOCK } from "../../../targets/gpus.js";
import { eachEffective } from "../../checks.js";
import { rewritten } from "../../fixes.js";
import { inModule, type Rule } from "../../rule.js";

export const threadsPerSm: Rule = {
  id: "arch/threads-per-sm",
  severity: "warning",
  summary: "A kernel's thread bound fits in an SM.",
  explanation:
    "ptxas ignores a `.maxntid` or `.reqntid` that does not, and `.minnctapersm` with it, when it sets the register budget.",
  invalid: inModule(".entry k() .maxntid 4096 {}"),
  valid: inModule(".entry k() .maxntid 1024 {}"),
  check: eachEffective(["MaxNTid", "ReqNTid"], (directive, _, { limits }) => {
    const threads = volume(directive.dims);
    if (!limits || threads <= limits.threads) return undefined;
    return {
      message: (archs) =>
        `\`${keywordOf(directive)}\` gives ${threads} threads; an SM on ${archs} holds ${limits.threads}, so ptxas ignores it. A block has at most ${MAX_THREADS_PER_BLOCK}.`,
      fixes: [rewritten(directive, { ...directive, dims: { x: MAX_THREADS_PER_BLOCK } })],
    };
  }),
};
