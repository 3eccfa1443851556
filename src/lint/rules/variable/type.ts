import { INSTRUCTION_TYPE_BYTES, TYPE_BYTES } from "../../../../grammar/keywords.js";
import { isOpaque } from "../../../analysis/module/requirements.js";
import { eachVariable } from "../../checks.js";
import { inModule, type Rule } from "../../rule.js";
import { samplerProblem } from "../param/type.js";
import { vectorProblem } from "../param/vector.js";

export const variableType: Rule = {
  id: "variable/type",
  severity: "error",
  summary: "A variable's type is one that its state space can hold.",
  explanation:
    "A predicate is only in a register, and a vector has at most 128 bits. Packed types such as `.e4m3x2` are for instructions; declare their bits.",
  invalid: inModule(".global .pred done;"),
  valid: inModule(".global .u8 done;"),
  check: eachVariable(({ type, vector, space, linkage, lengths }, { module }) => {
    const asVector = vectorProblem(type, vector, lengths !== undefined);
    if (asVector) return asVector;
    if (type === "pred") {
      return space !== "reg" && "a predicate can only be in a register. Declare a `.u8`.";
    }
    // ptxas does not check the elements of an array, but it crashes on these where it writes them.
    if (type in INSTRUCTION_TYPE_BYTES && (!lengths || space !== "shared")) {
      return `\`.${type}\` is a type for instructions only. Declare it \`.b${8 * TYPE_BYTES[type]}\`.`;
    }
    if (space === "reg" && (lengths ?? isOpaque(type))) {
      return "a register cannot hold an array or an opaque type. Use `.global`.";
    }
    if (lengths) return undefined;
    if (linkage === "common" && isOpaque(type)) {
      return `a \`.${type}\` cannot be \`.common\`. Use \`.visible\`.`;
    }
    return samplerProblem(type, module);
  }),
};
