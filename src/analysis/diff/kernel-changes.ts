import type { LaunchBounds, ListedKernel, ListedParameter } from "../../model/kernel.js";
import type { ParameterType } from "../../syntax/ast.js";
import { toArch } from "../../targets/gpu-arch.js";
import { CLUSTERS, type Gpu, gpuAt } from "../../targets/gpus.js";
import { counted } from "../../text/phrase.js";
import { largestBlock, requiredCluster } from "../kernel/launch-bounds.js";
import { threadsThatFit } from "../kernel/register-budget.js";
import { showShape, volume } from "../kernel/shape.js";
import { bestOccupancy } from "../launch/block-sizes.js";
import { isOpaque } from "../module/requirements.js";

/** For a kind that has a figure, the way in which it gets worse. Any other is worse only if it breaks. */
const KINDS = {
  "kernel-added": null,
  "kernel-removed": null,
  "param-added": null,
  "param-removed": null,
  "param-changed": null,
  block: null,
  cluster: null,
  grid: null,
  "register-budget": "lower",
  registers: "higher",
  "shared-memory": "higher",
  stack: "higher",
  spills: "higher",
  occupancy: "lower",
  "function-removed": null,
  "function-changed": null,
  "variable-removed": null,
  "variable-changed": null,
  gpus: null,
  driver: null,
  jit: "higher",
} as const;

export type ChangeKind = keyof typeof KINDS;

export const CHANGE_KINDS = Object.keys(KINDS) as ChangeKind[];

/** One change to what callers depend on. */
export interface InterfaceChange {
  readonly kind: ChangeKind;
  readonly breaking: boolean;
  /** The name of the kernel, function or variable, or null for a change to the whole file. */
  readonly kernel: string | null;
  /** What changed, and what a caller must do. */
  readonly message: string;
  /** Present where the change has a figure. For `jit`, it is a number of kernels. */
  readonly before?: number;
  readonly after?: number;
  /** For spills or occupancy that got worse: the bound that changed with them. */
  readonly likelyCause?: "block" | "register-budget";
}

export function isForTheWorse({ kind, breaking, before = 0, after = 0 }: KernelChange): boolean {
  return (
    breaking ||
    (KINDS[kind] === "higher" && after > before) ||
    (KINDS[kind] === "lower" && after < before)
  );
}

function figures(
  before: number | null,
  after: number | null,
): Pick<KernelChange, "before" | "after"> {
  return before === null || after === null ? {} : { before, after };
}

/** A figure that both sides have, and whose change breaks no caller. */
function* figureChange(
  kind: ChangeKind,
  before: number | null | undefined,
  after: number | null | undefined,
  describe: (was: number, is: number) => string,
): Generator<KernelChange> {
  if (typeof before !== "number" || typeof after !== "number" || before === after) return;
  yield { kind, breaking: false, message: describe(before, after), before, after };
}

export const NO_ACTION = "Callers do not need to change.";

export type KernelChange = Omit<InterfaceChange, "kernel">;

/** Occupancy is compared on `gpu`. */
export function* kernelChanges(
  before: ListedKernel,
  after: ListedKernel,
  gpu: Gpu | undefined,
): Generator<KernelChange> {
  // A cubin leaves out hidden parameters, and gives an opaque one no place.
  const comparable = ({ params }: ListedKernel): readonly ListedParameter[] =>
    before.image === after.image
      ? params
      : params.filter(({ hidden, size }) => !hidden && size > 0);
  yield* parameterChanges(comparable(before), comparable(after));
  yield* blockChange(before, after);
  yield* clusterChange(before, after);
  if (before.blocksareclusters !== after.blocksareclusters) {
    const [unit, operation] = after.blocksareclusters
      ? ["clusters, not blocks", "Divide"]
      : ["blocks, not clusters", "Multiply"];
    yield {
      kind: "grid",
      breaking: true,
      message: `the grid now counts ${unit}. ${operation} each grid by the cluster.`,
    };
  }
  if (before.registerBudget !== after.registerBudget) {
    const message = `the register budget went from ${before.registerBudget} to ${after.registerBudget}. ${NO_ACTION}`;
    yield {
      kind: "register-budget",
      breaking: false,
      message,
      ...figures(before.registerBudget, after.registerBudget),
    };
  }
  yield* figureChange(
    "shared-memory",
    before.dynamicSharedBytes,
    after.dynamicSharedBytes,
    (was, is) =>
      `Triton's record gives ${is} bytes of dynamic shared memory; it gave ${was}. Launch with that.`,
  );
  if (before.image !== "cubin" || after.image !== "cubin") return;
  yield* resourceChanges(before, after);
  const likelyCause = !blockChange(before, after).next().done
    ? "block"
    : before.registerBudget !== after.registerBudget && "register-budget";
  for (const change of speedChanges(before, after, gpu)) {
    yield likelyCause && isForTheWorse(change) ? { ...change, likelyCause } : change;
  }
}

function* speedChanges(
  before: ListedKernel,
  after: ListedKernel,
  gpu: Gpu | undefined,
): Generator<KernelChange> {
  yield* figureChange(
    "spills",
    before.spills,
    after.spills,
    (was, is) => `the kernel has ${counted(is, "spill or refill instruction")}; it had ${was}.`,
  );
  if (!gpu) return;
  yield* figureChange(
    "occupancy",
    bestOccupancy(before, gpu),
    bestOccupancy(after, gpu),
    (was, is) => `the best occupancy is ${is}%; it was ${was}%.`,
  );
}

function* resourceChanges(before: ListedKernel, after: ListedKernel): Generator<KernelChange> {
  const limits = gpuAt(toArch(after.arch!).base)?.limits;
  if (before.registers && after.registers && before.registers !== after.registers) {
    const was = Math.min(
      largestBlock(before),
      largestBlock(after),
      threadsThatFit(before.registers, limits),
    );
    const is = threadsThatFit(after.registers, limits);
    const advice = is < was ? `A block may now have ${is} threads at most, not ${was}.` : NO_ACTION;
    const message = `a thread uses ${after.registers} registers; it used ${before.registers}. ${advice}`;
    yield {
      kind: "registers",
      breaking: is < was,
      message,
      ...figures(before.registers, after.registers),
    };
  }
  yield* figureChange("shared-memory", before.sharedBytes, after.sharedBytes, (was, is) => {
    const advice =
      is > was ? `A launch has ${is - was} bytes less room for dynamic shared memory.` : NO_ACTION;
    return `static shared memory is ${is} bytes; it was ${was}. ${advice}`;
  });
  yield* figureChange(
    "stack",
    before.stackBytes,
    after.stackBytes,
    (was, is) => `a thread's stack is ${is} bytes; it was ${was}. ${NO_ACTION}`,
  );
}

/** Parameters pair by position, since a caller passes no names. */
function* parameterChanges(
  before: readonly ListedParameter[],
  after: readonly ListedParameter[],
): Generator<KernelChange> {
  // Older compilers never write `.ptr`, so its absence means something only beside its presence.
  const showsPointers = [before, after].every((params) => params.some(({ ptr }) => ptr));
  for (let index = 0; index < Math.max(before.length, after.length); index++) {
    const [old, current] = [before[index], after[index]];
    if (!old || !current) {
      const { type, size } = (old ?? current)!;
      const what = `parameter ${index} (${type ? `.${type}, ` : ""}${counted(size, "byte")})`;
      yield old
        ? {
            kind: "param-removed",
            breaking: true,
            message: `${what} was removed. Stop passing it.`,
          }
        : { kind: "param-added", breaking: true, message: `${what} was added. Pass it.` };
      continue;
    }
    const [was, is] = [classOf(old.type), classOf(current.type)];
    const differences = [
      was && is && was !== is && `is .${current.type}, not .${old.type}`,
      showsPointers &&
        !old.ptr !== !current.ptr &&
        (current.ptr ? "is a pointer" : "is not a pointer"),
      old.ptr?.space &&
        current.ptr?.space &&
        old.ptr.space !== current.ptr.space &&
        `points to .${current.ptr.space}, not .${old.ptr.space}`,
      old.size !== current.size && `has ${counted(current.size, "byte")}, not ${old.size}`,
      old.offset !== current.offset && `is at offset ${current.offset}, not ${old.offset}`,
      old.hidden !== current.hidden && (current.hidden ? "is hidden" : "is not hidden"),
    ].filter((difference) => typeof difference === "string");
    if (differences.length === 0) continue;
    const message = `parameter ${index} changed: it ${differences.join("; ")}. Pack the arguments to match.`;
    yield { kind: "param-changed", breaking: true, message };
  }
}

/** Untyped bits have no class: compilers write `.b32` for integers and floats alike. */
function classOf(type: ParameterType | null): string | undefined {
  if (type === null) return undefined;
  if (isOpaque(type)) return type;
  if (type.startsWith("b")) return undefined;
  return type.startsWith("f") ? "float" : "integer";
}

function* blockChange(before: LaunchBounds, after: LaunchBounds): Generator<KernelChange> {
  const rule = (kernel: LaunchBounds): string =>
    kernel.reqntid
      ? `exactly ${showShape(kernel.reqntid)}`
      : `at most ${counted(largestBlock(kernel), "thread")}`;
  if (rule(before) === rule(after)) return;
  const breaking = after.reqntid !== null || largestBlock(after) < largestBlock(before);
  const advice = breaking ? "Launch with such a block." : NO_ACTION;
  yield {
    kind: "block",
    breaking,
    message: `a block must be ${rule(after)}; it was ${rule(before)}. ${advice}`,
    ...figures(largestBlock(before), largestBlock(after)),
  };
}

function* clusterChange(before: LaunchBounds, after: LaunchBounds): Generator<KernelChange> {
  const maxBlocks = (kernel: LaunchBounds): number =>
    Math.min(
      volume(requiredCluster(kernel) ?? { x: kernel.maxclusterrank || Infinity }),
      CLUSTERS.maxBlocks,
    );
  const mustBeGiven = (kernel: LaunchBounds): boolean =>
    kernel.explicitcluster && !requiredCluster(kernel);
  const rule = (kernel: LaunchBounds): string => {
    const required = requiredCluster(kernel);
    if (required) return `exactly ${showShape(required)}`;
    return `${mustBeGiven(kernel) ? "required" : "optional"}, with at most ${counted(maxBlocks(kernel), "block")}`;
  };
  if (rule(before) === rule(after)) return;
  const breaking =
    !!requiredCluster(after) ||
    maxBlocks(after) < maxBlocks(before) ||
    (mustBeGiven(after) && !mustBeGiven(before));
  const advice = breaking
    ? "Launch with such a cluster, and a grid that it divides."
    : requiredCluster(before)
      ? "A caller that still wants that cluster must now give it."
      : NO_ACTION;
  yield {
    kind: "cluster",
    breaking,
    message: `a cluster is ${rule(after)}; it was ${rule(before)}. ${advice}`,
  };
}
