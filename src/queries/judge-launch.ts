import { parseHostArguments } from "../analysis/args/host-arguments.js";
import { withTypesFromName } from "../analysis/args/types-from-name.js";
import { copiesIn } from "../analysis/kernel/identity.js";
import { listKernel, recordOf } from "../analysis/kernel/kernels.js";
import { largestBlock } from "../analysis/kernel/launch-bounds.js";
import { threadsThatFit } from "../analysis/kernel/register-budget.js";
import { mapShape, volume } from "../analysis/kernel/shape.js";
import { bestBlock, type BlockSize, occupancyByBlockSize } from "../analysis/launch/block-sizes.js";
import {
  knowsLimits,
  planLaunch,
  type PlannedLaunch,
  registerCondition,
  smsNeeded,
  type Launch,
  usageOf,
} from "../analysis/launch/launch.js";
import { nextOccupancyStep, type OccupancyStep } from "../analysis/launch/occupancy-steps.js";
import {
  knowsOccupancy,
  type Occupancy,
  occupancyOn,
  sharedThatFits,
} from "../analysis/launch/occupancy.js";
import type { LoadedKernel } from "../analysis/load/loaded-kernel.js";
import { lintLaunch } from "../lint/engine.js";
import { moduleErrors } from "../lint/rules/launch/loading.js";
import type { ListedKernel, Shape } from "../model/kernel.js";
import type { Dim3 } from "../syntax/directive.js";
import type { DriverOption } from "../targets/drivers.js";
import { GpuArch } from "../targets/gpu-arch.js";
import { capabilityOf, describeGpu, type Gpu } from "../targets/gpus.js";
import { requireCount, type Some } from "../text/argument.js";
import { INSTRUCTIONS_UNCHECKED } from "../text/caveat.js";
import { type Diagnostic, isError } from "../text/diagnostic.js";
import { type HowToGive, withFlag } from "../text/how-to-give.js";
import { UsageError } from "../text/usage-error.js";
import type { MemberOption } from "../input/choose-kernel.js";
import { flagOf } from "../input/options.js";

export interface LaunchOptions
  extends DriverOption, MemberOption, Omit<Launch, "block" | "sharedBytes"> {
  /** May be left out if the file has one kernel. */
  readonly kernel?: string | undefined;
  /** Without it: the kernel's `.reqntid`, or else the block with the best occupancy. */
  readonly block?: Dim3 | undefined;
  /** Static and dynamic bytes together, instead of the file's figure. */
  readonly shared?: number | undefined;
  /** Bytes that are added to the file's static figure. */
  readonly dynamicShared?: number | undefined;
  /** The types that the host passes, such as `"ptr,f32,bytes24"`. */
  readonly args?: Some<string>;
}

export interface LaunchResult {
  readonly file: string;
  readonly kernel: string;
  readonly capability: string;
  readonly block: Shape;
  readonly grid: Shape | null;
  readonly cluster: Shape | null;
  /** Null if nothing is known against the launch, but the device's limits are not known either. */
  readonly launches: boolean | null;
  readonly diagnostics: readonly Diagnostic[];
  readonly occupancy: LaunchOccupancy | null;
  readonly tiles: { readonly size: number; readonly count: number } | null;
  /** Such as "8.9 (RTX 4090)". */
  readonly gpu: string;
  /** Where the kernel's figures come from. */
  readonly image: "ptx" | "cubin";
  readonly arch: string | null;
  readonly member: string | null;
  readonly blockFrom: "given" | "reqntid" | "record" | "recommended";
  /** Under `.blocksareclusters`, the grid in blocks. */
  readonly gridInBlocks: Shape | null;
  /** Static and dynamic together. */
  readonly sharedBytes: number;
  /** Set if the register use is not known, and the launch works only up to this many. */
  readonly maxRegisters: number | null;
  /** What the answer rests on, since it was neither given nor in the file. */
  readonly assumptions: readonly string[];
  /** Of a cubin that loads. */
  readonly stackBytes: number | null;
  readonly spills: number | null;
  /** Set if the module declares dynamic shared memory and no size is known: the most that fits. */
  readonly maxDynamicSharedBytes: number | null;
  /** For a cooperative launch with a grid: how many SMs hold all its blocks at once. */
  readonly smsNeeded: number | null;
  /** The threads of the largest block that is sure to launch. */
  readonly maxThreads: number | null;
  /** What was not checked, where the kernel is PTX and nothing is known against the launch. */
  readonly caveat: string | null;
}

export interface LaunchOccupancy extends Occupancy {
  readonly registers: number;
  readonly registersAssumed: boolean;
  /** Whether the caller gave them, in the place of the file's figure. */
  readonly registersGiven: boolean;
  readonly byBlockSize: readonly BlockSize[];
  readonly nextStep: OccupancyStep | null;
}

/** The answer for a kernel of a file that has been read. */
export function judgeLaunch(
  loaded: LoadedKernel,
  gpu: Gpu,
  options: LaunchOptions & {
    readonly file: string;
    readonly demangled: string;
    readonly howToGive?: HowToGive;
  },
  unread: readonly Diagnostic[] = [],
): LaunchResult {
  const launch = {
    ...launchOf(loaded, gpu, options),
    howToGive: options.howToGive ?? withFlag,
  };
  const { block, grid, cluster, tile, sharedBytes } = launch;
  const { kernel } = launch.from;
  const diagnostics = [...unread, ...moduleErrors(launch), ...lintLaunch(launch)];
  const occupancy = occupancyOf(launch, options.registers !== undefined);
  return {
    file: options.file,
    kernel: kernel.name,
    capability: capabilityOf(gpu.sm),
    block,
    grid: grid ?? null,
    cluster: cluster ?? null,
    launches: diagnostics.some(isError) ? false : knowsLimits(gpu, sharedBytes) || null,
    diagnostics,
    occupancy,
    tiles: tile
      ? { size: tile.checkedSize, count: Math.ceil(volume(block) / tile.checkedSize) }
      : null,
    gpu: describeGpu(gpu),
    image: kernel.image,
    arch: loaded.image.arch?.toNvccArch() ?? null,
    member: kernel.member,
    blockFrom: options.block
      ? "given"
      : kernel.reqntid
        ? "reqntid"
        : kernel.dynamicSharedBytes !== null
          ? "record"
          : "recommended",
    gridInBlocks:
      kernel.blocksareclusters && grid && cluster
        ? mapShape((axis) => grid[axis] * cluster[axis])
        : null,
    sharedBytes,
    maxRegisters: registerCondition(launch) ?? null,
    assumptions: loaded.failure ? [] : assumptionsOf(launch, options, occupancy),
    stackBytes: loaded.failure ? null : kernel.stackBytes,
    spills: loaded.failure ? null : (kernel.spills ?? null),
    maxDynamicSharedBytes:
      copiesIn([loaded.fatbin]).some(
        ({ definition: { name, source } }) => name === kernel.name && source?.hasDynamicShared,
      ) &&
      !knowsDynamicShared(kernel, options) &&
      occupancy
        ? Math.max(sharedThatFits(1, gpu) - sharedBytes, 0)
        : null,
    smsNeeded: (occupancy && smsNeeded(launch, occupancy.registers)) ?? null,
    maxThreads: occupancy && largestThatLaunches(launch),
    caveat: kernel.image === "ptx" && !diagnostics.some(isError) ? INSTRUCTIONS_UNCHECKED : null,
  };
}

type KernelLaunch = Required<PlannedLaunch>;

function launchOf(
  loaded: LoadedKernel,
  gpu: Gpu,
  options: LaunchOptions & { readonly demangled: string },
): KernelLaunch {
  const { name, bounds } = loaded.definition;
  const record = recordOf(loaded.fatbin, name);
  const recordedCluster =
    record && record.clusterBlocks > 1 && !bounds.reqnctapercluster
      ? { x: record.clusterBlocks }
      : undefined;
  const { shared, dynamicShared = record?.dynamicSharedBytes ?? 0, args, sms } = options;
  const { cluster = recordedCluster } = options;
  const cooperative = flagOf("cooperative", options.cooperative) || !!record?.cooperative;
  if (sms !== undefined && !cooperative) {
    throw new UsageError(
      "the number of SMs matters only to a cooperative launch. Add --cooperative.",
    );
  }
  if (shared !== undefined) requireCount("shared", shared, 0);
  requireCount("dynamicShared", dynamicShared, 0);
  if (shared !== undefined && options.dynamicShared !== undefined) {
    throw new UsageError("give the total shared memory or the dynamic part, not both");
  }
  const kernel = withTypesFromName(listKernel(loaded, new GpuArch(gpu.sm)), options.demangled);
  const sharedBytes =
    shared ?? Math.min(kernel.sharedBytes + dynamicShared, Number.MAX_SAFE_INTEGER);
  // A cubin that does not load says nothing of the registers on this GPU.
  const registers =
    options.registers ?? (loaded.failure ? undefined : (kernel.registers ?? undefined));
  if (registers !== undefined) requireCount("registers", registers, 0);
  if (options.registers === 0) throw new UsageError("a thread uses at least 1 register.");
  const usage = {
    registers: registers ?? kernel.registerBudget ?? 0,
    sharedBytes,
    barriers: kernel.barriers ?? 0,
  };
  const block = options.block ??
    kernel.reqntid ?? { x: record?.threads ?? bestBlock(kernel, gpu, usage) };
  return {
    ...planLaunch(kernel, gpu, { ...options, block, cluster, sharedBytes, registers, cooperative }),
    from: { kernel, loaded, args: args === undefined ? undefined : parseHostArguments(args) },
  };
}

/** Null where no block launches, as with too much shared memory. */
function largestThatLaunches(launch: KernelLaunch): number | null {
  const [{ gpu, registers }, { kernel }] = [launch, launch.from];
  const threads = Math.min(
    largestBlock(kernel),
    threadsThatFit(registers ?? kernel.registerBudget ?? 0, gpu.limits),
  );
  const block = kernel.reqntid ?? { x: threads, y: 1, z: 1 };
  return threads >= volume(block) && !lintLaunch({ ...launch, block }).some(isError)
    ? threads
    : null;
}

function occupancyOf(launch: KernelLaunch, registersGiven: boolean): LaunchOccupancy | null {
  const { gpu, sharedBytes } = launch;
  const { kernel, loaded } = launch.from;
  const registers = launch.registers ?? registerCondition(launch) ?? kernel.registerBudget;
  if (loaded.failure || registers === null || !knowsOccupancy(gpu, sharedBytes)) return null;
  const usage = usageOf(launch, registers);
  return {
    ...occupancyOn(gpu, usage),
    registers,
    registersAssumed: launch.registers === undefined,
    registersGiven,
    byBlockSize: occupancyByBlockSize(kernel, gpu, usage),
    nextStep: nextOccupancyStep(kernel, gpu, usage),
  };
}

function assumptionsOf(
  { from: { kernel }, howToGive }: KernelLaunch,
  options: LaunchOptions,
  occupancy: LaunchOccupancy | null,
): string[] {
  const { grid, driver } = options;
  const amount =
    occupancy?.registers === kernel.registerBudget ? "its whole budget" : "the most that fit";
  return [
    occupancy?.registersAssumed &&
      `A thread uses ${occupancy.registers} registers, ${amount}. Give the real use (from \`ptxas -v\`) ${howToGive("registers")}.`,
    !knowsDynamicShared(kernel, options) &&
      `There is no dynamic shared memory. Give it ${howToGive("dynamic-shared")}.`,
    !grid && `The grid is within the limits. Give it ${howToGive("grid")}.`,
    driver === undefined && `The driver is new enough. Give it ${howToGive("driver")}.`,
  ].filter((assumption) => typeof assumption === "string");
}

function knowsDynamicShared(
  { dynamicSharedBytes }: ListedKernel,
  { shared, dynamicShared }: LaunchOptions,
): boolean {
  return typeof (shared ?? dynamicShared ?? dynamicSharedBytes) === "number";
}
