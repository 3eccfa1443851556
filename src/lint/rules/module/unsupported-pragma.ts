import { pragmaScope } from "../../../targets/pragmas.js";
import { quote } from "../../../text/phrase.js";
import { removed } from "../../fixes.js";
import { inModule, type Rule } from "../../rule.js";

export const unsupportedPragma: Rule = {
  id: "module/unsupported-pragma",
  severity: "error",
  summary: 'A pragma at module level is `"nounroll"`.',
  explanation:
    "ptxas refuses any other string there, though in a kernel's header it only warns about one that it does not know.",
  invalid: inModule('.pragma "unroll";'),
  valid: inModule('.pragma "nounroll";'),
  *check(context) {
    const { module, toolkit, ifUnknown } = context;
    for (const { values, span } of module.pragmas) {
      for (const value of values) {
        const fixes = [values.length === 1 && removed(context, span!, "the pragma")];
        const scope = pragmaScope(value, toolkit);
        if (scope === "body") {
          yield {
            span,
            fixes,
            message: `the pragma ${quote(value)} is allowed only in a body. Move it there.`,
          };
        }
        if (scope === "unknown") {
          yield {
            span,
            fixes,
            message: `the pragma ${quote(value)} is not supported; a module allows only \`nounroll\`. Remove it.`,
            severity: ifUnknown,
          };
        }
      }
    }
  },
};
