import { rejects } from "../../../targets/toolkits.js";
import { replaced } from "../../fixes.js";
import { inModule, type Rule } from "../../rule.js";

export const addressSize: Rule = {
  id: "module/address-size",
  severity: "error",
  summary: "`.address_size` is 64.",
  explanation:
    "PTX allows 32 too, but ptxas refuses it for sm_90 and later, and from CUDA 12.4 for all.",
  invalid: inModule(".address_size 32"),
  valid: inModule(".address_size 64"),
  *check({ module, toolkit, arch }) {
    const { bits = 64, span } = module.addressSize ?? {};
    const fixes = [span && replaced("Write `.address_size 64`", span, ".address_size 64")];
    if (bits !== 32 && bits !== 64) {
      yield {
        span,
        fixes,
        message: `an address has 32 or 64 bits, not ${bits}. Use \`.address_size 64\`.`,
      };
    } else if (bits === 32 && (rejects(toolkit, "32-bit addresses") || (arch && arch.base >= 90))) {
      yield {
        span,
        fixes,
        message: "ptxas no longer assembles code with 32-bit addresses. Build it for 64 bits.",
      };
    }
  },
};
