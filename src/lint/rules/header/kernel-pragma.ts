import { pragmaScope } from "../../../targets/pragmas.js";
import { quote } from "../../../text/phrase.js";
import { usesOf } from "../../checks.js";
import { removed } from "../../fixes.js";
import { inModule, type Rule } from "../../rule.js";

export const kernelPragma: Rule = {
  id: "header/kernel-pragma",
  severity: "error",
  summary: 'A pragma in a kernel\'s header is `"nounroll"`.',
  explanation:
    "ptxas refuses the pragmas that it knows only inside a body, and warns about any string that it does not know.",
  invalid: inModule('.entry k() .pragma "enable_smem_spilling"; {}'),
  valid: inModule('.entry k() { .pragma "enable_smem_spilling"; }'),
  *check(context) {
    for (const {
      directive: { values, span },
      header,
    } of usesOf(context, "Pragma")) {
      for (const value of header.kind === "entry" ? values : []) {
        const fixes = [values.length === 1 && removed(context, span!, "the pragma")];
        const scope = pragmaScope(value, context.toolkit);
        if (scope === "body") {
          yield {
            span,
            fixes,
            message: `the pragma ${quote(value)} is allowed only in a body. Move it after the \`{\`.`,
          };
        }
        if (scope === "unknown") {
          yield {
            span,
            fixes,
            message: `ptxas ignores the pragma ${quote(value)}; a header allows only \`nounroll\`. Remove it.`,
            severity: "warning",
          };
        }
      }
    }
  },
};
