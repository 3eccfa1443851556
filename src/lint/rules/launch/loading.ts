import {
  argumentCountErrors,
  argumentSizeErrors,
  argumentTypeErrors,
} from "../../../analysis/args/host-arguments.js";
import { fixesRegisterCount } from "../../../analysis/kernel/register-budget.js";
import { volume } from "../../../analysis/kernel/shape.js";
import { registerCondition, type PlannedLaunch } from "../../../analysis/launch/launch.js";
import { CUDA_ERRORS, describeFailure } from "../../../report/sentences/failure.js";
import { targetError } from "../../../analysis/module/compatibility.js";
import type { KernelDefinition } from "../../../model/kernel.js";
import type { SmLimits } from "../../../targets/gpus.js";
import type { Diagnostic } from "../../../text/diagnostic.js";
import { quote } from "../../../text/phrase.js";
import { inModule, type Rule } from "../../rule.js";

const BODY = "{ setmaxnreg.dec.sync.aligned.u32 40; }";

const SETMAXNREG_IGNORED =
  "ptxas ignores the kernel's `setmaxnreg`, because the header does not fix its register count. Add `.maxnreg`, or `.minnctapersm` beside a thread bound.";

/** What needs more than a kernel's bounds: its file, its figures or its arguments. */
export const LOADING_RULES: readonly Rule[] = [
  {
    id: "launch/not-loaded",
    severity: "error",
    summary: "The driver loads an image that has the kernel.",
    basis: "manual",
    checkLaunch(launch) {
      const failure = launch.from?.loaded.failure;
      return (
        failure &&
        failure.kind !== "unlinked" &&
        moduleErrors(launch).length === 0 &&
        failureMessage(launch)
      );
    },
  },
  {
    id: "launch/needs-linking",
    severity: "error",
    summary: "The kernel's module uses no `.extern` function that only linking can supply.",
    basis: "ptxas",
    checkLaunch: (launch) =>
      launch.from?.loaded.failure?.kind === "unlinked" && failureMessage(launch),
  },
  {
    id: "launch/unlinked-figures",
    severity: "warning",
    summary: "The kernel's figures are those of a linked copy.",
    checkLaunch: ({ from }) =>
      from &&
      !from.loaded.failure &&
      from.loaded.image.contents?.relocatable &&
      from.kernel.stackBytes === null &&
      !from.loaded.definition.compiled?.isRecursive &&
      "the kernel is not linked yet, so its registers, stack and shared memory leave out the functions that it calls. Give the linked file to be sure.",
  },
  {
    id: "launch/shared-pointer",
    severity: "warning",
    summary: "No kernel parameter is `.ptr .shared`.",
    explanation:
      "ptxas takes it, and OpenCL uses it for a `__local` argument. The CUDA driver refuses the whole module, with error 200. Use dynamic shared memory instead.",
    invalid: inModule(".entry k(.param .u64 .ptr .shared p) {}"),
    valid: inModule(".entry k(.param .u64 .ptr .global p) {}"),
    checkKernel: ({ name, takesSharedPointer, source }) =>
      takesSharedPointer &&
      !source?.isOpenCl && {
        message: `${quote(name)} has a \`.ptr .shared\` parameter. Only OpenCL takes that: the CUDA driver refuses the whole module. Use dynamic shared memory instead.`,
      },
  },
  {
    id: "launch/cubin-assumed",
    severity: "warning",
    summary: "Where a dump serves the GPU with cubins alone, the header of the oldest PTX is used.",
    checkLaunch: ({ from }) =>
      from?.loaded.cubinAssumed &&
      `the dump has no PTX of this kernel for this GPU, only cubins. This assumes that one of them has the kernel, with the header that it has for ${from.loaded.image.arch?.toNvccArch()}. Give the binary itself to be sure.`,
  },
  {
    id: "launch/registers-unknown",
    severity: "warning",
    summary:
      "When the real register use is not known, the register budget is more than the block has room for.",
    basis: "manual",
    checkLaunch(launch) {
      const most = registerCondition(launch);
      // With `.maxnreg`, launch/register-budget says the same.
      if (most === undefined || launch.kernel.maxnreg !== null) return undefined;
      return `a block of ${volume(launch.block)} threads launches only if the kernel uses at most ${most} registers, and ptxas may give it ${launch.from!.kernel.registerBudget}. Give the real use ${launch.howToGive("registers")}, or add \`.maxntid ${volume(launch.block)}\` to the kernel.`;
    },
  },
  {
    id: "launch/registers-over-budget",
    severity: "warning",
    summary: "The register count that is given is within the kernel's budget.",
    basis: "ptxas",
    checkLaunch: ({ registers = 0, from }) =>
      from &&
      registers !== from.kernel.registers &&
      registers > (from.kernel.registerBudget ?? Infinity) &&
      `${registers} registers is above the kernel's budget of ${from.kernel.registerBudget}, which ptxas never exceeds. Check that the figure is for this kernel and this GPU.`,
  },
  {
    id: "launch/setmaxnreg-ignored",
    severity: "warning",
    summary: "A kernel that uses `setmaxnreg` fixes its register count in its header.",
    explanation:
      "`setmaxnreg` changes the count that a warp started with, so ptxas must know that count. A thread bound alone does not tell it. ptxas then drops the instruction, and says so only in an info message.",
    invalid: inModule(`.entry k() .maxntid 384 ${BODY}`, "9.0", "sm_90a"),
    valid: inModule(`.entry k() .maxntid 384 .minnctapersm 1 ${BODY}`, "9.0", "sm_90a"),
    checkKernel: (kernel, { limits }) =>
      ignoresSetmaxnreg(kernel, limits) && { message: SETMAXNREG_IGNORED },
    basis: "ptxas",
    checkLaunch: ({ from, gpu }) =>
      from && ignoresSetmaxnreg(from.loaded.definition, gpu.limits) && SETMAXNREG_IGNORED,
  },
  {
    id: "launch/argument-count",
    severity: "error",
    summary: "The host passes one argument for each parameter.",
    basis: "manual",
    checkLaunch: ({ from }) => from?.args && argumentCountErrors(from.kernel, from.args),
  },
  {
    id: "launch/argument-size",
    severity: "error",
    summary: "Each argument has the size of its parameter.",
    basis: "manual",
    checkLaunch: ({ from }) => from?.args && argumentSizeErrors(from.kernel, from.args),
  },
  {
    id: "launch/argument-type",
    severity: "error",
    summary:
      "An integer is not passed for a float, or a float for an integer, where the header tells them apart.",
    basis: "manual",
    checkLaunch: ({ from }) => from?.args && argumentTypeErrors(from.kernel, from.args),
  },
];

function ignoresSetmaxnreg(
  { bounds, source }: KernelDefinition,
  limits: SmLimits | undefined,
): boolean {
  return !!limits && !!source?.usesSetmaxnreg && !fixesRegisterCount(bounds, limits, source);
}

function failureMessage({ from, gpu, howToGive }: PlannedLaunch): string {
  const failure = from!.loaded.failure!;
  const { why, fix } = describeFailure(failure, { gpu, fatbin: from!.loaded.fatbin, howToGive });
  return `${why}. CUDA reports "${CUDA_ERRORS[failure.error]}". ${fix}`;
}

/** What lint would say of the kernel's module, under lint's own rule ids. */
export function moduleErrors({ from, gpu }: PlannedLaunch): Diagnostic[] {
  if (!from?.loaded.failure) return [];
  const { image, fatbin } = from.loaded;
  const errors = (image.contents?.errors ?? []).map((error) => ({
    ...error,
    message: `the module does not load: ${error.message}`,
  }));
  return fatbin.origin !== "container" && image.arch
    ? [...errors, ...targetError(image.arch, gpu)]
    : errors;
}
