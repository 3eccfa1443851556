import { parametersOf, type Parameter } from "../../../syntax/ast.js";
import { quote } from "../../../text/phrase.js";
import { inModule, type Rule } from "../../rule.js";

export const paramName: Rule = {
  id: "param/name",
  severity: "error",
  summary: "Parameters and return values have distinct names.",
  explanation:
    "They share one scope, which may hide names of the module. `_` names none of them in a `.func`.",
  faulty: inModule(".entry k(.param .u32 n, .param .u32 n) {}"),
  mended: inModule(".entry k(.param .u32 m, .param .u32 n) {}"),
  *check({ functions }) {
    for (const { header, body } of functions) {
      const all = parametersOf(header);
      if (header.kind === "entry" && countUp(all)) continue;
      const seen = new Set<string>();
      for (const { name, span } of all) {
        if (name === "_" && header.kind === "func") {
          yield { span, message: "`_` is not a name in a `.func`. Give it one." };
        } else if (body && seen.has(name)) {
          yield { span, message: `${quote(name)} is already a name in this header. Rename one.` };
        }
        seen.add(name);
      }
    }
  },
};

/** Compilers' names run to kilobytes, so hashing them is slow; but their ends count up. */
function countUp(params: readonly Parameter[]): boolean {
  let last = 0;
  for (let at = 0; at < params.length; at++) {
    const { name } = params[at]!;
    const { length } = name;
    const end = (length * 128 + name.charCodeAt(length - 2)) * 128 + name.charCodeAt(length - 1);
    if (!(end > last)) return false;
    last = end;
  }
  return true;
}
