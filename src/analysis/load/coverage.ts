import type { Load } from "../../model/load.js";
import {
  type Fatbin,
  type Image,
  type KernelCopy,
  type Library,
  type Package,
  isComplete,
} from "../../model/package.js";
import { driversOf, NEWEST_DRIVER } from "../../targets/drivers.js";
import { type Gpu, needsArmHost } from "../../targets/gpus.js";
import { groupBy, largest } from "../../text/group.js";
import { type DistinctKernel, isProbe } from "../kernel/identity.js";
import { GapFinder, type Device, type Gap } from "./gaps.js";
import { isUnlisted, type Inventory } from "./inventory.js";
import { driverForKernel } from "./load-failure.js";
import { byFatbin, loadedKernel } from "./loaded-kernel.js";
import { isDumped, resolve, runtimeNeed } from "./resolve.js";
import { driverNeed, fits, isCode } from "./select-image.js";
import { VERDICT_OF_CAUSE, worstOf, type Verdict, VERDICTS, isAtLeast } from "./verdict.js";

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
  const coverage = coverageOn(inventory, device);
  // A product that comes only with an Arm processor says what the host is.
  const isOnArm = !device.machine && !!device.gpu.given && needsArmHost(device.gpu);
  const mayBeWrong = isOnArm && isAtLeast(coverage.verdict, "likely");
  return mayBeWrong ? coverageOn(inventory, { ...device, machine: "aarch64" }) : coverage;
}

function coverageOn(inventory: Inventory, device: Device): Coverage {
  const { gpu, driver, machine } = device;
  const all = resolve(inventory, gpu, driver, machine);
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
  const doesWork = !kernels.every(isProbe);
  const unserved: DistinctKernel[] = [];
  for (const kernel of kernels) {
    const loaded = loadedKernel(kernel.copies, loadOf, driver);
    if (loaded.failure || loaded.cubinAssumed) unserved.push(kernel);
    else {
      if (served.get(kernel.id)?.image.kind !== "cubin") served.set(kernel.id, loaded);
      const first = Math.min(
        ...kernel.copies.map((copy) => firstDriverOf(loadOf.get(copy.fatbin), gpu, copy.image)),
      );
      // A library works without its probe.
      if (isProbe(kernel) && doesWork) continue;
      const own = Math.max(first, driverForKernel(loaded.definition));
      firstDrivers.set(kernel.id, Math.min(firstDrivers.get(kernel.id) ?? Infinity, own));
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
  const used = new Set(
    resolved.flatMap(({ failure, fatbin }) => (failure ? [] : [fatbin.library])),
  );
  const ofRuntimes = inventory.libraries.map(
    (each) => (used.has(each.path) && runtimeNeed(each)?.need.branch) || 0,
  );
  const needed = largest([first, ...firstDrivers.values(), ...ofRuntimes]);
  const drivers = loads && !unlisted.loaded ? { first: needed, last } : undefined;
  const part = { loads, resolved, servedElsewhere, gaps };
  const verdict = verdictOf({ ...inventory, ...part, served: [...served.values()] }, true);
  return { ...device, ...part, inventory, served, unlisted, drivers, verdict };
}

/** The oldest driver with which the GPU gets all that any driver would give it. */
export function driverToInstall({ inventory, gpu, machine }: Coverage): number {
  const { first, last } = driversOf(gpu);
  const driver = Math.min(last, NEWEST_DRIVER);
  return coverageOf(inventory, { gpu, machine, driver }).drivers?.first ?? first;
}

export interface LibraryVerdict {
  readonly library: Library;
  readonly verdict: Verdict;
  readonly gaps: readonly Gap[];
}

/** A package's verdict, library by library, the worst first. */
export function libraryVerdicts(coverage: Coverage): LibraryVerdict[] {
  const [loads, gaps] = [groupBy(coverage.resolved, libraryOf), groupBy(coverage.gaps, libraryOf)];
  const kernels = groupBy(coverage.inventory.kernels, ({ library }) => library);
  const replaced = groupBy(coverage.servedElsewhere, ({ library }) => library);
  return coverage.inventory.libraries
    .filter((library) => loads.has(library.path) || !library.isComplete)
    .map((library) => {
      const { path } = library;
      const [resolved, elsewhere] = [loads.get(path) ?? [], new Set(replaced.get(path))];
      const part = {
        libraries: [library],
        ltoOnly: 0,
        loads: resolved.some(({ failure }) => !failure),
        resolved,
        served: (kernels.get(path) ?? []).flatMap(
          (each) => (!elsewhere.has(each) && coverage.served.get(each.id)) || [],
        ),
        servedElsewhere: [...elsewhere],
        gaps: gaps.get(path) ?? [],
      };
      return { library, verdict: verdictOf(part, coverage.verdict === "no"), gaps: part.gaps };
    })
    .sort((a, b) => VERDICTS.indexOf(b.verdict) - VERDICTS.indexOf(a.verdict));
}

function libraryOf({ fatbin }: Load | Gap): string | null {
  return fatbin.library;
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

/** What a GPU gets of a package, or of one of its libraries. */
interface Part
  extends
    Package,
    Pick<Inventory, "ltoOnly">,
    Pick<Coverage, "loads" | "resolved" | "servedElsewhere" | "gaps"> {
  readonly served: readonly KernelCopy[];
}

/** The one verdict. A library that gives nothing may be meant for other GPUs, unless it is all that there is. */
function verdictOf(part: Part, isAll: boolean): Verdict {
  const { loads, resolved, served, servedElsewhere, gaps, ltoOnly } = part;
  const isLto =
    resolved.length > 0 &&
    resolved.every(({ fatbin }) => fatbin.images.every(({ kind }) => kind === "lto"));
  if (isLto) return "unknown";
  const known = gaps.map(({ cause }) => VERDICT_OF_CAUSE[cause]);
  if (!isComplete(part) && loads) return worstOf([...known, "unknown"]);
  // The part that was not read may have code for the GPU, but no other runtime.
  if (!isComplete(part)) {
    return gaps.length > 0 && gaps.every(({ cause }) => cause === "driver") ? "no" : "unknown";
  }

  const isListed = resolved.every(({ image, failure }) => failure ?? image!.contents);
  const isFailing = known.includes("partly");
  const givesNothing = !loads || (isListed && served.length === 0 && gaps.length > 0);
  if (givesNothing && (isAll || isFailing)) return "no";
  // cuBLAS and cuDNN have a probe as PTX, which loads on any newer GPU.
  const givesOnlyProbes =
    served.every(({ definition, image }) => definition.isProbe && image.kind === "ptx") &&
    gaps.some(({ kernel }) => kernel && !isProbe(kernel));
  if (isFailing && isListed && givesOnlyProbes) return "no";
  // As the cubins of a dump are.
  const hasUnopened = resolved.some(({ fatbin }) =>
    fatbin.images.some((image) => isCode(image) && image.state === "listed"),
  );
  if (hasUnopened) known.push("unknown");
  if (servedElsewhere.length > 0 || ltoOnly > 0) known.push("likely");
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
