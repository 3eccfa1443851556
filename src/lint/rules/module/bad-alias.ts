import { linkageOf, type Alias, type PtxFunction, type ModuleTree } from "../../../syntax/ast.js";
import { quote } from "../../../text/phrase.js";
import { signatureDifference } from "../../checks.js";
import { inModule, type Rule } from "../../rule.js";

export const badAlias: Rule = {
  id: "module/bad-alias",
  severity: "error",
  summary: "An `.alias` joins a `.func` prototype to a matching `.func` of this module.",
  explanation:
    "Both are declared before the `.alias`. The first has no body and no other alias. The second is neither `.extern` nor `.weak`. Their parameters, return values and `.noreturn` match.",
  invalid: inModule(".func f() {}\n.alias g, f;"),
  valid: inModule(".func f() {}\n.func g();\n.alias g, f;"),
  *check({ module, functions, complete }) {
    if (!complete) return;
    const declared = new Map<string, PtxFunction>();
    const aliased = new Set<string>();
    let next = 0;
    for (const alias of module.aliases) {
      for (let fn; (fn = functions[next]) && fn.header.span!.start < alias.span!.start; next++) {
        // The first declaration has the linkage, and any may have the body.
        declared.set(fn.header.name, { ...fn, ...declared.get(fn.header.name) });
      }
      const message = aliased.has(alias.name)
        ? `${quote(alias.name)} is already an alias. Remove one of the two.`
        : problemOf(alias, declared, module);
      if (message) yield { span: alias.span, message };
      aliased.add(alias.name);
    }
  },
};

function problemOf(
  { name, aliasee }: Alias,
  declared: ReadonlyMap<string, PtxFunction>,
  { functions, variables }: ModuleTree,
): string | undefined {
  const missing = [aliasee, name].find((word) => declared.get(word)?.header.kind !== "func");
  if (missing) {
    const named = functions.find(({ header }) => header.name === missing)?.header.kind;
    const role = missing === name ? "be" : "have";
    if (named === "entry") {
      return `${quote(missing)} is a kernel, and a kernel cannot ${role} an alias. Move its code into a \`.func\`, and call that from two kernels.`;
    }
    return variables.some((variable) => variable.name === missing)
      ? `${quote(missing)} is a variable, and only a \`.func\` can ${role} an alias. Remove the \`.alias\`.`
      : `no \`.func\` named ${quote(missing)} is declared before this \`.alias\`. Declare it first.`;
  }
  if (name === aliasee) {
    return `${quote(name)} cannot be an alias of itself. Name another function.`;
  }
  const [alias, original] = [declared.get(name)!, declared.get(aliasee)!];
  if (alias.body) {
    return `${quote(name)} has a body, so it cannot be an alias. Make it a prototype.`;
  }
  const linkage = linkageOf(original.header);
  if (linkage === ".extern" || linkage === ".weak") {
    return `${quote(aliasee)} is \`${linkage}\`, so it cannot have an alias. Define it here without that word.`;
  }
  const difference = signatureDifference(alias.header, original.header);
  return (
    difference &&
    `${quote(name)} and ${quote(aliasee)} differ in ${difference}. Make the two agree.`
  );
}
