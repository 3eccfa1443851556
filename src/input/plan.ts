import { isDumped, resolveFatbin } from "../analysis/load/resolve.js";
import { fits } from "../analysis/load/select-image.js";
import type { Destination } from "../analysis/module/compatibility.js";
import type { FileLintOptions } from "../lint/overrides.js";
import type { Fatbin, Image, ImageContents } from "../model/package.js";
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
  /**
   * Whether it needs what only PTX has, such as types and source lines, beside a cubin that loads.
   * That is each module for a `verdict`, and else the last one.
   */
  readonly needsPtx?: boolean;
  /** The user's settings, and the path by which their overrides know the file. */
  readonly lint?: { readonly options: FileLintOptions; readonly path: string };
}

/** How much is needed of an image. */
export interface Need extends Pick<ImageContents, "judged"> {
  /** Only its toolkit and the kernels that its alternatives lack, so that PTX is not linted. */
  readonly isOutline: boolean;
}

/** The images of one file's fatbins that can change the answer. */
export function plan<I extends Image>(
  fatbins: readonly Fatbin<I>[],
  question: Question,
): Map<I, Need> {
  const { destinations = [] } = question;
  // Any image may show a toolkit that such a driver is too old for.
  const needsRest =
    question.about === "verdict" || (question.driver ?? Infinity) < DRIVER_FOR_ANY_CUBIN;
  const asked = question.lint && askedAbout(fatbins, destinations);
  const needs = new Map<I, Need>();
  for (const fatbin of fatbins) {
    const whole = new Set(wholeImagesOf(fatbin, question));
    // The user's own rules read headers, so they need PTX even where each GPU loads a cubin.
    const modules = fatbin.isLeftOver ? [] : fatbin.images.filter(({ kind }) => kind === "ptx");
    const forOwnRules = !modules.some((image) => asked?.has(image)) && modules.at(-1);
    for (const image of needsRest ? fatbin.images : whole) {
      const judged =
        asked?.get(image)?.map((to) => destinations.indexOf(to)) ??
        (asked && image === forOwnRules ? "by own rules" : undefined);
      needs.set(image, { isOutline: !whole.has(image), judged });
    }
  }
  return needs;
}

function wholeImagesOf<I extends Image>(
  fatbin: Fatbin<I>,
  { about, destinations = [], driver, needsPtx }: Question,
): readonly I[] {
  const { images, origin, bare, isLeftOver } = fatbin;
  const isAll = { all: true, verdict: bare, linked: !isLeftOver, loaded: false }[about];
  if (isAll || origin !== "container") return images;
  const loaded = destinations.flatMap((to) =>
    // The driver passes over a cubin that is too new, which shows only when it is opened.
    driver || about === "verdict"
      ? images.filter((image) => fits(image, to))
      : (resolveFatbin(fatbin, to).image ?? []),
  );
  const modules = needsPtx ? images.filter(({ kind }) => kind === "ptx") : [];
  return [...loaded, ...modules.slice(about === "verdict" ? 0 : -1)];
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
