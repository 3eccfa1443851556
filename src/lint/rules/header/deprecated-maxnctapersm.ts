import { keywordOf } from "../../../syntax/directive.js";
import { compareVersions } from "../../../syntax/version.js";
import { eachEffective } from "../../checks.js";
import { replaced, withoutDirective, safely } from "../../fixes.js";
import { inModule, type Rule } from "../../rule.js";

export const deprecatedMaxnctapersm: Rule = {
  id: "header/deprecated-maxnctapersm",
  severity: "error",
  summary: "From PTX 2.0, `.maxnctapersm` is written `.minnctapersm`.",
  explanation:
    "PTX 2.0 ignores the old name with a warning, and later ISAs refuse it. There `lint --fix` renames it, unless the kernel has a `.minnctapersm` already.",
  invalid: inModule(".entry k() .maxntid 256 .maxnctapersm 2 {}"),
  valid: inModule(".entry k() .maxntid 256 .minnctapersm 2 {}"),
  check: eachEffective(["MaxNCtaPerSm"], (directive, { minnctapersm }, context) => {
    const isa = context.module.version?.isa;
    if (!isa || compareVersions(isa, "2.0") < 0) return undefined;
    const { start } = directive.span!;
    const keyword = { start, end: start + keywordOf(directive).length };
    const [advice, fix] =
      minnctapersm === null
        ? ["Write `.minnctapersm`.", replaced("Write `.minnctapersm`", keyword, ".minnctapersm")]
        : ["Remove it: the kernel has `.minnctapersm`.", withoutDirective(context, directive)];
    // In PTX 2.0 it is ignored, so the new name would change the kernel's register budget.
    if (isa === "2.0") {
      const message = `PTX ISA 2.0 ignores \`.maxnctapersm\`. ${advice}`;
      return { message, severity: "warning", fixes: [fix] };
    }
    return {
      message: `\`.maxnctapersm\` is not allowed after PTX ISA 2.0. ${advice}`,
      fixes: [minnctapersm === null ? safely(fix) : fix],
    };
  }),
};
