import { shapeOf, mapShape } from "../../../analysis/kernel/shape.js";
import { keywordOf, operandsOf } from "../../../syntax/directive.js";
import { eachDirective } from "../../checks.js";
import { rewritten, withoutDirective } from "../../fixes.js";
import { inModule, type Rule } from "../../rule.js";

export const zeroBound: Rule = {
  id: "header/zero-bound",
  severity: "error",
  summary: "Thread, block and register bounds are at least 1.",
  explanation:
    "A 0 does not mean that there is no bound. Leave the directive out for that, and write 1 for an unused dimension.",
  invalid: inModule(".entry k() .maxntid 256, 0, 0 {}"),
  valid: inModule(".entry k() .maxntid 256, 1, 1 {}"),
  check: eachDirective(
    ["MaxNTid", "ReqNTid", "MinNCtaPerSm", "MaxNCtaPerSm", "MaxNReg", "LocalMaxNReg"],
    ({ directive }, context) => {
      if (!operandsOf(directive).includes(0)) return undefined;
      // A 0 after the first dimension is most often meant as "not used".
      const dims = "dims" in directive && directive.dims.x > 0 && shapeOf(directive.dims);
      return {
        message: `\`${keywordOf(directive)}\` must be at least 1, not 0. Raise it, or remove the directive.`,
        fixes: [
          dims && rewritten(directive, { ...directive, dims: mapShape((axis) => dims[axis] || 1) }),
          withoutDirective(context, directive),
        ],
      };
    },
  ),
};
