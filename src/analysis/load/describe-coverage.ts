import { describeFirstDriver, driversOf, NEWEST_DRIVER } from "../../targets/drivers.js";
import type { Gpu } from "../../targets/gpus.js";
import { counted } from "../../text/phrase.js";
import { targetLimit } from "../module/compatibility.js";
import { isUnlisted, type Coverage } from "./coverage.js";
import { describeImage } from "./describe-failure.js";
import { whyNoneSelected } from "./load-failure.js";
import { imagesOf, isDumped } from "./resolve.js";
import { byArch, byPreference, driverNeed, fits, isCode } from "./select-image.js";

/** In a few words: the best image that loads, or why none does. */
export function reasonOf({ loads, resolved }: Coverage, gpu: Gpu, driver?: number): string {
  if (loads) {
    const loaded = resolved.flatMap(({ image, failure }) => (failure ? [] : image!));
    return describeImage(loaded.sort(byPreference).at(-1)!);
  }
  const failed = resolved.filter(({ failure }) => failure);
  const images = imagesOf(failed.map(({ fatbin }) => fatbin)).sort(byArch);
  const ptx = images.find(({ kind }) => kind === "ptx");
  const prefix = failed.every(({ fatbin }) => fatbin.origin === "text") ? "" : "no cubin; ";
  if (ptx?.contents?.errors.length) return `${prefix}ptxas refuses the module`;
  const failure =
    failed.find(({ image }) => image)?.failure ?? whyNoneSelected(images, gpu, driver);
  const { first, last } = driversOf(gpu);
  switch (failure.kind) {
    case "unlinked":
      return "needs linking";
    case "no-image":
      return prefix + (ptx ? `PTX ${targetLimit(ptx.arch!, gpu)}` : "no PTX");
    case "gpu-unsupported":
    case "driver-too-old": {
      const needs = images
        .filter((image) => fits(image, gpu))
        .map((image) => driverNeed(image, gpu).branch);
      const needed = Math.max(first, needs.sort((a, b) => a - b)[0] ?? 0);
      return Math.max(needed, driver ?? 0) > last
        ? `drivers end at r${last}`
        : `needs ${describeFirstDriver(needed)}`;
    }
    case "damaged":
    case "refused":
    case "not-in-image":
      return `invalid ${describeImage(failure.image)}`;
  }
}

/** What the answer depends on. */
export function notesOf(
  { resolved, served, linkInputs, drivers }: Coverage,
  driver?: number,
): string[] {
  const byJit = [...served.values()].filter(({ kind }) => kind === "ptx").length;
  const fatbins = resolved.map(({ fatbin }) => fatbin);
  const unlisted = fatbins.filter(isUnlisted);
  const unreadable = unlisted.filter((fatbin) => !isDumped(fatbin));
  return [
    byJit > 0 &&
      fatbins.some(({ origin }) => origin !== "text") &&
      !imagesOf(unlisted).some(isCode) &&
      `${byJit === served.size ? "This GPU is" : `${counted(byJit, "kernel")} can be`} served only by JIT compilation of PTX, which makes the first launch slow.`,
    unlisted.length > unreadable.length &&
      "A dump does not show which kernels its cubins hold, or which driver they need. Give the binary itself for a full answer.",
    unreadable.length > 0 &&
      `The kernels of ${counted(unreadable.length, "fatbin")} cannot be read, and are not counted.`,
    linkInputs > 0 &&
      `The program links the code of ${counted(linkInputs, "fatbin")} at run time, so that code is not counted.`,
    driver !== undefined &&
      (drivers?.first ?? 0) > NEWEST_DRIVER &&
      `The first driver for this code is not known here, only that it is newer than r${NEWEST_DRIVER}.`,
  ].filter((note) => note !== false);
}
