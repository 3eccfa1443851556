import { isOpaque } from "../../../analysis/module/requirements.js";
import type { Variable } from "../../../syntax/ast.js";
import { compareVersions } from "../../../syntax/version.js";
import { quote } from "../../../text/phrase.js";
import { eachVariable } from "../../checks.js";
import { inModule, type Rule } from "../../rule.js";

/** The first ISA that refuses each of these at module scope. Source: ptxas. */
const REMOVED = { local: "3.0", reg: "3.0", tex: "1.5", bank: "2.2" } as const;

export const variableStateSpace: Rule = {
  id: "variable/state-space",
  severity: "error",
  summary: "A variable at module scope is `.global`, `.const` or `.shared`.",
  explanation:
    "`.local`, `.reg` and `.param` variables belong in a body; before PTX 3.0, the first two only turn off the ABI here. `.common`, `.managed`, textures and surfaces need `.global`.",
  invalid: inModule(".local .b32 count;"),
  valid: inModule(".global .b32 count;"),
  check: eachVariable((variable, { module }) => {
    const { space, bank } = variable;
    const name = quote(variable.name);
    const isRemoved = (what: keyof typeof REMOVED): boolean =>
      compareVersions(module.version?.isa ?? REMOVED[what], REMOVED[what]) >= 0;
    if (space === "param" || ((space === "local" || space === "reg") && isRemoved(space))) {
      return `${name} is in \`.${space}\`, which is not allowed at module scope. Move it into a body, or make it \`.global\`.`;
    }
    if (space === "tex" && isRemoved(space)) {
      return `\`.tex\` was removed in PTX ISA ${REMOVED.tex}. Declare ${name} as \`.global .texref\`.`;
    }
    if (bank !== undefined && isRemoved("bank")) {
      return `constant banks were removed in PTX ISA ${REMOVED.bank}. Write \`.const\` alone.`;
    }
    const reason = space !== "global" && needsGlobal(variable);
    return (
      reason && `${name} is in \`.${space}\`, but a \`.${reason}\` variable must be in \`.global\`.`
    );
  }),
};

function needsGlobal({ name, linkage, managed, unified, type, lengths }: Variable): string | false {
  if (linkage === "common") return linkage;
  // ptxas drops the attribute of `v<2>`.
  if ((managed ?? unified) && !name.endsWith(">")) return managed ? "managed" : "unified";
  return isOpaque(type) && !lengths && type;
}
