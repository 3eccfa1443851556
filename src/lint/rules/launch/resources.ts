import { largestBlock } from "../../../analysis/kernel/launch-bounds.js";
import { registerBudget, registersThatFit } from "../../../analysis/kernel/register-budget.js";
import { roundUp, volume } from "../../../analysis/kernel/shape.js";
import { registerCondition, smsNeeded } from "../../../analysis/launch/launch.js";
import {
  describeGpu,
  type Gpu,
  gpuAt,
  MAX_REGISTERS_PER_THREAD,
  MAX_STACK_BYTES,
  MAX_THREADS_PER_BLOCK,
  SHARED_BYTES_WITHOUT_OPT_IN,
  type SmLimits,
} from "../../../targets/gpus.js";
import { quote } from "../../../text/phrase.js";
import { inModule, type Rule } from "../../rule.js";
import { blockExcess, useNearestBlock } from "./shapes.js";

/** Registers, shared memory, the stack, SMs and tiles. */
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
      const bound = `with \`__launch_bounds__(${volume(block)})\`, which is \`.maxntid ${volume(block)}\``;
      const advice = canShrink
        ? `${useNearestBlock(planned)}${volume(block) <= largestBlock(planned.kernel) && !planned.kernel.maxnreg ? ` Or build ${bound}; the kernel may then spill.` : ""}`
        : `Build with \`.maxnreg ${fit}\`.`;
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
      const fit = registersThatFit(threads, 1, limits);
      if (!compiled) {
        const message =
          maxnreg !== null &&
          budgetExcess(registerBudget(bounds, arch.base, limits), threads, limits);
        const instead = { kind: "MaxNReg", value: fit } as const;
        return message ? { message, directive: "MaxNReg", instead } : undefined;
      }
      const registers = compiled.registers ?? 0;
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
    explanation:
      "`lint` knows the dynamic part only in Triton's cache, from the record beside each kernel.",
    basis: "GPU",
    checkKernel({ sharedBytes }, { arch, record, gpu = arch && gpuAt(arch.base) }) {
      if (!record || !gpu) return undefined;
      const value = sharedBytes + record.dynamicSharedBytes;
      const excess = sharedExcess(value, gpu);
      return !!excess && { message: `${excess} Use smaller tiles, or fewer stages.`, value };
    },
    checkLaunch({ gpu, sharedBytes }) {
      const excess = sharedExcess(sharedBytes, gpu);
      return excess && `${excess} Use at most that.`;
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
    id: "launch/stack-too-large",
    severity: "error",
    basis: "manual",
    summary: "A thread's stack is at most 512 KiB.",
    explanation:
      "That is the most local memory that a thread may have. ptxas takes more, and only a cubin shows the size.",
    checkKernel({ name, compiled }) {
      const excess = stackExcess(compiled?.stackBytes);
      return !!excess && { message: `in ${quote(name)}, ${excess}` };
    },
    checkLaunch: ({ from }) => !from?.loaded.failure && stackExcess(from?.kernel.stackBytes),
  },
  {
    id: "launch/cooperative-too-large",
    severity: "error",
    basis: "manual",
    summary: "All blocks of a cooperative launch fit on the SMs at once.",
    checkLaunch(launch) {
      // Unless the registers are known, only a grid that no register count would save is an error.
      const [needed, { sms = Infinity }] = [smsNeeded(launch, launch.registers ?? 0), launch];
      return (
        needed !== undefined &&
        needed > sms &&
        `the grid needs ${needed} SMs to be on the GPU at once, and there are ${sms}. CUDA reports "too many blocks in cooperative launch" (error 720). Use a smaller grid, and loop in the kernel.`
      );
    },
  },
  {
    id: "launch/cooperative-unknown",
    severity: "warning",
    summary: "The grid, the SMs and the registers of a cooperative launch are known.",
    checkLaunch(launch) {
      const { cooperative, grid, sms, registers, from, howToGive } = launch;
      if (cooperative && !grid) {
        return `a cooperative launch fails if its grid is too large. Give the grid ${howToGive("grid")}.`;
      }
      const needed = smsNeeded(
        launch,
        registers ?? registerCondition(launch) ?? from?.kernel.registerBudget ?? 0,
      );
      if (needed === undefined || needed <= (sms ?? 1)) return undefined;
      if (sms === undefined) {
        return `the grid is on the GPU at once only with at least ${needed} SMs. Give their number with --sms.`;
      }
      return (
        smsNeeded(launch, registers ?? 0)! <= sms &&
        `the grid needs ${needed} SMs if a thread uses all the registers that it may, and there are ${sms}. Give the real use ${howToGive("registers")}.`
      );
    },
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

function sharedExcess(bytes: number, gpu: Gpu): string | false {
  const limit = (gpu.limits?.sharedKiB?.perBlock ?? Infinity) * 1024;
  return (
    bytes > limit &&
    `the block asks for ${bytes} bytes of shared memory; ${describeGpu(gpu)} allows ${limit}.`
  );
}

function stackExcess(bytes: number | null | undefined): string | false {
  return (
    (bytes ?? 0) > MAX_STACK_BYTES &&
    `a thread's stack is ${bytes} bytes; no GPU allows more than ${MAX_STACK_BYTES}. Move the large arrays to global memory.`
  );
}
