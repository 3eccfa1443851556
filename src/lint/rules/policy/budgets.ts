import { bestOccupancy, type KernelUsage } from "../../../analysis/launch/block-sizes.js";
import type { KernelDefinition } from "../../../model/kernel.js";
import type { LaunchRecord } from "../../../model/package.js";
import { capabilityOf, describeGpu } from "../../../targets/gpus.js";
import { counted } from "../../../text/phrase.js";
import { isWorse, type KernelContext, type Rule, type RuleLimit } from "../../rule.js";

/** A rule that holds one figure of a kernel against the user's number. */
interface Budget extends Pick<Rule, "id" | "summary" | "needsGpu"> {
  readonly explanation: string;
  readonly limit: RuleLimit;
  /** Null or undefined where the kernel's image does not give it, for the reason in `unknown`. */
  readonly figure: (kernel: KernelDefinition, context: KernelContext) => number | null | undefined;
  readonly unknown?: string;
  readonly finding: (figure: number, context: KernelContext) => string;
  readonly advice: string;
}

const WITH_CALLEES = ", and an object of `-rdc` needs those that it calls";

const BUDGETS: readonly Budget[] = [
  {
    id: "policy/max-registers",
    summary: "A thread uses at most this many registers.",
    explanation: "The more registers a thread uses, the fewer warps share an SM.",
    limit: { unit: "registers" },
    figure: ({ compiled }) => compiled?.registers,
    unknown: `only a cubin shows the registers that a thread uses${WITH_CALLEES}`,
    finding: (figure) => `a thread uses ${figure} registers`,
    advice: "Lower them with `__launch_bounds__` or `__maxnreg__`.",
  },
  {
    id: "policy/max-spills",
    summary: "A kernel has at most this many spill and refill instructions.",
    explanation:
      "ptxas keeps in local memory what does not fit in a thread's registers. A local array is no spill.",
    limit: { unit: "instructions", default: 0 },
    figure: ({ compiled }) => compiled?.spills,
    unknown: `only a cubin of CUDA 12.6 or newer records spills${WITH_CALLEES}`,
    finding: (figure) => `the kernel has ${counted(figure, "spill or refill instruction")}`,
    advice: "Allow it more registers, or keep fewer values live.",
  },
  {
    id: "policy/max-stack",
    summary: "A thread's stack is at most this many bytes.",
    explanation: "The stack holds spills, local arrays and the frames of calls, in local memory.",
    limit: { unit: "bytes" },
    figure: ({ compiled }) => (compiled?.isRecursive ? Infinity : compiled?.stackBytes),
    unknown: `only a cubin shows the size of the stack${WITH_CALLEES}`,
    finding: (figure) =>
      figure === Infinity
        ? "the kernel calls a recursive function, so its stack has no bound"
        : `a thread's stack is ${figure} bytes`,
    advice: "Look for spills, recursion, and arrays whose index is not a constant.",
  },
  {
    id: "policy/max-shared",
    summary: "A block has at most this many bytes of shared memory.",
    explanation:
      "This is the static shared memory, and also the dynamic where Triton's record gives it.",
    limit: { unit: "bytes" },
    figure: ({ sharedBytes }, { record }) => sharedBytes + (record?.dynamicSharedBytes ?? 0),
    finding: (figure) => `a block has ${figure} bytes of shared memory`,
    advice: "Use smaller tiles, or fewer stages.",
  },
  {
    id: "policy/min-occupancy",
    summary: "A kernel reaches at least this occupancy on each `--gpu`.",
    explanation: "The block is the one that the kernel requires, or else the best that it allows.",
    limit: { unit: "percent", isMinimum: true },
    needsGpu: true,
    figure: (kernel, { gpu, record }) => gpu && bestOccupancy(usageOf(kernel, record), gpu),
    unknown: "occupancy needs a cubin, and a GPU whose limits are known",
    finding: (figure, { gpu }) => `occupancy on ${describeGpu(gpu!)} is at most ${figure}%`,
    advice: "`ptx-header launch` shows what limits it.",
  },
];

export const BUDGET_RULES: readonly Rule[] = BUDGETS.map(
  ({ figure, unknown, finding, advice, ...rule }) => ({
    ...rule,
    severity: "off",
    ...(unknown && {
      needs: {
        why: unknown,
        isMetBy: (kernel, context) => typeof figure(kernel, context) === "number",
      },
    }),
    checkKernel(kernel, context) {
      const [value, { limit, gpu }] = [figure(kernel, context), context];
      if (typeof value !== "number" || !isWorse(value, limit, rule.limit)) return undefined;
      const allowed = rule.limit.isMinimum
        ? `the least allowed is ${limit}%`
        : `the limit is ${limit}`;
      return {
        message: `${finding(value, context)}; ${allowed}. ${advice}`,
        ...(value < Infinity && { value }),
        ...(rule.needsGpu && { gpu: capabilityOf(gpu!.sm) }),
      };
    },
  }),
);

function usageOf(
  { bounds, sharedBytes, compiled }: KernelDefinition,
  record: LaunchRecord | undefined,
): KernelUsage {
  return {
    ...bounds,
    sharedBytes,
    registers: null,
    ...compiled,
    dynamicSharedBytes: record?.dynamicSharedBytes ?? null,
  };
}
