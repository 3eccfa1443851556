import { registerBudget, registersThatFit } from "../../../analysis/kernel/register-budget.js";
import { roundUp, volume } from "../../../analysis/kernel/shape.js";
import {
  describeGpu,
  MAX_REGISTERS_PER_THREAD,
  MAX_THREADS_PER_BLOCK,
  SHARED_BYTES_WITHOUT_OPT_IN,
  type SmLimits,
} from "../../../targets/gpus.js";
import { inModule, type Rule } from "../../rule.js";
import { blockExcess, useNearestBlock } from "./shapes.js";

/** Registers, shared memory and tiles. */
export const RESOURCE_RULES: readonly Rule[] = [
  {
    id: "launch/too-many-registers",
    severity: "error",
    summary:
      "A block's registers fit in one SM, with warps rounded up to a multiple of 4 and registers to a multiple of 8.",
    basis: "GPU",
    checkLaunch(planned) {
      const {
        gpu: { limits },
        block,
        registers,
        nearestBlock,
      } = planned;
      const fit = limits && registersThatFit(volume(block), 1, limits);
      if (fit === undefined || !registers || registers <= fit) return undefined;
      const canShrink =
        volume(nearestBlock) < volume(block) && registers <= MAX_REGISTERS_PER_THREAD;
      const advice = canShrink ? useNearestBlock(planned) : `Build with \`.maxnreg ${fit}\`.`;
      return `a thread uses ${registers} registers; a block of ${volume(block)} threads has room for ${fit} each. ${advice}`;
    },
  },
  {
    id: "launch/register-budget",
    severity: "warning",
    summary: "The register budget fits the block that is launched, or that `.reqntid` requires.",
    explanation:
      "`.maxnreg` overrides the budget that the block size implies. If the body then uses more registers than the block has room for, every launch fails. A cubin shows the real use, so there this is an error or nothing.",
    invalid: inModule(".entry k() .reqntid 1024 .maxnreg 128 {}"),
    valid: inModule(".entry k() .reqntid 1024 .maxnreg 64 {}"),
    checkKernel({ bounds, compiled }, { arch, limits }) {
      const { reqntid, maxnreg } = bounds;
      if (!reqntid || !arch || !limits) return undefined;
      const threads = volume(reqntid);
      if (!compiled) {
        const message =
          maxnreg !== null &&
          budgetExcess(registerBudget(bounds, arch.base, limits), threads, limits);
        return message ? { message, directive: "MaxNReg" } : undefined;
      }
      const [registers, fit] = [compiled.registers ?? 0, registersThatFit(threads, 1, limits)];
      return (
        registers > fit &&
        !blockExcess(reqntid) && {
          severity: "error",
          directive: "ReqNTid",
          message: `a thread uses ${registers} registers, but the ${threads} threads of \`.reqntid\` have room for ${fit} each, so every launch fails. Lower \`.maxnreg\` to ${fit}.`,
        }
      );
    },
    basis: "manual",
    checkLaunch: ({ kernel, gpu: { sm, limits }, block, registers }) =>
      limits &&
      registers === undefined &&
      kernel.maxnreg !== null &&
      budgetExcess(registerBudget(kernel, sm, limits), volume(block), limits),
  },
  {
    id: "launch/too-much-shared",
    severity: "error",
    summary: "A block's shared memory is within the device's limit.",
    basis: "GPU",
    checkLaunch({ gpu, sharedBytes }) {
      const limit = (gpu.limits?.sharedKiB?.perBlock ?? Infinity) * 1024;
      return (
        sharedBytes > limit &&
        `the block asks for ${sharedBytes} bytes of shared memory; ${describeGpu(gpu)} allows ${limit}. Use at most that.`
      );
    },
  },
  {
    id: "launch/shared-opt-in",
    severity: "warning",
    summary: "Shared memory above 48 KiB needs an opt-in.",
    basis: "GPU",
    checkLaunch: ({ gpu: { limits }, sharedBytes }) =>
      limits?.sharedKiB &&
      sharedBytes > SHARED_BYTES_WITHOUT_OPT_IN &&
      sharedBytes <= limits.sharedKiB.perBlock * 1024 &&
      `${sharedBytes} bytes of shared memory is above ${SHARED_BYTES_WITHOUT_OPT_IN}, and needs an opt-in. Set cudaFuncAttributeMaxDynamicSharedMemorySize before the launch.`,
  },
  {
    id: "launch/partial-tile",
    severity: "warning",
    summary: "A block splits into whole tiles.",
    basis: "manual",
    checkLaunch({ block, tile }) {
      const threads = volume(block);
      if (!tile || threads % tile.globalDimX() === 0) return undefined;
      const lastLane = tile.globalIdX(tile.threadIds(threads - 1));
      const lanes = lastLane === 0 ? "lane 0" : `lanes 0 to ${lastLane}`;
      return `${threads} threads leave a last tile of ${tile.checkedSize} with only ${lanes}. Use a multiple of ${tile.checkedSize}, such as ${roundUp(threads, tile.checkedSize)}.`;
    },
  },
];

function budgetExcess(budget: number, threads: number, limits: SmLimits): string | undefined {
  const fit = registersThatFit(threads, 1, limits);
  if (budget <= fit || threads > MAX_THREADS_PER_BLOCK) return undefined;
  return `a thread may use ${budget} registers, but a block of ${threads} threads has room for ${fit} each, so the launch fails if the body needs more. Lower \`.maxnreg\` to ${fit}.`;
}
