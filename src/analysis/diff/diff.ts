import type { KernelDefinition } from "../../model/kernel.js";
import type { Load } from "../../model/load.js";
import { type Fatbin, type KernelCopy, type Package, fatbinsOf } from "../../model/package.js";
import { stableName } from "../../names/build-hash.js";
import { ARCHS_BY_LAYOUT } from "../../targets/allocation.js";
import { targetMismatch } from "../../targets/architectures.js";
import type { GpuArch } from "../../targets/gpu-arch.js";
import { gpuAt, GPUS } from "../../targets/gpus.js";
import { groupBy, getOrAdd } from "../../text/group.js";
import { copiesIn, type DistinctKernel, distinctKernels } from "../kernel/identity.js";
import { defaultArch, listKernel } from "../kernel/kernels.js";
import { byFatbin } from "../load/loaded-kernel.js";
import { isDumped, resolve } from "../load/resolve.js";
import { describeImage } from "../load/select-image.js";
import { archOf, type Destination } from "../module/compatibility.js";
import { exportChanges } from "./export-changes.js";
import { kernelChanges, type Change, type PlacedChange } from "./kernel-changes.js";
import { jitChanges, type JitMove, loadingChanges, asInterface } from "./loading-changes.js";
import { pairKernels } from "./pair-kernels.js";

type File = readonly Fatbin[];

const REMOVED: Change = { kind: "kernel-removed", breaking: true, of: "kernel" };
const ADDED: Change = { kind: "kernel-added", breaking: false, of: "kernel" };
const LOST: Change = { kind: "gpus", breaking: true, of: "kernel" };

/** What changed for the callers of a file's kernels, on `arch` or else on every GPU. */
export function changesBetween(old: Package, current: Package, arch?: GpuArch): PlacedChange[] {
  const [before, after] = [asInterface(old), asInterface(current)];
  const [was, is] = [fatbinsOf(before), fatbinsOf(after)];
  const isBinary = [...was, ...is].some(({ origin }) => origin === "container");
  return [
    ...loadingChanges(before, after, isBinary),
    ...(isBinary ? changesByGpu(before, after, arch) : changesByModule(was, is, arch)),
    ...(isBinary ? [] : exportChanges(was, is)),
  ];
}

/** Kernels of PTX pair by name. Between two dumps, they pair by name and target. */
function* changesByModule(
  before: File,
  after: File,
  arch: GpuArch | undefined,
): Generator<PlacedChange> {
  const byTarget = [before, after].every((file) => file.some(isDumped));
  const [old, current] = [before, after].map((file) => byKernel(copiesIn(file), byTarget));
  const about = (
    { definition, image }: KernelCopy,
    { change, place }: Omit<PlacedChange, "kernel">,
  ): PlacedChange => {
    const where = place ?? (byTarget && { target: image.arch });
    return { kernel: definition.name, change, ...(where && { place: where }) };
  };

  for (const [key, olds] of old!) {
    const news = current!.get(key);
    if (!news) yield about(olds[0]!, { change: REMOVED });
    for (const [index, now] of news?.entries() ?? []) {
      for (const change of copyChanges(olds[index] ?? olds[0]!, now, arch)) {
        yield about(now, change);
      }
    }
  }
  for (const [key, [first]] of current!) if (!old!.has(key)) yield about(first!, { change: ADDED });
}

/** In binaries, each GPU pairs the kernels that it would load. */
function* changesByGpu(
  before: Package,
  after: Package,
  arch: GpuArch | undefined,
): Generator<PlacedChange> {
  const pairs = pairKernels(keptKernels(before), keptKernels(after));
  const inLibrary = ({ name, library }: DistinctKernel, change: Change): PlacedChange => ({
    kernel: name,
    change,
    place: { library },
  });
  for (const [old, now] of pairs) if (!now) yield inLibrary(old!, REMOVED);
  /** The same change on several architectures is reported once. */
  const merged = new Map<string, PlacedChange & { place: { on: Destination[] } }>();
  const add = (kernel: string, change: Change, to: Destination): void => {
    const key = `${kernel} ${JSON.stringify(change, (field, value: unknown) => (field === "name" ? undefined : value))}`;
    getOrAdd(merged, key, () => ({ kernel, change, place: { on: [] } })).place.on.push(to);
  };
  const moves: JitMove[] = [];
  const compared = new Map<KernelDefinition, KernelDefinition>();
  const destinations: readonly Destination[] = arch ? [arch] : GPUS;
  for (const to of destinations) {
    const [was, is] = [before, after].map((file) =>
      byFatbin(resolve(file, to).filter(({ image, failure }) => image && !failure)),
    );
    // A GPU that lost the whole file has its own change.
    if (is!.size === 0) continue;
    const isListed = [...is!.values()].every(({ image }) => image!.contents);
    for (const [old, current] of pairs) {
      if (!old || !current) continue;
      const [olds, news] = [selectedCopies(old, was!), selectedCopies(current, is!)];
      if (olds.length === 0) continue;
      if (news.length === 0 && isListed) add(old.name, LOST, to);
      const [had, has] = [olds, news].map((copies) =>
        copies.some(({ image }) => image.kind === "cubin"),
      );
      if (news.length > 0 && had !== has) moves.push({ to, isLoss: had! });
      for (const [index, now] of news.entries()) {
        const then = olds[index] ?? olds[0]!;
        if (compared.get(now.definition) === then.definition) continue;
        compared.set(now.definition, then.definition);
        const isPtx = then.image.kind === "ptx" && now.image.kind === "ptx";
        for (const { change, place } of copyChanges(then, now, isPtx ? arch : archOf(to))) {
          add(now.definition.name, change, place?.on[0] ?? now.image.arch!);
        }
      }
    }
  }
  yield* jitChanges(moves);
  yield* merged.values();
  for (const [old, now] of pairs) if (!old) yield inLibrary(now!, ADDED);
}

/** Without those that a device link dropped. */
function keptKernels(file: Package): DistinctKernel[] {
  return distinctKernels(fatbinsOf(file)).filter(({ copies }) =>
    copies.some(({ fatbin }) => !fatbin.isLeftOver),
  );
}

function selectedCopies(
  { copies }: DistinctKernel,
  loads: ReadonlyMap<Fatbin, Load>,
): KernelCopy[] {
  return copies.filter(({ fatbin, image }) => loads.get(fatbin)?.image === image);
}

function copyChanges(
  before: KernelCopy,
  after: KernelCopy,
  arch: GpuArch | undefined,
): { change: Change; place?: { on: GpuArch[] } }[] {
  const changesOn = (chosen: GpuArch | undefined): Change[] => [
    ...kernelChanges(
      listKernel(before, chosen),
      listKernel(after, chosen),
      chosen && gpuAt(chosen.base),
    ),
  ];
  const target = after.image.arch;
  const changes = changesOn(arch ?? defaultArch(target)).map((change) => ({ change }));
  if (arch || changes.some(({ change }) => change.kind.startsWith("param-"))) return changes;
  // A parameter may stay where it is on the target, and move on a later GPU that loads the file.
  for (const later of ARCHS_BY_LAYOUT.filter(
    (other) => !target || !targetMismatch(target, other),
  )) {
    const moved = changesOn(later).filter(({ kind }) => kind === "param-changed");
    if (moved.length > 0) {
      return [...changes, ...moved.map((change) => ({ change, place: { on: [later] } }))];
    }
  }
  return changes;
}

/** A library may have a copy of a kernel for each source file that uses it. */
function byKernel(copies: readonly KernelCopy[], byTarget = false): Map<string, KernelCopy[]> {
  return groupBy(
    copies,
    ({ definition, image }) =>
      stableName(definition.name) + (byTarget ? ` ${describeImage(image)}` : ""),
  );
}
