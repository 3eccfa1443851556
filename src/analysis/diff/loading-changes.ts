import type { Fatbin } from "../../model/package.js";
import { isFromReader } from "../../syntax/reader-rules.js";
import { compareVersions } from "../../syntax/version.js";
import { describeFirstDriver } from "../../targets/drivers.js";
import { describeGpu, type Gpu, GPUS } from "../../targets/gpus.js";
import { releaseOf } from "../../targets/toolkits.js";
import { groupBy } from "../../text/group.js";
import { counted, listed } from "../../text/phrase.js";
import { type Coverage, coverageOf } from "../load/coverage.js";
import { inventoryOf } from "../load/inventory.js";
import { describeDestination, type Destination } from "../module/compatibility.js";
import { type InterfaceChange, NO_ACTION } from "./kernel-changes.js";

type File = readonly Fatbin[];

/** What changed in which GPUs and drivers load a file. */
export function* loadingChanges(
  before: File,
  after: File,
  isBinary: boolean,
): Generator<InterfaceChange> {
  // Headers with no preamble say nothing of where they load.
  if (
    [...before, ...after].some(({ images }) =>
      images.some(({ kind, arch }) => kind === "ptx" && !arch),
    )
  ) {
    return;
  }
  const [was, is] = [loadingGpus(before), loadingGpus(after)];
  const lost = [...was.keys()].filter((gpu) => !is.has(gpu)).map(describeGpu);
  const gained = [...is.keys()].filter((gpu) => !was.has(gpu)).map(describeGpu);
  if (lost.length > 0) {
    const message = `the file no longer loads on ${listed(lost)}. Keep the old file for those GPUs.`;
    yield { kind: "gpus", breaking: true, kernel: null, message };
  }
  if (gained.length > 0) {
    const message = `the file now loads on ${listed(gained)}. ${NO_ACTION}`;
    yield { kind: "gpus", breaking: false, kernel: null, message };
  }
  yield* isBinary ? driverChanges(was, is) : isaChange(newestIsa(before), newestIsa(after));
}

/** How a file was saved, and what it must be linked with, are not a part of its interface. */
function loadingGpus(file: File): Map<Gpu, Coverage["drivers"]> {
  const fatbins = file.map((fatbin) => ({
    ...fatbin,
    images: fatbin.images.map(({ contents, ...label }) => ({
      ...label,
      contents: contents && {
        ...contents,
        errors: contents.errors.filter((error) => !isFromReader(error)),
        unresolved: [],
      },
    })),
  }));
  const inventory = inventoryOf({ fatbins, unread: [] });
  const gpus = new Map<Gpu, Coverage["drivers"]>();
  for (const gpu of GPUS) {
    const { loads, drivers } = coverageOf(inventory, { gpu });
    if (loads) gpus.set(gpu, drivers);
  }
  return gpus;
}

function* driverChanges(
  was: ReadonlyMap<Gpu, Coverage["drivers"]>,
  is: ReadonlyMap<Gpu, Coverage["drivers"]>,
): Generator<InterfaceChange> {
  const groups = new Map<string, { from: number; to: number; gpus: string[] }>();
  for (const [gpu, drivers] of is) {
    const [from, to] = [was.get(gpu)?.first, drivers?.first];
    if (from === undefined || to === undefined || from === to) continue;
    const key = `${from} ${to}`;
    if (!groups.has(key)) groups.set(key, { from, to, gpus: [] });
    groups.get(key)!.gpus.push(describeGpu(gpu));
  }
  for (const { from, to, gpus } of groups.values()) {
    const what = `on ${listed(gpus)}, the file needs ${describeFirstDriver(to)}; it needed ${describeFirstDriver(from)}.`;
    yield { ...driverChange(to > from, what), before: from, after: to };
  }
}

function* isaChange(
  before: string | undefined,
  after: string | undefined,
): Generator<InterfaceChange> {
  if (!before || !after) return;
  const [was, is] = [before, after].map((isa) => {
    const driver = releaseOf(isa)?.driver;
    return driver ? `driver r${driver}` : `a driver that reads PTX ${isa}`;
  });
  if (was === is) return;
  yield driverChange(
    compareVersions(after, before) > 0,
    `the file needs ${is} (\`.version ${after}\`); it needed ${was}.`,
  );
}

function driverChange(breaking: boolean, what: string): InterfaceChange {
  return {
    kind: "driver",
    breaking,
    kernel: null,
    message: `${what} ${breaking ? "Update older drivers." : NO_ACTION}`,
  };
}

function newestIsa(file: File): string | undefined {
  return file
    .flatMap(({ images }) => images.flatMap(({ isa }) => isa ?? []))
    .sort(compareVersions)
    .at(-1);
}

/** The kernels that a GPU got from a cubin and now gets from PTX, or the other way round. */
export interface JitMove {
  readonly to: Destination;
  readonly isLoss: boolean;
}

export function* jitChanges(moves: readonly JitMove[]): Generator<InterfaceChange> {
  for (const [isLoss, own] of groupBy(moves, (move) => move.isLoss)) {
    for (const [count, gpus] of groupBy(
      groupBy(own, ({ to }) => to),
      ([, { length }]) => length,
    )) {
      const where = `on ${listed(gpus.map(([to]) => describeDestination(to)))}, ${counted(count, "kernel")}`;
      const message = isLoss
        ? `${where} had a cubin, and must now be compiled from PTX, which makes the first launch slow.`
        : `${where} had to be compiled from PTX, and can now be loaded from a cubin.`;
      yield {
        kind: "jit",
        breaking: false,
        kernel: null,
        message,
        before: isLoss ? 0 : count,
        after: isLoss ? count : 0,
      };
    }
  }
}
