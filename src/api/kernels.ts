import { definitionsOf, listKernel } from "../analysis/kernel/kernels.js";
import { planLaunch, type Launch } from "../analysis/launch/launch.js";
import { occupancyOn, type BlockUsage, type Occupancy } from "../analysis/launch/occupancy.js";
import { Bodies } from "../analysis/module/bodies.js";
import { targetError } from "../analysis/module/compatibility.js";
import { fatbinsOfModule } from "../input/text.js";
import { lintLaunch } from "../lint/engine.js";
import type { LaunchBounds, ListedKernel, ListedParameter } from "../model/kernel.js";
import type { FunctionHeader, ParameterType, PtxModule } from "../syntax/ast.js";
import { toArch, type GpuArch } from "../targets/gpu-arch.js";
import { toGpu, type Target } from "../targets/target.js";
import { isRecord, requireArgument, requireCount, requireObject } from "../text/argument.js";
import type { Diagnostic } from "../text/diagnostic.js";
import { forgetLastMatch } from "../text/source-text.js";
import { isHeader, requireHeader, toSourceModule } from "./modules.js";
import * as bounds from "../analysis/kernel/launch-bounds.js";

/** A parameter of a kernel in PTX. */
export interface KernelParameter extends Partial<Pick<ListedParameter, "ptr" | "length">> {
  readonly name: string;
  /** Of one element, for an array. */
  readonly type: ParameterType;
  /** Null if it depends on an architecture, and none is known. */
  readonly offset: number | null;
  readonly size: number;
  readonly align: number;
  /** A hidden parameter takes its room, but the cubin does not list it. */
  readonly hidden: boolean;
}

/** A kernel that a module defines. What depends on an architecture is null when none is known. */
export interface Kernel
  extends
    LaunchBounds,
    Pick<ListedKernel, "name" | "isa" | "target" | "arch" | "registerBudget" | "paramBytes"> {
  readonly line: number;
  readonly params: readonly KernelParameter[];
  /** Static shared memory, as `ptxas -v` prints it. `kernelsOf` always gives it. */
  readonly sharedBytes?: number;
}

/** A kernel from `kernelsOf` or `query.bounds`, or the bounds of a header alone. */
export type Launchable = LaunchBounds &
  Partial<Pick<ListedKernel, "target" | "registers" | "sharedBytes">>;

/** The bounds that a header states. Of a repeated directive, the last counts. */
export function launchBoundsOf(header: FunctionHeader): LaunchBounds {
  requireHeader("header", header);
  return bounds.launchBoundsOf(header);
}

/** Each kernel that the module defines, laid out for `arch`, or else for the module's own `.target`. */
export function kernelsOf(module: PtxModule, arch?: GpuArch | string): Kernel[] {
  const source = toSourceModule(module);
  const chosen = arch === undefined ? undefined : toArch(arch);
  const fatbin = fatbinsOfModule(source)[0]!;
  const definitions = definitionsOf(source, new Bodies(source));
  forgetLastMatch();
  // What is null for a cubin is never null for PTX.
  return definitions.map(
    (definition) => listKernel({ definition, image: fatbin.images[0]!, fatbin }, chosen) as Kernel,
  );
}

/**
 * Every reason that a launch breaks the kernel's bounds or the device's limits, as errors, and what
 * it must opt in to, as warnings. It does not lint the module: `query.launch` does.
 */
export function checkLaunch(
  subject: Launchable | FunctionHeader,
  target: Target | string,
  launch: Launch,
): Diagnostic[] {
  const isKernel = isHeader(subject)
    ? subject.kind === "entry"
    : isRecord(subject) && "maxntid" in subject;
  requireArgument(
    isKernel,
    "subject",
    "a kernel from `kernelsOf`, or the header of an `.entry`",
    subject,
  );
  const kernel: Launchable = isHeader(subject) ? bounds.launchBoundsOf(subject) : subject;
  const gpu = toGpu(target, "target");
  requireObject("launch", launch, "an object such as { block: { x: 256 } }");
  const { sharedBytes = kernel.sharedBytes, registers = kernel.registers ?? undefined } = launch;
  const planned = planLaunch(kernel, gpu, { ...launch, sharedBytes, registers });
  return [
    ...(kernel.target ? targetError(toArch(kernel.target), gpu) : []),
    ...lintLaunch(planned),
  ];
}

/**
 * How full an SM gets, by the method of the toolkit's `cuda_occupancy.h`. Throws a UsageError for a
 * device whose limits are not known.
 */
export function occupancy(target: Target | string, usage: BlockUsage): Occupancy {
  const gpu = toGpu(target, "target");
  requireObject("usage", usage, "an object such as { threads: 256, registers: 32 }");
  requireCount("threads", usage.threads, 1);
  requireCount("registers", usage.registers, 0);
  requireCount("sharedBytes", usage.sharedBytes ?? 0, 0);
  requireCount("barriers", usage.barriers ?? 0, 0);
  return occupancyOn(gpu, usage);
}
