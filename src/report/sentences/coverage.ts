import { isComplete } from "../../model/package.js";
import { describeUpdate, driversOf, NEWEST_DRIVER } from "../../targets/drivers.js";
import { needsArmHost } from "../../targets/gpus.js";
import { groupBy } from "../../text/group.js";
import { counted, listed } from "../../text/phrase.js";
import { targetLimit } from "../../analysis/module/compatibility.js";
import {
  countByJit,
  type Coverage,
  loadedImages,
  driverToInstall,
} from "../../analysis/load/coverage.js";
import { isUnlisted } from "../../analysis/load/inventory.js";
import { whyNoneSelected } from "../../analysis/load/load-failure.js";
import { imagesOf, isDumped } from "../../analysis/load/resolve.js";
import {
  byArch,
  byPreference,
  driverNeed,
  fits,
  isCode,
  describeImage,
} from "../../analysis/load/select-image.js";

/** In a few words: the image that serves most kernels, or why none loads. */
export function reasonOf(coverage: Coverage): string {
  if (coverage.loads) return servingImages(coverage)[0] ?? "no kernels";
  const { prefix, rest } = whyNothingLoads(coverage);
  return (prefix ? "no cubin; " : "") + rest;
}

/** As `reasonOf`, but with each image that serves a good part, and with the cubins that there are. */
export function summaryOf(coverage: Coverage): string {
  const { loads, resolved, served, inventory } = coverage;
  if (!loads && !isComplete(inventory)) return "damaged, or not all read";
  if (loads) {
    const isAllJit =
      !coverage.unlisted.loaded && served.size > 0 && countByJit(coverage) === served.size;
    return (
      (servingImages(coverage).slice(0, 3).join(", ") || "no kernels") +
      (isAllJit ? ", by JIT" : "")
    );
  }
  const { prefix, rest } = whyNothingLoads(coverage);
  const cubins = imagesOf(resolved.map(({ fatbin }) => fatbin)).filter(
    ({ kind, arch }) => kind === "cubin" && arch,
  );
  const archs = [...new Set(cubins.sort(byArch).map(({ arch }) => arch!.toNvccArch()))];
  const range = archs.length > 3 ? `${archs[0]} to ${archs.at(-1)}` : listed(archs);
  return prefix && archs.length > 0 ? `cubins only for ${range}; ${rest}` : reasonOf(coverage);
}

/** Those that serve at least a tenth of the kernels, the one that serves most first. */
function servingImages(coverage: Coverage): string[] {
  const { served, unlisted } = coverage;
  const isCounted = served.size > 0 && !unlisted.loaded;
  const images = isCounted
    ? [...served.values()].map(({ image }) => image)
    : loadedImages(coverage).sort(byPreference).slice(-1);
  return [...groupBy(images, describeImage)]
    .sort(([, a], [, b]) => b.length - a.length || byPreference(b[0]!, a[0]!))
    .filter(([, group], index) => index === 0 || group.length >= images.length / 10)
    .map(([name]) => name);
}

const BRIEFLY = {
  unlinked: "needs linking",
  "no-device-link": "never device-linked",
  "left-out-of-link": "left out of the device link",
  "other-machine": "for another host",
  "shared-pointer": "has a `.ptr .shared` parameter",
  unread: "damaged",
  "not-in-image": "not in the image",
  refused: "ptxas refuses the module",
} as const;

/** `prefix` is whether to say first that no cubin suits. */
function whyNothingLoads(coverage: Coverage): { prefix: boolean; rest: string } {
  const { resolved, gpu, driver } = coverage;
  const failed = resolved.filter(({ failure }) => failure);
  const images = imagesOf(failed.map(({ fatbin }) => fatbin)).sort(byArch);
  const ptx = images.find(({ kind }) => kind === "ptx");
  const prefix = failed.length === 0 || failed.some(({ fatbin }) => fatbin.origin !== "text");
  if (ptx?.contents?.errors.length) return { prefix, rest: BRIEFLY.refused };
  const { kind } =
    failed.find(({ failure }) => failure!.kind in BRIEFLY)?.failure ??
    whyNoneSelected({ origin: "container", images }, gpu, driver);
  if (kind === "no-image") {
    return { prefix, rest: ptx ? `PTX ${targetLimit(ptx.arch!, gpu)}` : "no PTX" };
  }
  if (kind !== "gpu-unsupported" && kind !== "driver-too-old") {
    return { prefix: false, rest: BRIEFLY[kind] };
  }
  const { last } = driversOf(gpu);
  const needs = images
    .filter((image) => fits(image, gpu))
    .map((image) => driverNeed(image, gpu).branch);
  const needed = Math.max(driverToInstall(coverage), needs.sort((a, b) => a - b)[0] ?? 0);
  return {
    prefix: false,
    rest:
      Math.max(needed, driver ?? 0) > last
        ? `drivers end at r${last}`
        : `needs ${describeUpdate(needed, gpu)}`,
  };
}

/** What the answer depends on. */
export function notesOf(coverage: Coverage): string[] {
  const { resolved, served, servedElsewhere, drivers, gpu, driver, inventory } = coverage;
  const { linkInputs, ltoOnly } = inventory;
  const byJit = countByJit(coverage);
  const fatbins = resolved.map(({ fatbin }) => fatbin);
  const unlisted = fatbins.filter(isUnlisted);
  const unreadable = unlisted.filter((fatbin) => !isDumped(fatbin)).length + ltoOnly;
  return [
    byJit > 0 &&
      fatbins.some(({ origin }) => origin !== "text") &&
      !imagesOf(unlisted).some(isCode) &&
      `${byJit === served.size ? "This GPU is" : `${counted(byJit, "kernel")} can be`} served only by JIT compilation of PTX, which makes the first launch slow.`,
    unlisted.some(isDumped) &&
      "A dump does not show which kernels its cubins hold, or which driver they need. Give the binary itself for a full answer.",
    unreadable > 0 &&
      `The kernels of ${counted(unreadable, "fatbin")} cannot be read, and are not counted.`,
    linkInputs > 0 &&
      `The code of ${counted(linkInputs, "fatbin")} is for a program to link itself, and is not counted.`,
    servedElsewhere.length > 0 &&
      `${counted(servedElsewhere.length, "kernel")} can be had only from another library than their own, so the program must choose that one.`,
    !isComplete(inventory) &&
      "A part of the file is damaged or was not read, so the answer is only for the rest.",
    needsArmHost(gpu) && fatbins.some(({ host }) => host?.machine === "x86_64") && ARM_HOST,
    driver !== undefined &&
      (drivers?.first ?? 0) > NEWEST_DRIVER &&
      `The first driver for this code is not known here, only that it is newer than r${NEWEST_DRIVER}.`,
  ].filter((note) => note !== false);
}

export const ARM_HOST =
  "The host code is for x86-64, and this GPU comes only with an Arm host. There it needs a build for aarch64.";
