import { otherSideOf, prototypeDifference } from "../../../analysis/link/link.js";
import { inModule, type Rule } from "../../rule.js";

const CALLER = inModule(
  ".extern .func f(.param .b32 a);\n.visible .entry k() { .param .b32 a; call f, (a); }",
);

export const prototypeMismatch: Rule = {
  id: "link/prototype-mismatch",
  severity: "error",
  summary:
    "A function has the same parameters and return value in every module that uses or defines it.",
  explanation:
    "They must agree in number and in size. `.f32` and `.f64` do not match an integer or `.b32`. An array matches only an array with the same length and such elements, so `.b8[16]` is not `.b32[4]`. `.b32`, `.u32` and `.s32` match each other. A prototype that nothing uses is not compared.",
  invalid: [CALLER, inModule(".visible .func f(.param .f32 a) { ret; }")],
  valid: [CALLER, inModule(".visible .func f(.param .u32 a) { ret; }")],
  *checkLink(link) {
    for (const pair of link.pairs) {
      const difference = pair.compared && prototypeDifference(link, pair);
      if (!difference) continue;
      const { related } = otherSideOf(pair);
      yield { at: pair.here, message: `${difference} Make the two agree.`, related };
    }
  },
};
