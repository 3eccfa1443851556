import { nameOf, otherSideOf } from "../../../analysis/link/link.js";
import { inModule, type Rule } from "../../rule.js";

const NOUNS = { entry: "a kernel", func: "a `.func`", variable: "a variable" } as const;
const CALLER = inModule(".extern .func f();\n.visible .entry k() { call f; }");

export const kindMismatch: Rule = {
  id: "link/kind-mismatch",
  severity: "error",
  summary: "A name is a kernel, a `.func` or a variable, and the same in every module.",
  explanation:
    'nvlink says "not declared `__global__` in all source files", or that the size or the memory space does not match. It also refuses a kernel whose name an earlier module has for something local, and the other way round.',
  invalid: [CALLER, inModule(".visible .entry f() { ret; }")],
  valid: [CALLER, inModule(".visible .func f() { ret; }")],
  *checkLink(link) {
    for (const pair of link.pairs) {
      const { here: at, there } = pair;
      if (at.kind === there.kind) continue;
      const { other, related } = otherSideOf(pair);
      const message = `${nameOf(link, at)} is ${NOUNS[at.kind]} here, but ${NOUNS[there.kind]} in ${other}. Make the two agree, or rename one.`;
      yield { at, message, related };
    }
    for (const [local, at] of link.shadowedLocals) {
      if (at.kind === "variable" || (at.kind === "entry") === (local.kind === "entry")) continue;
      const message = `${nameOf(link, at)} is ${NOUNS[at.kind]} here, but ${NOUNS[local.kind]} in an earlier module. nvlink refuses that, though the other is not exported. Rename one.`;
      yield { at, message, related: [local, "defined here"] };
    }
  },
};
