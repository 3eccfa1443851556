import { kernelHeaders } from "../../../analysis/kernel/kernels.js";
import { extentOf, offsetsOf } from "../../../analysis/kernel/layout.js";
import { listed, quote } from "../../../text/phrase.js";
import { inModule, type Rule } from "../../rule.js";

export const offsetVaries: Rule = {
  id: "param/offset-varies",
  severity: "warning",
  summary: "A parameter has the same offset on each architecture named.",
  explanation:
    "ptxas aligns a parameter's address in a constant bank whose start depends on the architecture, so one aligned above 16 can move. That breaks code that packs the arguments into one buffer.",
  invalid: inModule(".entry k(.param .u32 n, .param .align 64 .b8 map[128]) {}", "9.0", "sm_80"),
  valid: inModule(".entry k(.param .u32 n, .param .align 16 .b8 map[128]) {}", "9.0", "sm_80"),
  exampleArchs: ["sm_80", "sm_90"],
  *check({ functions, namedArchs }) {
    for (const { params } of namedArchs.length > 1 ? kernelHeaders(functions) : []) {
      const layouts = namedArchs.map((arch) => offsetsOf(params.map(extentOf), arch));
      // Those after the first move with it.
      const index = params.findIndex((_, at) =>
        layouts.some((offsets) => offsets[at] !== layouts[0]![at]),
      );
      const param = params[index];
      if (!param) continue;
      const places = new Set(
        namedArchs.map(({ base }, at) => `${layouts[at]![index]} on sm_${base}`),
      );
      yield {
        span: param.span,
        message: `${quote(param.name)} is at offset ${listed([...places])}. Pack the arguments for each, or align it to at most 16.`,
      };
    }
  },
};
