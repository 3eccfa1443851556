import { hasArgumentCount, hasResultCount } from "../../../analysis/module/calls.js";
import { describeHeader } from "../../../analysis/module/symbols.js";
import { counted } from "../../../text/phrase.js";
import { eachCallee } from "../../checks.js";
import { inModule, type Rule } from "../../rule.js";

export const callCount: Rule = {
  id: "call/count",
  severity: "error",
  summary: "A call has one argument for each parameter, and one result for each return value.",
  explanation:
    "Only a last, unsized array may be left out. To discard a result, write `_` in its place.",
  invalid: inModule(".func f(.param .b32 n) {}\n.entry k() { call f; }"),
  valid: inModule(".func f(.param .b32 n) {}\n.entry k() { call f, (1); }"),
  check: eachCallee(function* ({ call }, header) {
    const { span, args = [], results = [] } = call;
    const { params, returns = [] } = header;
    const some = (count: number): string => (count > 0 ? String(count) : "none");
    if (!hasArgumentCount(call, header)) {
      const message = `${describeHeader(header)} takes ${counted(params.length, "parameter")}, and this call passes ${some(args.length)}. Pass one argument for each.`;
      yield { span, message };
    }
    if (!hasResultCount(call, header)) {
      const advice = returns.length > 0 ? "Write `_` for one that is not needed." : "Remove it.";
      const message = `${describeHeader(header)} returns ${counted(returns.length, "value")}, and this call takes ${some(results.length)}. ${advice}`;
      yield { span, message };
    }
  }),
};
