import { threadBound } from "../../../analysis/kernel/launch-bounds.js";
import { quote } from "../../../text/phrase.js";
import { inModule, type Rule } from "../../rule.js";

export const requireThreadBound: Rule = {
  id: "policy/require-thread-bound",
  severity: "off",
  summary: "Every kernel states a thread bound.",
  explanation:
    "Without one, ptxas may give a thread so many registers that a large block fails to launch. In CUDA C++, use `__launch_bounds__`.",
  invalid: inModule(".entry k() {}"),
  valid: inModule(".entry k() .maxntid 256 {}"),
  checkKernel: ({ name, bounds }) =>
    threadBound(bounds) === undefined && {
      message: `${quote(name)} states no thread bound. Add \`.maxntid\` or \`.reqntid\`.`,
    },
};
