import type { Load } from "../../model/load.js";
import type { Fatbin, Image, KernelCopy } from "../../model/package.js";
import { driversOf } from "../../targets/drivers.js";
import type { Gpu } from "../../targets/gpus.js";
import type { DistinctKernel } from "../kernel/identity.js";
import { GapFinder, type Device, type Gap } from "./gaps.js";
import { isUnlisted, type Inventory } from "./inventory.js";
import { driverForKernel } from "./load-failure.js";
import { byFatbin, loadedKernel } from "./loaded-kernel.js";
import { isDumped, resolve } from "./resolve.js";
import { driverNeed, fits } from "./select-image.js";
import { VERDICT_OF_CAUSE, worstOf, type Verdict } from "./verdict.js";

/** Which of a package's kernels a GPU gets. */
export interface Coverage extends Device {
  readonly inventory: Inventory;
  readonly verdict: Verdict;
  /** Whether some code loads. */
  readonly loads: boolean;
  /** Of the fatbins that count. */
  readonly resolved: readonly Load[];
  /** The copy that serves each kernel, by its id. */
  readonly served: ReadonlyMap<string, KernelCopy>;
  /** The kernels that their own library does not serve, and another does. */
  readonly servedElsewhere: readonly DistinctKernel[];
  readonly gaps: readonly Gap[];
  /** Whether an image that loads, or one that does not, has kernels that cannot be listed. */
  readonly unlisted: { readonly loaded: boolean; readonly others: boolean };
  /** The drivers with which all that is served loads. */
  readonly drivers: { readonly first: number; readonly last: number } | undefined;
}

/** How many of the served kernels the driver must compile from PTX. */
export function countByJit({ served }: Coverage): number {
  return [...served.values()].filter(({ image }) => image.kind === "ptx").length;
}

/** The image that the driver takes from each fatbin that loads. */
export function loadedImages({ resolved }: Coverage): Image[] {
  return resolved.flatMap(({ image, failure }) => (failure ? [] : image!));
}

/** A kernel is served if the driver loads an image that holds it, from any fatbin. */
export function coverageOf(inventory: Inventory, device: Device): Coverage {
  const { gpu, driver, machine } = device;
  const all = resolve(inventory.fatbins, gpu, driver, machine);
  const loadOf = byFatbin(all);
  // What the device link dropped has only copies that `resolve` leaves out.
  const kernels = inventory.kernels.filter(({ copies }) =>
    copies.some(({ fatbin }) => loadOf.has(fatbin)),
  );
  const resolved = thoseThatCount(all, kernels);
  // ptxas reads a text file as a whole, so modules joined in one file must all load.
  const isOneText = resolved.every(({ fatbin }) => fatbin.origin === "text" && !fatbin.member);
  const loads =
    inventory.isStub ||
    (resolved.length > 0 && resolved[isOneText ? "every" : "some"](({ failure }) => !failure));

  const served = new Map<string, KernelCopy>();
  const firstDrivers = new Map<string | Fatbin, number>();
  const unserved: DistinctKernel[] = [];
  for (const kernel of kernels) {
    const loaded = loadedKernel(kernel.copies, loadOf, driver);
    if (loaded.failure || loaded.cubinAssumed) unserved.push(kernel);
    else {
      if (served.get(kernel.id)?.image.kind !== "cubin") served.set(kernel.id, loaded);
      const first = Math.min(
        ...kernel.copies.map((copy) => firstDriverOf(loadOf.get(copy.fatbin), gpu, copy.image)),
      );
      firstDrivers.set(
        kernel.id,
        Math.min(
          firstDrivers.get(kernel.id) ?? Infinity,
          Math.max(first, driverForKernel(loaded.definition)),
        ),
      );
    }
  }
  for (const load of resolved) {
    if (!load.failure && load.kernels.length === 0) {
      firstDrivers.set(load.fatbin, firstDriverOf(load, gpu, load.image!));
    }
  }
  const unlisted = {
    loaded: resolved.some(({ image, failure }) => !failure && !image!.contents),
    others: resolved.some(({ fatbin }) => isUnlisted(fatbin)),
  };
  const missing = unserved.filter(
    ({ id, copies }) =>
      !served.has(id) && !copies.some(({ fatbin }) => loadOf.get(fatbin)?.mayBeServed),
  );
  const failed = resolved.filter(
    ({ fatbin, failure }) => failure && (!loads || (isUnlisted(fatbin) && !isDumped(fatbin))),
  );
  const gaps = new GapFinder(inventory, all, served, device).gapsOf(missing, failed);
  const servedElsewhere = unserved.filter(({ id }) => served.has(id));
  const { first, last } = driversOf(gpu);
  const needed = [...firstDrivers.values()].reduce((a, b) => Math.max(a, b), first);
  const drivers = loads && !unlisted.loaded ? { first: needed, last } : undefined;
  const coverage = {
    ...device,
    inventory,
    loads,
    resolved,
    served,
    servedElsewhere,
    gaps,
    unlisted,
    drivers,
  };
  return { ...coverage, verdict: verdictOf(coverage) };
}

/** A fatbin with only device functions does not decide whether the package's kernels load. */
function thoseThatCount(
  loads: readonly Load[],
  kernels: readonly DistinctKernel[],
): readonly Load[] {
  const holders = new Set(kernels.flatMap(({ copies }) => copies.map(({ fatbin }) => fatbin)));
  const relevant = loads.filter(
    ({ fatbin }) => holders.has(fatbin) || fatbin.origin !== "container" || isUnlisted(fatbin),
  );
  return relevant.length > 0 ? relevant : loads;
}

function verdictOf(coverage: Omit<Coverage, "verdict">): Verdict {
  const { inventory, loads, resolved, served, servedElsewhere, gaps, unlisted } = coverage;
  const known = gaps.map(({ cause }) => VERDICT_OF_CAUSE[cause]);
  const isLto =
    resolved.length > 0 &&
    resolved.every(({ fatbin }) => fatbin.images.every(({ kind }) => kind === "lto"));
  if (isLto) return "unknown";
  if (inventory.unread.length > 0) return worstOf([...known, "unknown"]);
  if (!loads || (served.size === 0 && gaps.length > 0 && !unlisted.loaded)) return "no";
  if (known.includes("partly") && !unlisted.loaded && servesOnlyProbes(coverage)) return "no";
  if (resolved.some(({ fatbin }) => isDumped(fatbin) && isUnlisted(fatbin))) known.push("unknown");
  if (servedElsewhere.length > 0 || inventory.ltoOnly > 0) known.push("likely");
  return worstOf(known);
}

/** Infinity unless the image loads. An older driver passes over new PTX, and may find an older one. */
function firstDriverOf(load: Load | undefined, gpu: Gpu, image: Image): number {
  if (load?.image !== image || load.failure) return Infinity;
  const choices =
    image.kind === "ptx"
      ? load.fatbin.images.filter((other) => other.kind === "ptx" && fits(other, gpu))
      : [image];
  return Math.min(...choices.map((choice) => driverNeed(choice, gpu).branch));
}

/** cuBLAS and cuDNN have a kernel with no parameters, as PTX, only to see whether any code runs. */
function servesOnlyProbes({ served, gaps }: Pick<Coverage, "served" | "gaps">): boolean {
  const isProbe = ({ definition }: KernelCopy): boolean => definition.params.length === 0;
  return (
    [...served.values()].every((copy) => isProbe(copy) && copy.image.kind === "ptx") &&
    gaps.some(({ kernel }) => kernel && !isProbe(kernel.copies[0]!))
  );
}
