import { isDumped, resolveFatbin, imagesOf } from "../analysis/load/resolve.js";
import { fits } from "../analysis/load/select-image.js";
import type { Destination } from "../analysis/module/compatibility.js";
import type { Fatbin, Image } from "../model/package.js";
import { DRIVER_FOR_ANY_CUBIN } from "../targets/drivers.js";
import { GpuArch } from "../targets/gpu-arch.js";

/** What an answer depends on. */
export interface Question {
  /**
   * A `verdict` needs every image, since any may have a kernel that the loaded one lacks, or show a
   * newer toolkit. It needs no more than that of those which cannot load. `linked` leaves out the
   * objects that a device link has replaced. `loaded` is what the destinations get.
   */
  readonly about: "all" | "verdict" | "linked" | "loaded";
  readonly destinations?: readonly Destination[];
  readonly driver?: number | undefined;
  /** Whether it needs what only PTX has, such as types and source lines, beside a cubin that loads. */
  readonly needsPtx?: boolean;
}

/** The images of one file's fatbins that can change the answer, and how much is needed of each. */
export function plan<I extends Image>(
  fatbins: readonly Fatbin<I>[],
  question: Question,
): Map<I, "whole" | "outline"> {
  const { about, destinations = [], driver, needsPtx } = question;
  // Any image may show a toolkit that such a driver is too old for.
  const needsRest = about === "verdict" || (driver ?? Infinity) < DRIVER_FOR_ANY_CUBIN;
  const wholeOf = (fatbin: Fatbin<I>): readonly I[] => {
    const { images, origin, bare, isLeftOver } = fatbin;
    if (about === "all" || origin !== "container" || (about === "verdict" && bare)) return images;
    const loaded = destinations.flatMap((to) =>
      // The driver passes over a cubin that is too new, which shows only when it is opened.
      driver ? images.filter((image) => fits(image, to)) : (resolveFatbin(fatbin, to).image ?? []),
    );
    const ptx = needsPtx && images.findLast(({ kind }) => kind === "ptx");
    return about === "linked" && !isLeftOver ? images : ptx ? [...loaded, ptx] : loaded;
  };
  return new Map([
    ...(needsRest ? (imagesOf(fatbins) as I[]) : []).map((image) => [image, "outline"] as const),
    ...fatbins.flatMap(wholeOf).map((image) => [image, "whole"] as const),
  ]);
}

/**
 * For each image that the destinations ask about, the GPUs that load it. The images of a binary are
 * alternatives: none has to suit every destination. An architecture asks about them all.
 */
export function askedAbout<I extends Image>(
  fatbins: readonly Fatbin<I>[],
  destinations: readonly Destination[],
): Map<I, readonly Destination[]> {
  const gpus = destinations.filter((to) => !(to instanceof GpuArch));
  // The driver links the objects again for a GPU that lacks a linked cubin.
  const relinking = gpus.filter((gpu) =>
    fatbins.some((fatbin) => !fatbin.role && !resolveFatbin(fatbin, gpu).image),
  );
  const asked = new Map<I, readonly Destination[]>();
  for (const fatbin of fatbins) {
    const own = isDumped(fatbin) ? [] : fatbin.isLeftOver ? relinking : gpus;
    const selected = own.map((gpu) => resolveFatbin(fatbin, gpu).image);
    const asksAll = !fatbin.isLeftOver && (own.length === 0 || own.length < destinations.length);
    for (const image of fatbin.images) {
      const loading = own.filter((_, index) => selected[index] === image);
      if (fatbin.origin === "text") asked.set(image, destinations);
      else if (asksAll || loading.length > 0) asked.set(image, loading);
    }
  }
  return asked;
}
