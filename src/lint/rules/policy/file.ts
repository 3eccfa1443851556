import { countByJit } from "../../../analysis/load/coverage.js";
import { describeFailure } from "../../../report/sentences/failure.js";
import { isDumped } from "../../../analysis/load/resolve.js";
import { isAtLeast } from "../../../analysis/load/verdict.js";
import { GpuArch } from "../../../targets/gpu-arch.js";
import { capabilityOf, describeGpu } from "../../../targets/gpus.js";
import { counted } from "../../../text/phrase.js";
import type { Rule } from "../../rule.js";

/** Rules for a file as a whole. */
export const FILE_RULES: readonly Rule[] = [
  {
    id: "policy/require-gpus",
    severity: "off",
    summary: "Each `--gpu` gets every kernel.",
    explanation:
      "This holds whatever the cause, also where `compat` says `likely`. Turn it off in an override for a kernel that is left out on purpose.",
    needsGpu: true,
    *checkFile({ coverages }) {
      for (const { gpu, gaps, verdict, inventory } of coverages) {
        for (const { fatbin, failure, kernel } of gaps) {
          const { why, fix } = describeFailure(failure, { gpu, fatbin });
          yield {
            message: `${describeGpu(gpu)} does not get ${kernel ? "this kernel" : "some code"}: ${why}. ${fix}`,
            ...(kernel && { kernel: kernel.name }),
            gpu: capabilityOf(gpu.sm),
            fatbin,
          };
        }
        if (gaps.length > 0 || (isAtLeast(verdict, "likely") && inventory.ltoOnly === 0)) continue;
        yield {
          message: `this rule cannot judge ${describeGpu(gpu)}: not all kernels can be listed. \`ptx-header compat\` says why.`,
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
