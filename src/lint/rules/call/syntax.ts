import { inModule, type Rule } from "../../rule.js";

export const callSyntax: Rule = {
  id: "call/syntax",
  severity: "error",
  summary: "A `call`, a `.callprototype` and a `.calltargets` follow PTX's grammar.",
  explanation:
    "The form is `call (results), function, (arguments);`. An argument is a name or a constant: load anything else into a register first.",
  invalid: inModule(".func f() {}\n.entry k() { call f (); }"),
  valid: inModule(".func f() {}\n.entry k() { call f, (); }"),
  check: ({ bodies, ifUnknown }) =>
    bodies
      .calls()
      .syntaxErrors.map(({ span, message }) => ({ span, message, severity: ifUnknown })),
};
