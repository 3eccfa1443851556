import { type Package, fatbinsOf, withContents } from "../../model/package.js";
import { isFromReader } from "../../syntax/reader-rules.js";
import { compareVersions } from "../../syntax/version.js";
import { type Gpu, GPUS } from "../../targets/gpus.js";
import { releaseOf } from "../../targets/toolkits.js";
import { groupBy } from "../../text/group.js";
import { awaitsLink } from "../link/as-linked.js";
import { type Coverage, coverageOf } from "../load/coverage.js";
import { inventoryOf } from "../load/inventory.js";
import { imagesOf } from "../load/resolve.js";
import { type Destination } from "../module/compatibility.js";
import type { PlacedChange } from "./kernel-changes.js";

/** For each GPU that loads a file, the drivers with which it does. */
type Loading = ReadonlyMap<Gpu, Coverage["drivers"]>;

/** What changed in which GPUs and drivers load a file. */
export function* loadingChanges(
  before: Package,
  after: Package,
  isBinary: boolean,
): Generator<PlacedChange> {
  const images = [before, after].map((file) => imagesOf(fatbinsOf(file)));
  // Headers with no preamble say nothing of where they load.
  if (images.flat().some(({ kind, arch }) => kind === "ptx" && !arch)) return;
  const [was, is] = [loadingGpus(before), loadingGpus(after)];
  for (const [from, to, breaking] of [
    [was, is, true],
    [is, was, false],
  ] as const) {
    const gpus = [...from.keys()].filter((gpu) => !to.has(gpu));
    if (gpus.length > 0) {
      yield { kernel: null, change: { kind: "gpus", breaking, of: "file", gpus } };
    }
  }
  if (isBinary) return yield* driverChanges(was, is);
  const [old, now] = images.map((all) =>
    all
      .flatMap(({ isa }) => isa ?? [])
      .sort(compareVersions)
      .at(-1),
  );
  if (!old || !now || (releaseOf(old)?.driver ?? old) === (releaseOf(now)?.driver ?? now)) return;
  const breaking = compareVersions(now, old) > 0;
  yield { kernel: null, change: { kind: "driver", breaking, of: "isa", isas: [old, now] } };
}

/** How a file was saved, and what it must be linked with, are not a part of its interface. */
export function asInterface(file: Package): Package {
  // What one of its own objects defines must be there for each architecture.
  const own = new Set(
    imagesOf(fatbinsOf(file).filter(awaitsLink)).flatMap(({ contents }) =>
      [...(contents?.object?.symbols ?? []), ...(contents?.exports ?? [])].map(({ name }) => name),
    ),
  );
  return withContents(file, (contents) => ({
    ...contents,
    errors: contents.errors.filter((error) => !isFromReader(error)),
    unresolved: contents.unresolved.filter((name) => own.has(name)),
  }));
}

function loadingGpus(file: Package): Loading {
  const inventory = inventoryOf(file);
  const coverages = GPUS.map((gpu) => coverageOf(inventory, { gpu }));
  return new Map(coverages.filter(({ loads }) => loads).map(({ gpu, drivers }) => [gpu, drivers]));
}

function* driverChanges(was: Loading, is: Loading): Generator<PlacedChange> {
  const firstsOf = (gpu: Gpu): (number | undefined)[] => [was.get(gpu)?.first, is.get(gpu)?.first];
  for (const on of groupBy(is.keys(), (gpu) => firstsOf(gpu).join()).values()) {
    const [before, after] = firstsOf(on[0]!);
    if (before === undefined || after === undefined || before === after) continue;
    const change = {
      kind: "driver",
      breaking: after > before,
      before,
      after,
      of: "figure",
    } as const;
    yield { kernel: null, change, place: { on } };
  }
}

/** The kernels that a GPU got from a cubin and now gets from PTX, or the other way round. */
export interface JitMove {
  readonly to: Destination;
  readonly isLoss: boolean;
}

export function* jitChanges(moves: readonly JitMove[]): Generator<PlacedChange> {
  for (const [isLoss, own] of groupBy(moves, (move) => move.isLoss)) {
    for (const [count, gpus] of groupBy(
      groupBy(own, ({ to }) => to),
      ([, { length }]) => length,
    )) {
      const [before, after] = isLoss ? [0, count] : [count, 0];
      const change = { kind: "jit", breaking: false, before, after, of: "figure" } as const;
      yield { kernel: null, change, place: { on: gpus.map(([to]) => to) } };
    }
  }
}
