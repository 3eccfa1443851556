import { isPowerOfTwo, MAX_OPERAND } from "../../../syntax/integer.js";
import { quote } from "../../../text/phrase.js";
import { eachVariable } from "../../checks.js";
import { inModule, type Rule } from "../../rule.js";

export const variableSize: Rule = {
  id: "variable/size",
  severity: "error",
  summary: "An array has a length, and an alignment is a power of two.",
  explanation:
    "Only the first length may be left out, and only if the array is `.extern` or has an initialiser. `a[0]` is the same as `a[]`.",
  invalid: inModule(".global .b32 table[];"),
  valid: inModule(".global .b32 table[] = {1, 2};"),
  check: eachVariable(({ name, linkage, lengths = [], declaredAlign = 1, initializer }) => {
    if (declaredAlign > MAX_OPERAND || !isPowerOfTwo(declaredAlign)) {
      return `\`.align ${declaredAlign}\` is not a power of two of 32 bits. Use one such as 16.`;
    }
    if (name.endsWith(">") && (lengths.length > 0 || initializer)) {
      return `${quote(name)} declares several variables, so it cannot have a length or an initialiser. Declare each by itself.`;
    }
    if (lengths.includes(0, 1)) {
      return `only the first length of ${quote(name)} may be 0 or left out. Give the others.`;
    }
    return (
      lengths[0] === 0 &&
      linkage !== "extern" &&
      !initializer &&
      `${quote(name)} has no length. Give it one, or declare it \`.extern\`.`
    );
  }),
};
