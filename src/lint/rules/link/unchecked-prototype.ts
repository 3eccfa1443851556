import { otherSideOf, prototypeDifference } from "../../../analysis/link/link.js";
import { inModule, type Rule } from "../../rule.js";

const KERNEL = inModule(".weak .entry k(.param .u32 a) { ret; }");

export const uncheckedPrototype: Rule = {
  id: "link/unchecked-prototype",
  severity: "warning",
  summary: "Prototypes agree also where nvlink does not compare them.",
  explanation:
    "nvlink skips the parameters of most kernels, of a function in a module that takes its address, and of an `.alias` with a local prototype. The modules link, but a call or a launch passes wrong values.",
  invalid: [KERNEL, inModule(".weak .entry k(.param .f32 a) { ret; }")],
  valid: [KERNEL, KERNEL],
  *checkLink(link) {
    for (const pair of link.pairs) {
      const difference = !pair.compared && prototypeDifference(link, pair);
      if (!difference) continue;
      const message = `${difference} nvlink accepts this, but the code may read wrong values. Make the two agree.`;
      yield { at: pair.here, message, related: otherSideOf(pair).related };
    }
  },
};
