import type { KernelDefinition } from "../../model/kernel.js";
import type { Load } from "../../model/load.js";
import type { Fatbin, KernelCopy } from "../../model/package.js";
import { withoutBuildHashes } from "../../names/build-hash.js";
import { ARCHS_BY_LAYOUT } from "../../targets/allocation.js";
import { targetMismatch } from "../../targets/architectures.js";
import type { GpuArch } from "../../targets/gpu-arch.js";
import { gpuAt, GPUS } from "../../targets/gpus.js";
import { groupBy } from "../../text/group.js";
import { listed, printable } from "../../text/phrase.js";
import { copiesIn, type DistinctKernel, distinctKernels } from "../kernel/identity.js";
import { defaultArch, listKernel } from "../kernel/kernels.js";
import { describeImage } from "../load/describe-failure.js";
import { byFatbin } from "../load/loaded-kernel.js";
import { isDumped, resolve } from "../load/resolve.js";
import { archOf, describeDestination, type Destination } from "../module/compatibility.js";
import { exportChanges } from "./export-changes.js";
import {
  type InterfaceChange,
  type KernelChange,
  kernelChanges,
  NO_ACTION,
} from "./kernel-changes.js";
import { jitChanges, type JitMove, loadingChanges } from "./loading-changes.js";
import { pairKernels } from "./pair-kernels.js";

type File = readonly Fatbin[];

const REMOVED = {
  kind: "kernel-removed",
  breaking: true,
  message: "the kernel was removed. Stop loading it.",
} as const;
const ADDED = {
  kind: "kernel-added",
  breaking: false,
  message: `the kernel was added. ${NO_ACTION}`,
} as const;

/** What changed for the callers of a file's kernels, on `arch` or else on every GPU. */
export function changesBetween(before: File, after: File, arch?: GpuArch): InterfaceChange[] {
  const isBinary = [before, after].some((file) =>
    file.some(({ origin }) => origin === "container"),
  );
  return [
    ...loadingChanges(before, after, isBinary),
    ...(isBinary ? changesByGpu(before, after, arch) : changesByModule(before, after, arch)),
    ...(isBinary ? [] : exportChanges(before, after)),
  ];
}

/** Kernels of PTX pair by name. Between two dumps, they pair by name and target. */
function* changesByModule(
  before: File,
  after: File,
  arch: GpuArch | undefined,
): Generator<InterfaceChange> {
  const byTarget = [before, after].every((file) => file.some(isDumped));
  const [old, current] = [before, after].map((file) => byKernel(copiesIn(file), byTarget));
  const about = ({ definition, image }: KernelCopy, change: KernelChange): InterfaceChange =>
    changeOf(definition.name, change, byTarget ? `for ${image.arch?.toNvccArch()},  ` : "");

  for (const [key, olds] of old!) {
    const news = current!.get(key);
    if (!news) yield about(olds[0]!, REMOVED);
    for (const [index, now] of news?.entries() ?? []) {
      for (const change of copyChanges(olds[index] ?? olds[0]!, now, arch)) {
        yield about(now, change);
      }
    }
  }
  for (const [key, [first]] of current!) if (!old!.has(key)) yield about(first!, ADDED);
}

/** In binaries, each GPU pairs the kernels that it would load. */
function* changesByGpu(
  before: File,
  after: File,
  arch: GpuArch | undefined,
): Generator<InterfaceChange> {
  const pairs = pairKernels(keptKernels(before), keptKernels(after));
  const where = ({ library }: DistinctKernel): string =>
    library === null ? "" : `in ${printable(library)}, `;
  for (const [old, now] of pairs) if (!now) yield changeOf(old!.name, REMOVED, where(old!));
  /** The same change on several architectures is reported once. */
  const merged = new Map<string, { name: string; change: KernelChange; places: Set<string> }>();
  const add = (name: string, change: KernelChange, place: string): void => {
    const key = `${name} ${change.message}`;
    if (!merged.has(key)) merged.set(key, { name, change, places: new Set() });
    merged.get(key)!.places.add(place);
  };
  const moves: JitMove[] = [];
  const compared = new Map<KernelDefinition, KernelDefinition>();
  const destinations: readonly Destination[] = arch ? [arch] : GPUS;
  for (const to of destinations) {
    const [was, is] = [before, after].map((file) =>
      byFatbin(resolve(file, to).filter(({ image }) => image)),
    );
    // A GPU that lost the whole file has its own change.
    if (is!.size === 0) continue;
    const isListed = [...is!.values()].every(({ image }) => image!.contents);
    for (const [old, current] of pairs) {
      if (!old || !current) continue;
      const [olds, news] = [selectedCopies(old, was!), selectedCopies(current, is!)];
      if (olds.length === 0) continue;
      if (news.length === 0 && isListed) add(old.name, LOST, describeDestination(to));
      const [had, has] = [olds, news].map((copies) =>
        copies.some(({ image }) => image.kind === "cubin"),
      );
      if (news.length > 0 && had !== has) moves.push({ to, isLoss: had! });
      for (const [index, now] of news.entries()) {
        const then = olds[index] ?? olds[0]!;
        if (compared.get(now.definition) === then.definition) continue;
        compared.set(now.definition, then.definition);
        const isPtx = then.image.kind === "ptx" && now.image.kind === "ptx";
        for (const change of copyChanges(then, now, isPtx ? arch : archOf(to))) {
          add(now.definition.name, change, now.image.arch!.toNvccArch());
        }
      }
    }
  }
  yield* jitChanges(moves);
  for (const { name, change, places } of merged.values()) {
    yield changeOf(name, change, `on ${listed([...places])}, `);
  }
  for (const [old, now] of pairs) if (!old) yield changeOf(now!.name, ADDED, where(now!));
}

/** Without those that a device link dropped. */
function keptKernels(file: File): DistinctKernel[] {
  return distinctKernels(file).filter(({ copies }) =>
    copies.some(({ fatbin }) => !fatbin.isLeftOver),
  );
}

function selectedCopies(
  { copies }: DistinctKernel,
  loads: ReadonlyMap<Fatbin, Load>,
): KernelCopy[] {
  return copies.filter(({ fatbin, image }) => loads.get(fatbin)?.image === image);
}

const LOST = {
  kind: "gpus",
  breaking: true,
  message: "the kernel no longer loads. Keep the old file for that.",
} as const;

function changeOf(
  kernel: string,
  { kind, breaking, message, ...rest }: KernelChange,
  place = "",
): InterfaceChange {
  return { kind, breaking, kernel, message: place + message, ...rest };
}

function copyChanges(
  before: KernelCopy,
  after: KernelCopy,
  arch: GpuArch | undefined,
): KernelChange[] {
  const changesOn = (chosen: GpuArch | undefined): KernelChange[] => [
    ...kernelChanges(
      listKernel(before, chosen),
      listKernel(after, chosen),
      chosen && gpuAt(chosen.base),
    ),
  ];
  const target = after.image.arch;
  const changes = changesOn(arch ?? defaultArch(target));
  if (arch || changes.some(({ kind }) => kind.startsWith("param-"))) return changes;
  // A parameter may stay where it is on the target, and move on a later GPU that loads the file.
  for (const later of ARCHS_BY_LAYOUT.filter(
    (other) => !target || !targetMismatch(target, other),
  )) {
    const moved = changesOn(later).filter(({ kind }) => kind === "param-changed");
    const prefix = `on ${later.toNvccArch()}, `;
    if (moved.length > 0) {
      return [
        ...changes,
        ...moved.map((change) => ({ ...change, message: prefix + change.message })),
      ];
    }
  }
  return changes;
}

/** A library may have a copy of a kernel for each source file that uses it. */
function byKernel(copies: readonly KernelCopy[], byTarget = false): Map<string, KernelCopy[]> {
  return groupBy(
    copies,
    ({ definition, image }) =>
      withoutBuildHashes(definition.name) + (byTarget ? ` ${describeImage(image)}` : ""),
  );
}
