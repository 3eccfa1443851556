import { countByJit } from "../../../analysis/load/coverage.js";
import { describeFailure } from "../../../report/sentences/failure.js";
import { isDumped } from "../../../analysis/load/resolve.js";
import { isAtLeast, VERDICT_OF_CAUSE } from "../../../analysis/load/verdict.js";
import { GpuArch } from "../../../targets/gpu-arch.js";
import { capabilityOf, describeGpu } from "../../../targets/gpus.js";
import { counted } from "../../../text/phrase.js";
import type { Rule } from "../../rule.js";

/** Rules for a file as a whole. */
export const FILE_RULES: readonly Rule[] = [
  {
    id: "policy/require-gpus",
    severity: "off",
    summary: "The verdict of each `--gpu` is `yes` or `likely`.",
    explanation: "The verdict is that of `compat`, which also lists the kernels that are missing.",
    needsGpu: true,
    *checkFile({ coverages }) {
      for (const coverage of coverages.filter(({ verdict }) => !isAtLeast(verdict, "likely"))) {
        const { gpu, verdict } = coverage;
        const gaps = coverage.gaps.filter(({ cause }) => VERDICT_OF_CAUSE[cause] !== "likely");
        const words = gaps[0] && describeFailure(gaps[0].failure, { gpu, fatbin: gaps[0].fatbin });
        const why = words ? `${words.why}. ${words.fix}` : "`ptx-header compat` says why.";
        yield {
          message: `the verdict on ${describeGpu(gpu)} is \`${verdict}\`: ${why}`,
          value: gaps.length,
          gpu: capabilityOf(gpu.sm),
        };
      }
    },
  },
  {
    id: "policy/require-native-code",
    severity: "off",
    summary: "No `--gpu` gets a kernel only by JIT compilation of PTX.",
    explanation:
      "JIT compilation makes the first launch slow, and needs a driver as new as the toolkit.",
    needsGpu: true,
    *checkFile({ coverages }) {
      for (const coverage of coverages) {
        const { gpu, unlisted, resolved } = coverage;
        const value = countByJit(coverage);
        if (unlisted.loaded && resolved.some(({ fatbin }) => isDumped(fatbin))) {
          yield {
            severity: "warning",
            message: `this rule cannot judge ${describeGpu(gpu)}: a dump does not show which kernels its cubins hold.`,
          };
        } else if (value > 0) {
          const message = `${describeGpu(gpu)} gets ${counted(value, "kernel")} only by JIT compilation of PTX. Build with \`${new GpuArch(gpu.sm).toGencodeArg()}\`.`;
          yield { message, value, gpu: capabilityOf(gpu.sm) };
        }
      }
    },
  },
  {
    id: "policy/max-size",
    severity: "off",
    summary: "A file has at most this many bytes.",
    explanation:
      "The number may have a unit: `100MB` is 100,000,000 bytes, and `96MiB` is 100,663,296.",
    limit: { unit: "bytes" },
    *checkFile({ bytes, limit }) {
      if (bytes <= limit) return;
      yield {
        message: `the file has ${bytes} bytes; the limit is ${limit}. \`ptx-header size\` shows what can go.`,
        value: bytes,
      };
    },
  },
];
