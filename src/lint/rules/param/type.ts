import { INSTRUCTION_TYPE_BYTES, TYPE_BYTES } from "../../../../grammar/keywords.js";
import { elementBytes } from "../../../analysis/kernel/layout.js";
import { isOpaque } from "../../../analysis/module/requirements.js";
import type { FunctionHeader, Parameter, ParameterType, ModuleTree } from "../../../syntax/ast.js";
import { eachParameter } from "../../checks.js";
import { redeclared } from "../../fixes.js";
import { inModule, type Rule } from "../../rule.js";

export const paramType: Rule = {
  id: "param/type",
  severity: "error",
  summary: "A parameter's type is one that its state space can hold.",
  explanation:
    "`.param` holds no predicate, and holds vectors and `.f16x2` only in arrays. `.reg` holds no array or opaque type. Packed types such as `.e4m3x2` are for instructions; declare their bits. ptxas checks this in definitions only.",
  invalid: inModule(".entry k(.param .v2 .f32 p) {}"),
  valid: inModule(".entry k(.param .align 8 .b8 p[8]) {}"),
  check: eachParameter(({ param, header, defined }, { module }) => {
    if (!defined) return undefined;
    const { type, space, vector, length } = param;
    if (type in INSTRUCTION_TYPE_BYTES && !holdsPacked(param, header)) {
      const bits = `b${8 * TYPE_BYTES[type]}` as ParameterType;
      return {
        message: `\`.${type}\` is a type for instructions only. Declare it \`.${bits}\`.`,
        fixes: [redeclared(param, { type: bits }, `Write \`.${bits}\``)],
      };
    }
    if (space === "reg") {
      return (
        (length !== undefined || isOpaque(type)) &&
        "a register cannot hold an array or an opaque type. Use `.param`."
      );
    }
    if (space !== "param" || length !== undefined) return undefined;
    if (type === "pred") {
      return {
        message: "a predicate can only be in a register. Pass a `.u32`.",
        fixes: [redeclared(param, { type: "u32" }, "Write `.u32`")],
      };
    }
    if (vector || type === "f16x2") {
      const bytes = elementBytes(param);
      return {
        message: `in \`.param\`, ${vector ? "a vector" : "`.f16x2`"} is allowed only in an array. Declare \`.align ${bytes} .b8\` with \`[${bytes}]\`.`,
        fixes: [
          redeclared(
            param,
            { type: "b8", vector: undefined, align: bytes, length: bytes },
            "Declare it as an array of bytes",
          ),
        ],
      };
    }
    if (header.kind === "func" && isOpaque(type)) {
      return `only a kernel may have a \`.${type}\`. Pass a \`.u64\` handle.`;
    }
    return samplerProblem(type, module);
  }),
};

export function samplerProblem(type: ParameterType, { targets }: ModuleTree): string | false {
  return (
    type === "samplerref" &&
    !targets.some(({ name }) => name === "texmode_independent") &&
    "a `.samplerref` needs independent texture mode. Add `texmode_independent` to `.target`."
  );
}

/** The few places where ptxas lets a type for instructions pass. */
function holdsPacked({ type, space, length }: Parameter, { kind }: FunctionHeader): boolean {
  return space === "reg"
    ? /^e(?:2m1|2m3|3m2)x4$/.test(type)
    : kind === "func" && length !== undefined;
}
