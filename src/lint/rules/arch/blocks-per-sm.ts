import { threadBound } from "../../../analysis/kernel/launch-bounds.js";
import { blocksThatFit } from "../../../analysis/kernel/register-budget.js";
import { keywordOf } from "../../../syntax/directive.js";
import { eachEffective } from "../../checks.js";
import { rewritten } from "../../fixes.js";
import { inModule, type Rule } from "../../rule.js";

export const blocksPerSm: Rule = {
  id: "arch/blocks-per-sm",
  severity: "warning",
  summary: "The blocks that `.minnctapersm` asks for fit in an SM.",
  explanation:
    "An SM holds only so many blocks and so many threads, counted in whole warps. ptxas ignores a `.minnctapersm` above either.",
  invalid: inModule(".entry k() .maxntid 1024 .minnctapersm 3 {}"),
  valid: inModule(".entry k() .maxntid 1024 .minnctapersm 2 {}"),
  check: eachEffective(["MinNCtaPerSm", "MaxNCtaPerSm"], (directive, bounds, { limits }) => {
    const threads = threadBound(bounds);
    const fit = limits && threads && blocksThatFit(threads, limits);
    if (!fit || directive.value !== bounds.minnctapersm || directive.value <= fit) return undefined;
    return {
      message: (archs) =>
        `\`${keywordOf(directive)}\` asks for ${directive.value} blocks of ${threads} threads; an SM on ${archs} holds ${fit}, so ptxas ignores it. Lower it to ${fit}.`,
      fixes: [rewritten(directive, { ...directive, value: fit })],
    };
  }),
};
