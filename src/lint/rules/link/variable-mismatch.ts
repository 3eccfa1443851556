import { nameOf, otherSideOf, type LinkedSymbol } from "../../../analysis/link/link.js";
import { inModule, type Rule } from "../../rule.js";

const USER = inModule(".extern .global .b32 table[4];");

export const variableMismatch: Rule = {
  id: "link/variable-mismatch",
  severity: "error",
  summary: "A variable has the same size, state space and `.managed` attribute in every module.",
  explanation:
    "Its type may differ. An `.extern` array with no length, `a[]`, matches any size, and of two `.common` variables the larger is kept.",
  invalid: [USER, inModule(".visible .global .b32 table[8];")],
  valid: [USER, inModule(".visible .global .b32 table[4];")],
  *checkLink(link) {
    for (const pair of link.pairs) {
      const difference = differenceOf(pair.here, pair.there);
      if (!difference) continue;
      const { other, related } = otherSideOf(pair);
      const message = `${nameOf(link, pair.here)} ${difference} in ${other}. Make the two agree.`;
      yield { at: pair.here, message, related };
    }
  },
};

function differenceOf(here: LinkedSymbol, there: LinkedSymbol): string | undefined {
  if (here.kind !== "variable" || there.kind !== "variable") return undefined;
  if (here.space !== there.space) {
    return `is in \`.${here.space}\` here, but in \`.${there.space}\``;
  }
  if (here.managed !== there.managed) {
    return here.managed ? "is `.managed` here, but not" : "is not `.managed` here, but is";
  }
  const anySize =
    here.size === null ||
    there.size === null ||
    (here.linkage === "common" && there.linkage === "common");
  return anySize || here.size === there.size
    ? undefined
    : `has ${here.size} bytes here, but ${there.size}`;
}
