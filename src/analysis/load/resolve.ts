import type { KernelDefinition } from "../../model/kernel.js";
import type { Fatbin, Image } from "../../model/package.js";
import type { Destination } from "../module/compatibility.js";
import { whyImageFails, whyNoneSelected, type LoadFailure } from "./load-failure.js";
import { byArch, byPreference, selectImage } from "./select-image.js";

/** What a GPU gets from one fatbin. */
export interface Load<I extends Image = Image> {
  readonly fatbin: Fatbin<I>;
  /** The image that the driver selects. */
  readonly image: I | undefined;
  /** Why it selects none, or why that one does not load after all. */
  readonly failure: LoadFailure | undefined;
  /** The kernels that the image gives, if it was opened. */
  readonly kernels: readonly KernelDefinition[];
  /** Set if the GPU loads other code that cannot be listed, and may get the kernels from that. */
  readonly mayBeServed?: true;
}

/** The one answer to "what does this GPU get": for each fatbin, an image or a failure. */
export function resolve(fatbins: readonly Fatbin[], to: Destination, driver?: number): Load[] {
  const loads = fatbins.map((fatbin) => resolveFatbin(fatbin, to, driver));
  return fatbins.some(isDumped) ? withinDump(loads, to, driver) : loads;
}

/** A fatbin by itself, for a reader that must choose an image before it has seen the next fatbin. */
export function resolveFatbin<I extends Image>(
  fatbin: Fatbin<I>,
  to: Destination,
  driver?: number,
): Load<I> {
  const { images } = fatbin;
  // PTX with no target is not for some other GPU: it is invalid.
  const image =
    selectImage(images, to, driver) ?? images.find(({ kind, arch }) => kind === "ptx" && !arch);
  const failure = image ? whyImageFails(image) : whyNoneSelected(images, to, driver);
  return { fatbin, image, failure, kernels: image?.contents?.kernels ?? [] };
}

export function imagesOf(fatbins: readonly Fatbin[]): Image[] {
  return fatbins.flatMap(({ images }) => images);
}

/** A part of a `cuobjdump -ptx` dump, which does not show the part's alternatives. */
export function isDumped({ origin }: Fatbin): boolean {
  return origin === "dump";
}

/** Any part of a dump may be an alternative to any other, and its cubins may hold any kernel. */
function withinDump(loads: readonly Load[], to: Destination, driver: number | undefined): Load[] {
  const parts = loads.filter(({ fatbin }) => isDumped(fatbin));
  const selected = parts.filter(({ image }) => image);
  const best = new Map<string, Image>();
  for (const { image, kernels } of selected.sort((a, b) => byPreference(a.image!, b.image!))) {
    for (const { name } of kernels) best.set(name, image!);
  }
  const mayBeServed = selected.some(({ image }) => !image!.contents);
  const all = imagesOf(parts.map(({ fatbin }) => fatbin));
  const failure = selected.length === 0 && whyNoneSelected(all, to, driver);
  return loads.map((load) => {
    if (!isDumped(load.fatbin)) return load;
    const kernels = load.kernels.filter(({ name }) => byArch(best.get(name)!, load.image!) === 0);
    return { ...load, kernels, ...(failure && { failure }), ...(mayBeServed && { mayBeServed }) };
  });
}
