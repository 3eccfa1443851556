import { threadBound } from "../../../analysis/kernel/launch-bounds.js";
import { keywordOf } from "../../../syntax/directive.js";
import { eachEffective } from "../../checks.js";
import { withoutDirective } from "../../fixes.js";
import { inModule, type Rule } from "../../rule.js";

export const minnctapersmAlone: Rule = {
  id: "header/minnctapersm-alone",
  severity: "warning",
  summary: "`.minnctapersm` comes with `.maxntid` or `.reqntid`.",
  explanation:
    "ptxas computes a register budget from it and the block size. Without a block size, it is ignored.",
  invalid: inModule(".entry k() .minnctapersm 2 {}"),
  valid: inModule(".entry k() .maxntid 256 .minnctapersm 2 {}"),
  check: eachEffective(
    ["MinNCtaPerSm", "MaxNCtaPerSm"],
    (directive, bounds, context) =>
      directive.value === bounds.minnctapersm &&
      threadBound(bounds) === undefined && {
        message: `\`${keywordOf(directive)}\` is ignored without a thread bound. Add \`.maxntid\` or \`.reqntid\`.`,
        fixes: [withoutDirective(context, directive)],
      },
  ),
};
