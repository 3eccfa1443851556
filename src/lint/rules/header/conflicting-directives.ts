import { findDirective, keywordOf } from "../../../syntax/directive.js";
import { usesOf } from "../../checks.js";
import { withoutAny } from "../../fixes.js";
import { inModule, type Rule } from "../../rule.js";

const CONFLICTS = [
  ["ReqNTid", "MaxNTid"],
  ["ReqNctaPerCluster", "MaxClusterRank"],
] as const;

export const conflictingDirectives: Rule = {
  id: "header/conflicting-directives",
  severity: "error",
  summary: "A kernel states an exact shape or an upper bound, not both.",
  explanation:
    "`.reqntid` excludes `.maxntid`, and `.reqnctapercluster` excludes `.maxclusterrank`, even where the two agree.",
  invalid: inModule(".entry k() .maxntid 256 .reqntid 128 {}"),
  valid: inModule(".entry k() .reqntid 128 {}"),
  *check(context) {
    for (const [exactKind, boundKind] of CONFLICTS) {
      for (const { directive: exact, effective, header } of usesOf(context, exactKind)) {
        const bound = exact === effective && findDirective(header, boundKind);
        if (!bound) continue;
        const { span } = exact.span!.start > bound.span!.start ? exact : bound;
        const [a, b] = [keywordOf(exact), keywordOf(bound)];
        yield {
          span,
          message: `\`${b}\` and \`${a}\` cannot both be given. Keep \`${a}\` for an exact shape, or \`${b}\` for an upper bound.`,
          fixes: [bound, exact].map((directive) => withoutAny(context, header, directive)),
        };
      }
    }
  },
};
