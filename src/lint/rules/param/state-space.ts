import { quote } from "../../../text/phrase.js";
import { eachParameter } from "../../checks.js";
import { redeclared } from "../../fixes.js";
import { inModule, type Rule } from "../../rule.js";

export const stateSpace: Rule = {
  id: "param/state-space",
  severity: "error",
  summary: "A kernel's parameters are `.param`; a `.func`'s are `.param` or `.reg`.",
  explanation:
    "The state space says where the value is passed. To say what a pointer points to, use `.ptr .global` after the type.",
  invalid: inModule(".entry k(.global .u64 p) {}"),
  valid: inModule(".entry k(.param .u64 .ptr .global p) {}"),
  check: eachParameter(({ param, header }) => {
    const { name, space } = param;
    if (space === "param" || (space === "reg" && header.kind === "func")) return undefined;
    const allowed =
      header.kind === "entry"
        ? "A kernel's parameter must be `.param`"
        : "A `.func`'s parameter must be `.param` or `.reg`";
    return {
      message: `${quote(name)} ${space ? `is in \`.${space}\`` : "has no state space"}. ${allowed}.`,
      fixes: [redeclared(param, { space: "param" }, "Write `.param`")],
    };
  }),
};
