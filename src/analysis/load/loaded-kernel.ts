import type { Load, LoadFailure } from "../../model/load.js";
import type { Fatbin, KernelCopy } from "../../model/package.js";
import { notInImage, whyKernelFails, LEFT_OUT_OF_LINK } from "./load-failure.js";
import { byArch, byPreference } from "./select-image.js";

/** The copy of a kernel that a launch would use. */
export interface LoadedKernel extends KernelCopy {
  /** Why the GPU does not get the kernel. The copy is then only the nearest one. */
  readonly failure: LoadFailure | undefined;
  /** Whether the GPU loads a cubin of a dump, which may or may not have the kernel. */
  readonly cubinAssumed: boolean;
}

export function copiesOf({ fatbin, image, kernels }: Omit<Load, "failure">): KernelCopy[] {
  return kernels.map((definition) => ({ definition, image: image!, fatbin }));
}

/** Of the copies of one kernel, the one that the GPU gets. A linked one is preferred. */
export function loadedKernel(
  copies: readonly KernelCopy[],
  loads: ReadonlyMap<Fatbin, Load>,
  driver: number | undefined,
): LoadedKernel {
  const failureOf = (copy: KernelCopy): LoadFailure | undefined =>
    loads.get(copy.fatbin)!.failure ?? whyKernelFails(copy, driver);
  const rank = (copy: KernelCopy): number =>
    failureOf(copy) ? 0 : copy.image.contents?.relocatable ? 1 : 2;
  const best = copies
    .filter(({ fatbin, image }) => loads.get(fatbin)?.image === image)
    .sort((a, b) => rank(a) - rank(b) || byPreference(a.image, b.image))
    .at(-1);
  if (best) return { ...best, failure: failureOf(best), cubinAssumed: false };
  const byAge = copies.toSorted(
    (a, b) => byArch(a.image, b.image) || byPreference(b.image, a.image),
  );
  const oldest = byAge.find(({ fatbin }) => loads.has(fatbin));
  if (!oldest) return { ...byAge[0]!, failure: LEFT_OUT_OF_LINK, cubinAssumed: false };
  const { image, failure = notInImage(image!), mayBeServed = false } = loads.get(oldest.fatbin)!;
  return { ...oldest, failure: mayBeServed ? undefined : failure, cubinAssumed: mayBeServed };
}

export function byFatbin(loads: readonly Load[]): Map<Fatbin, Load> {
  return new Map(loads.map((load) => [load.fatbin, load]));
}
