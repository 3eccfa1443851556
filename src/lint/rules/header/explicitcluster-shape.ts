import { eachDirective } from "../../checks.js";
import { rewritten } from "../../fixes.js";
import { inModule, type Rule } from "../../rule.js";

export const explicitclusterShape: Rule = {
  id: "header/explicitcluster-shape",
  severity: "error",
  summary: "`.explicitcluster` has no operands.",
  explanation:
    "It says only that a launch must have a cluster. `.reqnctapercluster` gives the shape.",
  invalid: inModule(".entry k() .explicitcluster 2 {}"),
  valid: inModule(".entry k() .explicitcluster .reqnctapercluster 2 {}"),
  check: eachDirective(["ExplicitCluster"], ({ directive }) => {
    const { dims } = directive;
    const fix =
      dims &&
      rewritten(directive, { kind: "ExplicitCluster" }, { kind: "ReqNctaPerCluster", dims });
    return (
      fix && { message: `\`.explicitcluster\` cannot have a shape. ${fix.title}.`, fixes: [fix] }
    );
  }),
};
