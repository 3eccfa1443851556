import { SUFFIX_KINDS } from "../../../syntax/directive.js";
import { printDirective } from "../../../syntax/print.js";
import { eachDirective } from "../../checks.js";
import { safely, withoutDirective } from "../../fixes.js";
import { inModule, type Rule } from "../../rule.js";

export const repeatedDirective: Rule = {
  id: "header/repeated-directive",
  severity: "warning",
  summary: "A kernel states each bound once.",
  explanation:
    "ptxas silently uses the last copy, or the first of `.local_maxnreg`. `lint --fix` removes the others.",
  invalid: inModule(".entry k() .maxnreg 32 .maxnreg 64 {}"),
  valid: inModule(".entry k() .maxnreg 64 {}"),
  check: eachDirective(SUFFIX_KINDS, ({ directive, effective, bounds }, context) => {
    // Repeating a word with no bound in it loses nothing.
    if (directive === effective || !bounds || !("value" in directive || "dims" in directive)) {
      return undefined;
    }
    const message = `\`${printDirective(directive)}\` has no effect, because ptxas uses the other \`${printDirective(effective)}\`. Remove it.`;
    return { message, fixes: [safely(withoutDirective(context, directive))] };
  }),
};
