import type { Fatbin, Image } from "../../model/package.js";
import { driversOf } from "../../targets/drivers.js";
import type { Gpu } from "../../targets/gpus.js";
import { notInImage, type LoadFailure } from "./load-failure.js";
import { resolve, type Load } from "./resolve.js";
import { driverNeed, fits, representatives } from "./select-image.js";

/** The kernels of one member that are missing for one reason. */
export interface Gap {
  readonly member: string | null;
  readonly failure: LoadFailure;
  readonly kernels: readonly string[];
}

/** Which of a file's kernels a GPU gets. */
export interface Coverage {
  /** Whether some code loads. */
  readonly loads: boolean;
  /** Of the fatbins that count. */
  readonly resolved: readonly Load[];
  /** The fatbins that do not count, because the program links them itself. */
  readonly linkInputs: number;
  /** The image that serves each kernel. */
  readonly served: ReadonlyMap<string, Image>;
  /** The kernels that are known to be missing. */
  readonly missing: ReadonlySet<string>;
  /** Whether an image that loads, or one that does not, has kernels that cannot be listed. */
  readonly unlisted: { readonly loaded: boolean; readonly others: boolean };
  readonly gaps: readonly Gap[];
  /** The drivers with which all that is served loads. */
  readonly drivers: { readonly first: number; readonly last: number } | undefined;
}

/**
 * A kernel is served if the driver loads an image that holds it, from any fatbin. Otherwise it is
 * missing. Only the kernels that pass `counts` are looked at.
 */
export function coverageOf(
  fatbins: readonly Fatbin[],
  gpu: Gpu,
  driver: number | undefined,
  counts: (name: string) => boolean = () => true,
): Coverage {
  const namesIn = (image: Image | undefined): string[] =>
    image?.contents?.kernels.map(({ name }) => name).filter(counts) ?? [];
  const loadable = fatbins.every(isLinkInput)
    ? fatbins
    : fatbins.filter((fatbin) => !isLinkInput(fatbin));
  const all = resolve(loadable, gpu, driver).map((load) => ({
    ...load,
    names: [load.image, ...representatives(load.fatbin.images)].flatMap(namesIn),
  }));
  // A fatbin with only device functions does not decide whether the file's kernels load.
  const relevant = all.filter(
    ({ fatbin, names }) => names.length > 0 || fatbin.origin !== "container" || isUnlisted(fatbin),
  );
  const resolved = relevant.length > 0 ? relevant : all;
  const served = new Map<string, Image>();
  const oldestDriver = new Map<string | Fatbin, number>();
  for (const { fatbin, image, failure } of resolved) {
    if (failure) continue;
    const first = firstDriverOf(fatbin, image!, gpu);
    const names = namesIn(image);
    for (const name of names) if (served.get(name)?.kind !== "cubin") served.set(name, image!);
    for (const key of names.length > 0 ? names : [fatbin]) {
      oldestDriver.set(key, Math.min(first, oldestDriver.get(key) ?? first));
    }
  }
  // ptxas reads a text file as a whole, so modules joined in one file must all load.
  const isOneText = resolved.every(({ fatbin }) => fatbin.origin === "text" && !fatbin.member);
  const loads =
    resolved.length > 0 && resolved[isOneText ? "every" : "some"](({ failure }) => !failure);
  const unlisted = {
    loaded: resolved.some(({ image, failure }) => !failure && !image!.contents),
    others: resolved.some(({ fatbin }) => isUnlisted(fatbin)),
  };
  // A cubin whose kernels cannot be listed may hold any of the others.
  const wanted = unlisted.loaded ? [] : resolved.flatMap(({ names }) => names);
  const missing = new Set(wanted.filter((name) => !served.has(name)));
  const left = new Set(missing);
  const gaps = resolved.flatMap(({ fatbin: { member }, image, failure, names }) => {
    const kernels = names.filter((name) => left.delete(name));
    const isGap = kernels.length > 0 || (!loads && failure);
    return isGap ? { member, failure: failure ?? notInImage(image!), kernels } : [];
  });
  const { first, last } = driversOf(gpu);
  const needed = [...oldestDriver.values()].reduce((a, b) => Math.max(a, b), first);
  const drivers = loads && !unlisted.loaded ? { first: needed, last } : undefined;
  const linkInputs = fatbins.length - loadable.length;
  return { loads, resolved, linkInputs, served, missing, unlisted, gaps, drivers };
}

/** Unlinked code among a program's data is an input for its own linker, and never for the driver. */
function isLinkInput({ inData = false, images }: Fatbin): boolean {
  return inData && images.some(({ kind, contents }) => kind === "lto" || contents?.relocatable);
}

export function isUnlisted({ images }: Fatbin): boolean {
  return images.every(({ contents }) => !contents);
}

/** An older driver passes over PTX that is too new for it, and may find an older one. */
function firstDriverOf({ images }: Fatbin, loaded: Image, gpu: Gpu): number {
  const choices =
    loaded.kind === "ptx"
      ? images.filter((image) => image.kind === "ptx" && fits(image, gpu))
      : [loaded];
  return choices.reduce((least, image) => Math.min(least, driverNeed(image, gpu).branch), Infinity);
}
