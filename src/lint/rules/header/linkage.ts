import { linkageOf } from "../../../syntax/ast.js";
import { keywordOf } from "../../../syntax/directive.js";
import { eachDirective } from "../../checks.js";
import { withoutDirective, rewritten } from "../../fixes.js";
import { inModule, type Rule } from "../../rule.js";

export const linkage: Rule = {
  id: "header/linkage",
  severity: "error",
  summary: "A function has at most one of `.visible`, `.extern` and `.weak`.",
  explanation:
    "They do not combine. `.hidden` is for kernel parameters, and ptxas does not allow it on a function.",
  invalid: inModule(".visible .weak .func f() {}"),
  valid: inModule(".weak .func f() {}"),
  check: eachDirective(["Visibility", "Linkage"], ({ directive, header }, context) => {
    const keyword = keywordOf(directive);
    if (keyword === ".hidden") {
      return {
        message:
          "ptxas does not allow `.hidden` on a function. Remove it: a function with no linkage is hidden.",
        fixes: [withoutDirective(context, directive)],
      };
    }
    if (keyword === ".weak .extern") {
      return {
        message: "ptxas does not allow `.weak` with `.extern`. Keep one of the two.",
        fixes: [
          rewritten(directive, { kind: "Linkage", linkage: "weak" }),
          rewritten(directive, { kind: "Linkage", linkage: "extern" }),
        ],
      };
    }
    return (
      directive !== header.directives[0] && {
        fixes: [withoutDirective(context, directive)],
        message: `\`${keyword}\` follows \`${linkageOf(header)}\`, and a function may have only one linkage. Keep one.`,
      }
    );
  }),
};
