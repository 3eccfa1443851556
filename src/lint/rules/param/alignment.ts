import { isPowerOfTwo } from "../../../syntax/integer.js";
import type { Fix } from "../../../text/diagnostic.js";
import { eachParameter } from "../../checks.js";
import { redeclared } from "../../fixes.js";
import { inModule, type Rule } from "../../rule.js";

const MAX_FUNC_ALIGN = 128;

export const paramAlignment: Rule = {
  id: "param/alignment",
  severity: "error",
  summary: "An alignment is a power of two, and at most 128 in a `.func`'s `.param`.",
  explanation:
    "This holds before the type, where `.align` places the parameter, and after it, where it describes what is pointed to.",
  invalid: inModule(".entry k(.param .align 12 .b8 p[24]) {}"),
  valid: inModule(".entry k(.param .align 8 .b8 p[24]) {}"),
  check: eachParameter(({ param, header, defined }) => {
    const { align = 1, pointeeAlign = 1, space } = param;
    const [field, odd] = isPowerOfTwo(align) ? ["pointeeAlign", pointeeAlign] : ["align", align];
    const lowered = (key: string, to: number): Fix[] => [
      redeclared(param, { [key]: to }, `Write \`.align ${to}\``),
    ];
    if (!isPowerOfTwo(odd)) {
      const near = 2 ** Math.floor(Math.log2(odd || 1));
      const message = `\`.align ${odd}\` is not a power of two. Use one such as ${near}.`;
      return { message, fixes: lowered(field, near) };
    }
    const limited = defined && header.kind === "func" && space === "param";
    return (
      limited &&
      align > MAX_FUNC_ALIGN && {
        message: `\`.align ${align}\` is above the ${MAX_FUNC_ALIGN} that a \`.func\` allows. Lower it.`,
        fixes: lowered("align", MAX_FUNC_ALIGN),
      }
    );
  }),
};
