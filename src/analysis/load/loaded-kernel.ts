import type { Fatbin, KernelCopy } from "../../model/package.js";
import { notInImage, type LoadFailure } from "./load-failure.js";
import type { Load } from "./resolve.js";
import { byArch, byPreference } from "./select-image.js";

/** The copy of a kernel that a launch would use. */
export interface LoadedKernel extends KernelCopy {
  /** Why the GPU does not get the kernel. The copy is then only the nearest one. */
  readonly failure: LoadFailure | undefined;
  /** Whether the GPU loads a cubin of a dump, which may or may not have the kernel. */
  readonly cubinAssumed: boolean;
}

/** Each kernel of each image that was opened. */
export function copiesIn(fatbins: readonly Fatbin[]): KernelCopy[] {
  return fatbins.flatMap((fatbin) =>
    fatbin.images.flatMap(
      (image) => image.contents?.kernels.map((definition) => ({ definition, image, fatbin })) ?? [],
    ),
  );
}

export function copiesOf({ fatbin, image, kernels }: Omit<Load, "failure">): KernelCopy[] {
  return kernels.map((definition) => ({ definition, image: image!, fatbin }));
}

/** Of the copies of one kernel, the one that the GPU gets. */
export function loadedKernel(copies: readonly KernelCopy[], loads: readonly Load[]): LoadedKernel {
  const byFatbin = new Map(loads.map((load) => [load.fatbin, load]));
  const loadOf = ({ fatbin }: KernelCopy): Load => byFatbin.get(fatbin)!;
  const isValid = (copy: KernelCopy): number => Number(!loadOf(copy).failure);
  const best = copies
    .filter((copy) => loadOf(copy).image === copy.image)
    .sort((a, b) => isValid(a) - isValid(b) || byPreference(a.image, b.image))
    .at(-1);
  if (best) return { ...best, failure: loadOf(best).failure, cubinAssumed: false };
  const oldest = copies.toSorted((a, b) => byArch(a.image, b.image))[0]!;
  const { image, failure = notInImage(image!), mayBeServed = false } = loadOf(oldest);
  return { ...oldest, failure: mayBeServed ? undefined : failure, cubinAssumed: mayBeServed };
}

export function copiesNamed(fatbins: readonly Fatbin[], name: string): KernelCopy[] {
  return copiesIn(fatbins).filter(({ definition }) => definition.name === name);
}
