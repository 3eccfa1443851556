import { requiredCluster } from "../../../analysis/kernel/launch-bounds.js";
import { listed } from "../../../text/phrase.js";
import { eachEffective } from "../../checks.js";
import { withoutDirective } from "../../fixes.js";
import { inModule, type Rule } from "../../rule.js";

export const blocksareclustersShapes: Rule = {
  id: "header/blocksareclusters-shapes",
  severity: "error",
  summary: "`.blocksareclusters` comes with `.reqntid` and `.reqnctapercluster`.",
  explanation:
    "The launch's grid then counts clusters, so the header must fix the shape of both a block and a cluster.",
  invalid: inModule(".entry k() .blocksareclusters .reqntid 128 {}"),
  valid: inModule(".entry k() .blocksareclusters .reqntid 128 .reqnctapercluster 2 {}"),
  check: eachEffective(["BlocksAreClusters"], (directive, bounds, context) => {
    const missing = [
      ...(bounds.reqntid ? [] : ["`.reqntid`"]),
      ...(requiredCluster(bounds) ? [] : ["a `.reqnctapercluster` above 0"]),
    ];
    return (
      missing.length > 0 && {
        message: `\`.blocksareclusters\` needs ${listed(missing)}. Add what is missing, or remove it.`,
        fixes: [withoutDirective(context, directive)],
      }
    );
  }),
};
