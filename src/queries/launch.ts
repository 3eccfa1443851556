import { parseHostArguments } from "../analysis/args/host-arguments.js";
import { listKernel } from "../analysis/kernel/kernels.js";
import { mapShape, volume } from "../analysis/kernel/shape.js";
import { bestBlock, occupancyByBlockSize, type BlockSize } from "../analysis/launch/block-sizes.js";
import {
  knowsLimits,
  planLaunch,
  registerCondition,
  type PlannedLaunch,
} from "../analysis/launch/launch.js";
import { nextOccupancyStep, type OccupancyStep } from "../analysis/launch/occupancy-steps.js";
import { knowsOccupancy, occupancyOn, type Occupancy } from "../analysis/launch/occupancy.js";
import { copiesNamed, loadedKernel } from "../analysis/load/loaded-kernel.js";
import { resolve } from "../analysis/load/resolve.js";
import type { AnyInput } from "../input/input.js";
import { lintLaunch } from "../lint/engine.js";
import { moduleErrors } from "../lint/rules/launch/loading.js";
import type { Some } from "../lint/settings.js";
import type { Shape } from "../model/kernel.js";
import type { Fatbin } from "../model/package.js";
import type { KernelPattern } from "../names/kernel-pattern.js";
import { Names } from "../names/names.js";
import { shortenName } from "../names/shorten.js";
import type { Dim3 } from "../syntax/directive.js";
import { isFromReader, isParseError } from "../syntax/reader-rules.js";
import { GpuArch } from "../targets/gpu-arch.js";
import { capabilityOf, describeGpu, type Gpu } from "../targets/gpus.js";
import { toGpu, type Target } from "../targets/target.js";
import { requireArgument, requireCount } from "../text/argument.js";
import { isError, type Diagnostic } from "../text/diagnostic.js";
import { withFlag, type HowToGive } from "../text/how-to-give.js";
import { listedBriefly, quote } from "../text/phrase.js";
import { UsageError } from "../text/usage-error.js";
import { DiagnosticList, InputError } from "./file-result.js";
import { driverOf, optionalPattern, type DriverOption, type QueryOptions } from "./options.js";
import { imagesFor, kernelNames, readPackage } from "./read-package.js";

export interface LaunchOptions extends DriverOption {
  /** May be left out if the file has one kernel. */
  readonly kernel?: string | undefined;
  /** Without it: the kernel's `.reqntid`, or else the block with the best occupancy. */
  readonly block?: Dim3 | undefined;
  /** Without it, the grid's rules are skipped. */
  readonly grid?: Dim3 | undefined;
  readonly cluster?: Dim3 | undefined;
  /** Static and dynamic bytes together, instead of the file's figure. */
  readonly shared?: number | undefined;
  /** Bytes that are added to the file's static figure. */
  readonly dynamicShared?: number | undefined;
  /** What a thread really uses, instead of the file's figure. */
  readonly registers?: number | undefined;
  /** The N of a `tiled_partition<N>` in the kernel. */
  readonly tile?: number | undefined;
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
  readonly blockFrom: "given" | "reqntid" | "recommended";
  /** Under `.blocksareclusters`, the grid in blocks. */
  readonly gridInBlocks: Shape | null;
  /** Static and dynamic together. */
  readonly sharedBytes: number;
  /** Set if the register use is not known, and the launch works only up to this many. */
  readonly maxRegisters: number | null;
  /** What the answer rests on, since it was neither given nor in the file. */
  readonly assumptions: readonly string[];
}

export interface LaunchOccupancy extends Occupancy {
  readonly registers: number;
  readonly registersAssumed: boolean;
  readonly byBlockSize: readonly BlockSize[];
  readonly nextStep: OccupancyStep | null;
}

/** One result for each GPU. Throws an InputError unless exactly one kernel is meant. */
export async function launchFile(
  input: AnyInput,
  gpu: Some<Target | string>,
  options: LaunchOptions & QueryOptions,
): Promise<LaunchResult[]> {
  const gpus = [gpu].flat().map((name) => toGpu(name!));
  requireArgument(gpus.length > 0, "gpu", "at least one GPU", gpu);
  const names = new Names();
  const pattern = optionalPattern(options.kernel, names);
  const diagnostics = new DiagnosticList(options);
  const filter = { names, pattern };
  const reading = { opens: imagesFor(gpus, driverOf(options)), reports: isParseError, filter };
  const fatbins = await readPackage(input, reading, diagnostics);
  const result = diagnostics.result();
  let name: string;
  try {
    name = onlyKernel(kernelNames(fatbins), pattern, names);
  } catch (failure) {
    // A syntax error may be why the kernel is missing.
    throw failure instanceof UsageError ? new InputError(failure.message, result) : failure;
  }
  // What could not be read might have held a better image of the kernel.
  const unread = result.diagnostics
    .filter((diagnostic) => !isFromReader(diagnostic))
    .map(({ rule, severity, message }) => ({ rule, severity, message }));
  return gpus.map((each) =>
    judgeLaunch(fatbins, name, each, { ...options, file: result.file }, unread),
  );
}

function onlyKernel(
  all: ReadonlySet<string>,
  pattern: KernelPattern | undefined,
  names: Names,
): string {
  pattern?.requireMatch();
  const matches = [...(pattern?.select(all) ?? all)];
  const exact = matches.filter((name) => pattern?.isExactly(name));
  const [name, ...others] = exact.length === 1 ? exact : matches;
  if (name === undefined) throw new UsageError("no kernel is defined here");
  if (others.length === 0) return name;
  const shown = matches.slice(0, 5).map((match) => quote(shortenName(names.demangle(match), 60)));
  throw new UsageError(
    `${matches.length} kernels could be meant: ${listedBriefly(shown, 5, matches.length)}. Name one with --kernel.`,
  );
}

/** The answer for a kernel of a file that has been read. */
export function judgeLaunch(
  fatbins: readonly Fatbin[],
  name: string,
  gpu: Gpu,
  options: LaunchOptions & { readonly file: string; readonly howToGive?: HowToGive },
  unread: readonly Diagnostic[] = [],
): LaunchResult {
  const launch = {
    ...launchOf(fatbins, name, gpu, options),
    howToGive: options.howToGive ?? withFlag,
  };
  const { block, grid, cluster, tile, sharedBytes } = launch;
  const { kernel, loaded } = launch.from;
  const diagnostics = [...unread, ...moduleErrors(launch), ...lintLaunch(launch)];
  const occupancy = occupancyOf(launch);
  return {
    file: options.file,
    kernel: name,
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
    blockFrom: options.block ? "given" : kernel.reqntid ? "reqntid" : "recommended",
    gridInBlocks:
      kernel.blocksareclusters && grid && cluster
        ? mapShape((axis) => grid[axis] * cluster[axis])
        : null,
    sharedBytes,
    maxRegisters: registerCondition(launch) ?? null,
    assumptions: loaded.failure ? [] : assumptionsOf(launch, options, occupancy),
  };
}

type KernelLaunch = Required<PlannedLaunch>;

function launchOf(
  fatbins: readonly Fatbin[],
  name: string,
  gpu: Gpu,
  options: LaunchOptions,
): KernelLaunch {
  const { shared, dynamicShared = 0, grid, cluster, tile, args } = options;
  if (shared !== undefined) requireCount("shared", shared, 0);
  requireCount("dynamicShared", dynamicShared, 0);
  if (shared !== undefined && options.dynamicShared !== undefined) {
    throw new UsageError("give the total shared memory or the dynamic part, not both");
  }
  const loaded = loadedKernel(copiesNamed(fatbins, name), resolve(fatbins, gpu, driverOf(options)));
  const kernel = listKernel(loaded, new GpuArch(gpu.sm));
  const sharedBytes =
    shared ?? Math.min(kernel.sharedBytes + dynamicShared, Number.MAX_SAFE_INTEGER);
  // A cubin that does not load says nothing of the registers on this GPU.
  const registers =
    options.registers ?? (loaded.failure ? undefined : (kernel.registers ?? undefined));
  if (registers !== undefined) requireCount("registers", registers, 0);
  const usage = { registers: registers ?? kernel.registerBudget ?? 0, sharedBytes };
  const block = options.block ?? kernel.reqntid ?? { x: bestBlock(kernel, gpu, usage) };
  return {
    ...planLaunch(kernel, gpu, { block, grid, cluster, tile, sharedBytes, registers }),
    from: { kernel, loaded, args: args === undefined ? undefined : parseHostArguments(args) },
  };
}

function occupancyOf(launch: KernelLaunch): LaunchOccupancy | null {
  const { gpu, block, sharedBytes } = launch;
  const { kernel, loaded } = launch.from;
  const registers = launch.registers ?? registerCondition(launch) ?? kernel.registerBudget;
  if (loaded.failure || registers === null || !knowsOccupancy(gpu, sharedBytes)) return null;
  const usage = { threads: Math.min(volume(block), 2 ** 32), registers, sharedBytes };
  return {
    ...occupancyOn(gpu, usage),
    registers,
    registersAssumed: launch.registers === undefined,
    byBlockSize: occupancyByBlockSize(kernel, gpu, usage),
    nextStep: nextOccupancyStep(gpu, usage),
  };
}

function assumptionsOf(
  { from: { kernel }, howToGive }: KernelLaunch,
  options: LaunchOptions,
  occupancy: LaunchOccupancy | null,
): string[] {
  const { shared, dynamicShared, grid, driver } = options;
  const amount =
    occupancy?.registers === kernel.registerBudget ? "its whole budget" : "the most that fit";
  return [
    occupancy?.registersAssumed &&
      `A thread uses ${occupancy.registers} registers, ${amount}. Give the real use (from \`ptxas -v\`) ${howToGive("registers")}.`,
    (shared ?? dynamicShared) === undefined &&
      `There is no dynamic shared memory. Give it ${howToGive("dynamic-shared")}.`,
    !grid && `The grid is within the limits. Give it ${howToGive("grid")}.`,
    driver === undefined && `The driver is new enough. Give it ${howToGive("driver")}.`,
  ].filter((assumption) => typeof assumption === "string");
}
