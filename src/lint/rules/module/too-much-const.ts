import { roundUp } from "../../../analysis/kernel/shape.js";
import { bodyDeclarations } from "../../../syntax/body-declarations.js";
import { nameSpan } from "../../../syntax/header-text.js";
import { compareVersions } from "../../../syntax/version.js";
import { CONST_BYTES } from "../../../targets/allocation.js";
import { quote } from "../../../text/phrase.js";
import { inModule, type Rule } from "../../rule.js";

export const tooMuchConst: Rule = {
  id: "module/too-much-const",
  severity: "error",
  summary: "A module has at most 64 KiB of `.const` data.",
  explanation:
    'ptxas says "File uses too much global constant data". Every `.const` variable counts, used or not, and so do those in a body.',
  invalid: inModule(".const .b8 table[65537];"),
  valid: inModule(".const .b8 table[65536];"),
  *check({ module }) {
    // Before PTX 2.2, a module has eleven banks.
    if (compareVersions(module.version?.isa ?? "2.2", "2.2") < 0) return;
    const inBodies = [...bodyDeclarations(module, "const")].flatMap(([{ header }, declarations]) =>
      declarations.flatMap(({ variables }) =>
        variables.map((variable) => ({ ...variable, span: nameSpan(module, header) })),
      ),
    );
    const all = [
      ...module.variables.filter(({ space, linkage }) => space === "const" && linkage !== "extern"),
      ...inBodies,
    ];
    let end = 0;
    const [first] = all.filter(
      ({ size, align }) => (end = roundUp(end, align) + (size ?? 0)) > CONST_BYTES,
    );
    if (!first) return;
    yield {
      span: first.span,
      message: `${quote(first.name)} does not fit: the module has ${end} bytes of \`.const\` data, and the limit is ${CONST_BYTES}. Move a part of it to \`.global\`.`,
    };
  },
};
