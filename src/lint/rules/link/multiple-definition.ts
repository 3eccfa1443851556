import { nameOf } from "../../../analysis/link/link.js";
import { inModule, type Rule } from "../../rule.js";

const VISIBLE = inModule(".visible .func f() { ret; }");

export const multipleDefinition: Rule = {
  id: "link/multiple-definition",
  severity: "error",
  summary: "A name has at most one `.visible` definition.",
  explanation:
    "Any number of `.weak` definitions may come with it, and `.common` ones too, unless they follow a variable with no initialiser. The usual cause is a `__device__` function in a header file that is neither `inline` nor `static`.",
  invalid: [VISIBLE, VISIBLE],
  valid: [VISIBLE, inModule(".weak .func f() { ret; }")],
  *checkLink(link) {
    for (const { extra: at, kept } of link.redefinitions) {
      // `link/kind-mismatch` says more about these.
      if (at.kind !== kept.kind) continue;
      const advice =
        at.linkage === "common"
          ? "nvlink before 13.3 refuses a `.common` variable after a `.visible` one with no initialiser. Make this one `.extern`."
          : "Keep one, or make them `.weak` (`inline`) or local (`static`).";
      yield {
        at,
        message: `multiple definition of ${nameOf(link, at)}. ${advice}`,
        related: [kept, "first defined here"],
      };
    }
  },
};
