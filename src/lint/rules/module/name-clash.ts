import { Scope, isPredefined } from "../../../analysis/module/scope.js";
import { nameSpan } from "../../../syntax/header-text.js";
import { quote } from "../../../text/phrase.js";
import { inModule, type Rule } from "../../rule.js";

export const nameClash: Rule = {
  id: "module/name-clash",
  severity: "error",
  summary: "Functions, variables and special registers do not share a name.",
  explanation:
    "Functions, module variables and predefined names such as `%tid` are all in one scope. Parameters have their own.",
  invalid: inModule(".global .u32 k;\n.entry k() {}"),
  valid: inModule(".global .u32 count;\n.entry k() {}"),
  *check({ module, functions }) {
    const variables = new Scope();
    for (const variable of module.variables) {
      const { name, span } = variable;
      variables.declare(name, { kind: "Variable", variable });
      if (isPredefined(name) && variable.linkage !== "extern") {
        yield { span, message: `${quote(name)} is predefined. Rename the variable.` };
      }
    }
    for (const { header } of functions) {
      const owner = isPredefined(header.name)
        ? "predefined"
        : variables.find(header.name) && "also a variable's name";
      if (owner) {
        yield {
          span: nameSpan(module, header),
          message: `${quote(header.name)} is ${owner}. Rename the function.`,
        };
      }
    }
  },
};
