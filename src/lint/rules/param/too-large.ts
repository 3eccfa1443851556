import { kernelHeaders } from "../../../analysis/kernel/kernels.js";
import { plainBytes, sizeOf } from "../../../analysis/kernel/layout.js";
import { PARAM_BYTES } from "../../../targets/feature-gates.js";
import { inModule, type Rule } from "../../rule.js";

export const tooLarge: Rule = {
  id: "param/too-large",
  severity: "error",
  summary: "A kernel's parameters take at most 32764 bytes.",
  explanation:
    "Above 4352 bytes they also need PTX 8.1 and sm_70, which the `arch/` rules check. Padding counts.",
  invalid: inModule(".entry k(.param .b8 p[32765]) {}"),
  valid: inModule(".entry k(.param .b8 p[32764]) {}"),
  *check({ functions, ifUnknown: severity }) {
    for (const { params } of kernelHeaders(functions)) {
      const bytes = plainBytes(params);
      if (bytes <= PARAM_BYTES.max) continue;
      const { span } = params.reduce((largest, param) =>
        sizeOf(param) > sizeOf(largest) ? param : largest,
      );
      yield {
        span,
        message: `the parameters take ${bytes} bytes; the limit is ${PARAM_BYTES.max}. Pass this one through a pointer.`,
        severity,
      };
    }
  },
};
