import { removed } from "../../fixes.js";
import { inModule, type Rule } from "../../rule.js";

export const attribute: Rule = {
  id: "header/attribute",
  severity: "error",
  summary: "The only attribute in a header is `.unified`, on a `.func`.",
  explanation: "`.managed` is for variables. Kernels and parameters cannot have an attribute.",
  invalid: inModule(".func .attribute(.managed) f() {}"),
  valid: inModule(".func f() {}"),
  *check(context) {
    const { functions, parameters } = context;
    for (const {
      header: { kind, attribute },
    } of functions) {
      if (attribute && (kind === "entry" || attribute.kind === "managed")) {
        yield {
          span: attribute.span,
          message: `\`.${attribute.kind}\` is not allowed on \`.${kind}\`. Remove the attribute.`,
          fixes: [removed(context, attribute.span!, "the attribute")],
        };
      }
    }
    for (const {
      param: { attribute },
      defined,
    } of parameters) {
      if (defined && attribute) {
        yield {
          span: attribute.span,
          message: "a parameter cannot have an attribute. Remove it.",
          fixes: [removed(context, attribute.span!, "the attribute")],
        };
      }
    }
  },
};
