import { describeHeader } from "../../../analysis/module/symbols.js";
import { parametersOf } from "../../../syntax/ast.js";
import { compareVersions } from "../../../syntax/version.js";
import { inModule, type Rule } from "../../rule.js";
import { isNarrow } from "../param/narrow-type.js";

export const callNarrowType: Rule = {
  id: "call/narrow-type",
  severity: "error",
  summary: "A kernel's call passes no predicate, and no 8-bit or 16-bit integer.",
  explanation: "The ABI does not support them. `.b8` and `.b16` are allowed.",
  invalid: inModule(".extern .func f(.param .u8 c);\n.entry k() { call f, (1); }"),
  valid: inModule(".extern .func f(.param .b32 c);\n.entry k() { call f, (1); }"),
  *check({ module, bodies, functions }) {
    // An old module may be built without the ABI, and several return values turn it off.
    const mayLackAbi =
      compareVersions(module.version?.isa ?? "3.0", "3.0") < 0 ||
      functions.some(({ header }) => header.returns?.[1]);
    for (const { call, caller, callees } of mayLackAbi ? [] : bodies.calls().sites) {
      // ptxas drops a function that no kernel reaches, with its calls.
      const callee = caller.kind === "entry" && callees[0];
      const narrow = callee && parametersOf(callee).find(isNarrow);
      if (!callee || !narrow) continue;
      const message = `${describeHeader(callee)} has a \`.${narrow.type}\`, which a call cannot pass. Widen it to \`.b32\`.`;
      yield {
        span: call.span,
        message,
        related: [{ span: narrow.span!, message: "declared here" }],
      };
    }
  },
};
