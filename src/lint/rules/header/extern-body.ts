import { eachDirective } from "../../checks.js";
import { rewritten } from "../../fixes.js";
import { inModule, type Rule } from "../../rule.js";

export const externBody: Rule = {
  id: "header/extern-body",
  severity: "error",
  summary: "An `.extern` function has no body.",
  explanation:
    "`.extern` says that another module defines the function. To let other modules see this one, use `.visible`.",
  invalid: inModule(".extern .func f() {}"),
  valid: inModule(".visible .func f() {}"),
  check: eachDirective(
    ["Linkage"],
    ({ directive, defined }) =>
      defined &&
      directive.linkage === "extern" && {
        message: "an `.extern` function cannot have a body. Use `.visible`, or remove the body.",
        fixes: [rewritten(directive, { kind: "Visibility", visibility: "visible" })],
      },
  ),
};
