import { FUNC_ORDER, keywordOf, type FunctionHeaderDirective } from "../../../syntax/directive.js";
import { printDirective } from "../../../syntax/print.js";
import type { Fix } from "../../../text/diagnostic.js";
import { withoutDirective } from "../../fixes.js";
import { inModule, type Rule, type Context } from "../../rule.js";

export const directiveOrder: Rule = {
  id: "header/directive-order",
  severity: "error",
  summary: "A `.func` has each directive once, in a fixed order.",
  explanation:
    "The order is `.noreturn`, the two ABI directives in any order, `.local_maxnreg`, `.language`. A kernel's directives may come in any order.",
  invalid: inModule(".func f() .abi_preserve 8 .noreturn {}"),
  valid: inModule(".func f() .noreturn .abi_preserve 8 {}"),
  *check(context) {
    for (const header of context.headers) {
      if (header.kind !== "func") continue;
      const seen: FunctionHeaderDirective[] = [];
      for (const directive of header.directives) {
        const { kind, span } = directive;
        const rank = FUNC_ORDER[kind];
        if (!rank) continue;
        const keyword = keywordOf(directive);
        if (seen.some((other) => other.kind === kind)) {
          yield {
            span,
            message: `a \`.func\` may have \`${keyword}\` only once. Remove one.`,
            fixes: [withoutDirective(context, directive)],
          };
          continue;
        }
        const later = seen.find((other) => FUNC_ORDER[other.kind]! > rank);
        if (later) {
          yield {
            span,
            message: `on a \`.func\`, \`${keyword}\` must come before \`${keywordOf(later)}\`. Move it there.`,
            fixes: [movedBefore(context, directive, later)],
          };
        }
        seen.push(directive);
      }
    }
  },
};

function movedBefore(
  context: Context,
  directive: FunctionHeaderDirective,
  other: FunctionHeaderDirective,
): Fix {
  const { start } = other.span!;
  const insertion = { span: { start, end: start }, text: `${printDirective(directive)} ` };
  return {
    title: `Move \`${keywordOf(directive)}\` before \`${keywordOf(other)}\``,
    safe: true,
    edits: [insertion, ...withoutDirective(context, directive).edits],
  };
}
