import { compareVersions } from "../../../syntax/version.js";
import { ISAS, releaseOf, TOOLKITS } from "../../../targets/toolkits.js";
import { withVersion } from "../../fixes.js";
import { inModule, type Rule } from "../../rule.js";

export const unsupportedVersion: Rule = {
  id: "module/unsupported-version",
  severity: "error",
  summary: "`.version` is an ISA that the toolkit reads.",
  explanation:
    "A toolkit reads every ISA up to its own, and so does its driver. Without `--cuda`, an ISA newer than any known here is a warning.",
  invalid: inModule(".entry k() {}", "8.9"),
  valid: inModule(".entry k() {}", "8.8"),
  *check(context) {
    const { module, toolkit, ifUnknown } = context;
    if (!module.version) return;
    const { isa, span } = module.version;
    const release = releaseOf(isa);
    if (ifUnknown === "warning") {
      const namesake = TOOLKITS.find(({ cuda }) => cuda === isa);
      const advice = namesake
        ? `If you meant CUDA ${isa}, write \`.version ${namesake.isa}\`.`
        : "Update ptx-header.";
      const message = `PTX ISA ${isa} is newer than ${toolkit.isa}, the newest known here, so whatever is not known is only a warning. ${advice}`;
      yield {
        span,
        message,
        severity: ifUnknown,
        fixes: [namesake && withVersion(context, namesake.isa)],
      };
    } else if (compareVersions(isa, toolkit.isa) > 0) {
      const newer = release ? `CUDA ${release.cuda}` : "a newer toolkit";
      yield {
        span,
        message: `CUDA ${toolkit.cuda} reads PTX ISA up to ${toolkit.isa}, and this is ${isa}. Use ${newer}, or build for an older ISA.`,
      };
    } else if (!release) {
      const [near] = ISAS.findLast(([known]) => compareVersions(known, isa) < 0) ?? ISAS[0]!;
      yield {
        span,
        message: `there is no PTX ISA ${isa}. The nearest is ${near}.`,
        fixes: [withVersion(context, near)],
      };
    }
  },
};
