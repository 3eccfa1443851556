import { keywordOf, SUFFIX_KINDS } from "../../../syntax/directive.js";
import { DIRECTIVE_GATES } from "../../../targets/feature-gates.js";
import { eachDirective } from "../../checks.js";
import { withoutDirective } from "../../fixes.js";
import { inModule, type Rule } from "../../rule.js";

export const misplacedDirective: Rule = {
  id: "header/misplaced-directive",
  severity: "error",
  summary: "Each directive is on a kind of function that allows it.",
  explanation:
    "Launch bounds and pragmas are for kernel definitions; `.noreturn` and the ABI directives are for a `.func`. `.local_maxnreg` and `.language` go on a definition of either kind.",
  invalid: inModule(".func f() .maxntid 256 {}"),
  valid: inModule(".entry f() .maxntid 256 {}"),
  check: eachDirective(SUFFIX_KINDS, ({ directive, header, defined }, context) => {
    const places = DIRECTIVE_GATES[directive.kind].on;
    if (places.includes(defined ? header.kind : `${header.kind} prototype`)) return undefined;
    if (places.includes(header.kind)) {
      return {
        message: `\`${keywordOf(directive)}\` is not allowed on a prototype. Put it on the definition.`,
        fixes: [withoutDirective(context, directive)],
      };
    }
    const [here, there] =
      header.kind === "entry" ? ["a kernel", "a `.func`"] : ["a `.func`", "a kernel"];
    return {
      message: `\`${keywordOf(directive)}\` is for ${there}, and this is ${here}. Remove it.`,
      fixes: [withoutDirective(context, directive)],
    };
  }),
};
