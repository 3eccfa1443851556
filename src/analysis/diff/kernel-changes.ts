import type { LaunchBounds, ListedKernel, ListedParameter, Shape } from "../../model/kernel.js";
import type { ModuleSymbol } from "../../model/symbol.js";
import type { ParameterType } from "../../syntax/ast.js";
import { toArch, GpuArch } from "../../targets/gpu-arch.js";
import { CLUSTERS, type Gpu, gpuAt } from "../../targets/gpus.js";
import { largestBlock, requiredCluster } from "../kernel/launch-bounds.js";
import { threadsThatFit } from "../kernel/register-budget.js";
import { volume } from "../kernel/shape.js";
import { bestOccupancy } from "../launch/block-sizes.js";
import type { Destination } from "../module/compatibility.js";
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

/** What changed, with the facts that its sentence needs. */
export type Change = {
  readonly kind: ChangeKind;
  readonly breaking: boolean;
  /** Present where the change has a figure. For `jit`, it is a number of kernels. */
  readonly before?: number;
  readonly after?: number;
  /** For spills or occupancy that got worse: the bound that changed with them. */
  readonly likelyCause?: "block" | "register-budget";
} & (
  | { readonly of: "figure" | "dynamic shared" | "kernel" | "grid in clusters" | "grid in blocks" }
  | { readonly of: "registers"; readonly threads: Pair<number> }
  | { readonly of: "parameter"; readonly index: number; readonly param: ListedParameter }
  | {
      readonly of: "layout";
      readonly index: number;
      readonly params: Pair<ListedParameter>;
      readonly differences: readonly ParameterField[];
    }
  | { readonly of: "block" | "cluster"; readonly rules: Pair<ShapeRule> }
  | { readonly of: "export"; readonly symbols: readonly [ModuleSymbol, ModuleSymbol | undefined] }
  | { readonly of: "file"; readonly gpus: readonly Destination[] }
  | { readonly of: "isa"; readonly isas: Pair<string> }
);

type Pair<T> = readonly [before: T, after: T];

/** The blocks or the clusters that a launch may have. */
export type ShapeRule =
  { readonly exactly: Shape } | { readonly most: number; readonly isRequired?: boolean };

export function isForTheWorse({
  kind,
  breaking,
  before = 0,
  after = 0,
}: Pick<Change, "kind" | "breaking" | "before" | "after">): boolean {
  return (
    breaking ||
    (KINDS[kind] === "higher" && after > before) ||
    (KINDS[kind] === "lower" && after < before)
  );
}

/** Occupancy is compared on `gpu`. */
export function* kernelChanges(
  before: ListedKernel,
  after: ListedKernel,
  gpu: Gpu | undefined,
): Generator<Change> {
  const both = <T>(read: (kernel: ListedKernel) => T): Pair<T> => [read(before), read(after)];
  // A cubin leaves out hidden parameters, and gives an opaque one no place.
  yield* parameterChanges(
    both(({ params }) =>
      before.image === after.image
        ? params
        : params.filter(({ hidden, size }) => !hidden && size > 0),
    ),
  );
  const block = blockChange(before, after);
  yield* [block, clusterChange(before, after)].filter((change) => !!change);
  if (before.blocksareclusters !== after.blocksareclusters) {
    yield {
      kind: "grid",
      breaking: true,
      of: after.blocksareclusters ? "grid in clusters" : "grid in blocks",
    };
  }
  /** A figure that both sides have, and whose change breaks no caller. */
  const changeOf = (
    kind: ChangeKind,
    [was, is]: Pair<number | null | undefined>,
    of: "figure" | "dynamic shared" = "figure",
  ): Change[] =>
    typeof was === "number" && typeof is === "number" && was !== is
      ? [{ kind, breaking: false, before: was, after: is, of }]
      : [];
  yield* changeOf("register-budget", [before.registerBudget, after.registerBudget]);
  yield* changeOf(
    "shared-memory",
    [before.dynamicSharedBytes, after.dynamicSharedBytes],
    "dynamic shared",
  );
  if (before.image !== "cubin" || after.image !== "cubin") return;
  const limits = gpuAt(toArch(after.arch!).base)?.limits;
  for (const change of changeOf("registers", [before.registers, after.registers])) {
    const was = Math.min(...both(largestBlock), threadsThatFit(change.before!, limits));
    const is = threadsThatFit(change.after!, limits);
    yield { ...change, breaking: is < was, of: "registers", threads: [was, is] };
  }
  yield* changeOf("shared-memory", [before.sharedBytes, after.sharedBytes]);
  yield* changeOf("stack", [before.stackBytes, after.stackBytes]);
  const likelyCause = block
    ? "block"
    : before.registerBudget !== after.registerBudget && "register-budget";
  const occupancy = both((each) => gpu && bestOccupancy(each, gpu));
  for (const change of [
    ...changeOf("spills", [before.spills, after.spills]),
    ...changeOf("occupancy", occupancy),
  ]) {
    yield likelyCause && isForTheWorse(change) ? { ...change, likelyCause } : change;
  }
}

/** What a caller depends on in a parameter. Where one side does not show it, it is not compared. */
const PARAMETER_FIELDS = {
  type: ({ type }) => classOf(type),
  pointer: ({ ptr }, showsPointers) => (showsPointers ? !ptr : undefined),
  space: ({ ptr }) => ptr?.space ?? undefined,
  size: ({ size }) => size,
  offset: ({ offset }) => offset,
  hidden: ({ hidden }) => hidden,
} as const satisfies Record<string, (param: ListedParameter, showsPointers: boolean) => unknown>;

export type ParameterField = keyof typeof PARAMETER_FIELDS;

/** Parameters pair by position, since a caller passes no names. */
function* parameterChanges([before, after]: Pair<readonly ListedParameter[]>): Generator<Change> {
  // Older compilers never write `.ptr`, so its absence means something only beside its presence.
  const showsPointers = [before, after].every((params) => params.some(({ ptr }) => ptr));
  for (let index = 0; index < Math.max(before.length, after.length); index++) {
    const [old, current] = [before[index], after[index]];
    if (!old || !current) {
      const param = (old ?? current)!;
      yield {
        kind: old ? "param-removed" : "param-added",
        breaking: true,
        of: "parameter",
        index,
        param,
      };
      continue;
    }
    const differences = (Object.keys(PARAMETER_FIELDS) as ParameterField[]).filter((field) => {
      const [was, is] = [old, current].map((param) =>
        PARAMETER_FIELDS[field](param, showsPointers),
      );
      return was !== undefined && is !== undefined && was !== is;
    });
    if (differences.length === 0) continue;
    yield {
      kind: "param-changed",
      breaking: true,
      of: "layout",
      index,
      params: [old, current],
      differences,
    };
  }
}

/** Untyped bits have no class: compilers write `.b32` for integers and floats alike. */
function classOf(type: ParameterType | null): string | undefined {
  if (type === null || type.startsWith("b")) return undefined;
  if (isOpaque(type)) return type;
  return type.startsWith("f") ? "float" : "integer";
}

function blockChange(...both: Pair<LaunchBounds>): Change | false {
  const ruleOf = (kernel: LaunchBounds): ShapeRule =>
    kernel.reqntid ? { exactly: kernel.reqntid } : { most: largestBlock(kernel) };
  const [before, after] = [largestBlock(both[0]), largestBlock(both[1])];
  const rules = [ruleOf(both[0]), ruleOf(both[1])] as const;
  const breaking = "exactly" in rules[1] || after < before;
  return differ(rules) && { kind: "block", breaking, before, after, of: "block", rules };
}

function clusterChange(before: LaunchBounds, after: LaunchBounds): Change | false {
  const maxBlocks = (kernel: LaunchBounds): number =>
    Math.min(
      volume(requiredCluster(kernel) ?? { x: kernel.maxclusterrank || Infinity }),
      CLUSTERS.maxBlocks,
    );
  const mustBeGiven = (kernel: LaunchBounds): boolean =>
    kernel.explicitcluster && !requiredCluster(kernel);
  const ruleOf = (kernel: LaunchBounds): ShapeRule => {
    const exactly = requiredCluster(kernel);
    return exactly ? { exactly } : { most: maxBlocks(kernel), isRequired: mustBeGiven(kernel) };
  };
  const rules = [ruleOf(before), ruleOf(after)] as const;
  const breaking =
    "exactly" in rules[1] ||
    maxBlocks(after) < maxBlocks(before) ||
    (mustBeGiven(after) && !mustBeGiven(before));
  return differ(rules) && { kind: "cluster", breaking, of: "cluster", rules };
}

function differ([before, after]: Pair<ShapeRule>): boolean {
  return JSON.stringify(before) !== JSON.stringify(after);
}

/** A change, with what it is about and where it holds. */
export interface PlacedChange {
  /** The name of the kernel, function or variable, or null for a change to the whole file. */
  readonly kernel: string | null;
  readonly change: Change;
  readonly place?:
    | { readonly on: readonly Destination[] }
    | { readonly target: GpuArch | undefined }
    | { readonly library: string | null };
}
