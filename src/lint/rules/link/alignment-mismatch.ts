import { nameOf, otherSideOf, type LinkedSymbol } from "../../../analysis/link/link.js";
import { callDifference } from "../../../analysis/module/symbols.js";
import { inModule, type Rule } from "../../rule.js";

const CALLER = inModule(
  ".extern .func f(.param .align 8 .b8 a[16]);\n.visible .entry k() { .param .align 8 .b8 a[16]; call f, (a); }",
);

export const alignmentMismatch: Rule = {
  id: "link/alignment-mismatch",
  severity: "warning",
  summary:
    "A parameter has the same `.align` in every module, and a variable has the alignment that its users assume.",
  explanation:
    "nvlink accepts a difference. But alignment decides how a struct is passed, so the function may read wrong values. The usual cause is two compilers that disagree on a type.",
  invalid: [CALLER, inModule(".visible .func f(.param .align 16 .b8 a[16]) { ret; }")],
  valid: [CALLER, inModule(".visible .func f(.param .align 8 .b8 a[16]) { ret; }")],
  *checkLink(link) {
    for (const pair of link.pairs) {
      const { here: at, there } = pair;
      const difference = differenceOf(at, there);
      if (!difference) continue;
      const { other, related } = otherSideOf(pair);
      const message = `${nameOf(link, at)} differs from ${other} in alignment: here ${difference}. nvlink accepts this, but the code may read wrong values. Make the two agree.`;
      yield { at, message, related };
    }
  },
};

function differenceOf(here: LinkedSymbol, there: LinkedSymbol): string | undefined {
  if (here.kind === "variable") {
    const differs =
      there.kind === "variable" && there.linkage !== "extern" && here.align > there.align;
    return differs ? `it has \`.align ${here.align}\`, not ${there.align}` : undefined;
  }
  if (there.kind === "variable" || callDifference(here, there)) return undefined;
  return callDifference(here, there, (a, b) => a.align !== b.align);
}
