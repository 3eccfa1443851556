import { architectureNamed, ARCHITECTURES } from "../../../targets/architectures.js";
import { didYouMean, quote } from "../../../text/phrase.js";
import { respelled } from "../../fixes.js";
import { inModule, type Rule } from "../../rule.js";

const OPTIONS = ["texmode_unified", "texmode_independent", "debug", "map_f64_to_f32"];

export const unknownTarget: Rule = {
  id: "module/unknown-target",
  severity: "error",
  summary: "`.target` starts with an architecture, and each of its words is known.",
  explanation:
    "An architecture is `sm_` or `compute_` and a number, with `a` from sm_90 and `f` from sm_100. The options are `texmode_unified`, `texmode_independent`, `debug` and `map_f64_to_f32`.",
  invalid: inModule(".entry k() {}", "9.0", "sm_80a"),
  valid: inModule(".entry k() {}", "9.0", "sm_80"),
  *check(context) {
    const { module, ifUnknown } = context;
    for (const [index, { name, span }] of module.targets.entries()) {
      if (architectureNamed(name)) continue;
      if (!OPTIONS.includes(name)) {
        const known = [...ARCHITECTURES.keys(), ...OPTIONS];
        const advice = didYouMean(name, known) || ". Name an architecture such as `sm_80`.";
        yield {
          span,
          message: `unknown target ${quote(name)}${advice}`,
          severity: ifUnknown,
          fixes: [respelled(context, span!, known)],
        };
      } else if (index === 0) {
        yield {
          span,
          message: `\`.target\` must start with an architecture, and \`${name}\` is an option. Put one such as \`sm_80\` first.`,
        };
      }
    }
  },
};
