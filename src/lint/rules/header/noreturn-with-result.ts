import { eachDirective } from "../../checks.js";
import { withoutDirective } from "../../fixes.js";
import { inModule, type Rule } from "../../rule.js";

export const noreturnWithResult: Rule = {
  id: "header/noreturn-with-result",
  severity: "error",
  summary: "A `.noreturn` function has no return value.",
  explanation: "A function that never returns has nothing to return.",
  invalid: inModule(".func (.param .b32 r) f() .noreturn {}"),
  valid: inModule(".func f() .noreturn {}"),
  check: eachDirective(
    ["NoReturn"],
    ({ directive, header }, context) =>
      header.returns && {
        message: "a `.noreturn` function cannot have a return value. Remove one or the other.",
        fixes: [withoutDirective(context, directive)],
      },
  ),
};
