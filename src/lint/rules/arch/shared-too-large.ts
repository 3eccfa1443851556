import { nameSpan } from "../../../syntax/header-text.js";
import { compareVersions } from "../../../syntax/version.js";
import { targetOf } from "../../../targets/architectures.js";
import { GpuArch } from "../../../targets/gpu-arch.js";
import { SHARED_BYTES_WITHOUT_OPT_IN, type SmLimits } from "../../../targets/gpus.js";
import { quote } from "../../../text/phrase.js";
import { inModule, type Context, type Rule } from "../../rule.js";

export const sharedTooLarge: Rule = {
  id: "arch/shared-too-large",
  severity: "error",
  summary: "A kernel has at most 48 KiB of static shared memory.",
  explanation:
    'ptxas says "uses too much shared data". It counts the `.shared` variables of the kernel and of every function that it can call. From CUDA 13, an `a` architecture has a higher limit: all that the GPU gives one block. More than the limit needs dynamic shared memory.',
  invalid: inModule(".entry k() { .shared .b8 tile[49153]; }"),
  valid: inModule(".entry k() { .shared .b8 tile[49152]; }"),
  *check(context) {
    const { module, kernels, ifUnknown } = context;
    const limit = limitOf(context);
    for (const [header, { sharedBytes: bytes }] of kernels) {
      if (bytes <= limit) continue;
      yield {
        span: nameSpan(module, header),
        message: `${quote(header.name)} uses too much shared data: ${bytes} static bytes, and the limit is ${limit}. Move a part of it to dynamic shared memory.`,
        severity: ifUnknown,
      };
    }
  },
};

function limitOf({ module, destination, arch, limits, toolkit }: Context): number {
  // Source: ptxas 12.0 and 12.9, which give `a` code no more than plain code.
  if (compareVersions(toolkit.cuda, "13.0") < 0) return SHARED_BYTES_WITHOUT_OPT_IN;
  // A GPU runs `a` code, but that does not make plain PTX into such code.
  return staticSharedLimit(destination instanceof GpuArch ? arch : targetOf(module)?.arch, limits);
}

export function staticSharedLimit(arch: GpuArch | undefined, limits: SmLimits | undefined): number {
  return arch?.suffix === "a"
    ? (limits?.sharedKiB?.perBlock ?? Infinity) * 1024
    : SHARED_BYTES_WITHOUT_OPT_IN;
}
