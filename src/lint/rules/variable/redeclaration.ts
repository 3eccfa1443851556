import { Scope } from "../../../analysis/module/scope.js";
import type { Variable } from "../../../syntax/ast.js";
import { quote } from "../../../text/phrase.js";
import { inModule, type Rule } from "../../rule.js";

export const variableRedeclaration: Rule = {
  id: "variable/redeclaration",
  severity: "error",
  summary: "A variable is defined once, and its `.extern` declarations agree with it.",
  explanation:
    "`v<2>` declares `v0` and `v1`. After an `.extern` declaration, a definition must be exported.",
  invalid: inModule(".global .b32 v;\n.global .b32 v;"),
  valid: inModule(".global .b32 v;\n.global .b32 w;"),
  *check({ module }) {
    const scope = new Scope();
    /** For `v<`, the variable with the lowest number so far, which any `v<N>` would have first. */
    const lowest = new Map<string, { number: number; variable: Variable }>();
    for (const variable of module.variables) {
      const [, stem, count] = /^(.*<)(\d+)>$/.exec(variable.name) ?? [];
      const numbered = lowest.get(stem ?? "");
      const found = scope.find(variable.name);
      const earlier =
        found?.kind === "Variable"
          ? found.variable
          : numbered && numbered.number < Number(count) && numbered.variable;
      const conflict = earlier && conflictWith(earlier, variable);
      if (conflict) {
        const related = [{ span: earlier.span!, message: "first declared here" }];
        yield { span: variable.span, message: `${quote(variable.name)} ${conflict}`, related };
      }
      // A definition says more than a later declaration, and so does a length.
      if (!earlier || variable.linkage !== "extern" || earlier.size === null) {
        scope.declare(variable.name, { kind: "Variable", variable });
      }
      const [, own, digits] = /^(.*\D)(\d+)$/.exec(variable.name) ?? [];
      if (own && Number(digits) < (lowest.get(`${own}<`)?.number ?? Infinity)) {
        lowest.set(`${own}<`, { number: Number(digits), variable });
      }
    }
  },
};

function conflictWith(earlier: Variable, later: Variable): string | false {
  if (earlier.name !== later.name || (earlier.linkage !== "extern" && later.linkage !== "extern")) {
    return "is already defined. Rename one of the two.";
  }
  if (!later.linkage) return "was declared `.extern`, so it must be exported. Add `.visible`.";
  const shapeOf = ({ type, vector, lengths }: Variable): string =>
    [type, vector, lengths?.with(0, 0)].join();
  const isSameSize = earlier.size === null || later.size === null || earlier.size === later.size;
  return (
    (shapeOf(earlier) !== shapeOf(later) || !isSameSize) &&
    "was declared with another type or length. Make the two agree."
  );
}
