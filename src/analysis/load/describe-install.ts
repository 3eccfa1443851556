import type { LoadFailure } from "../../model/load.js";
import type { Elsewhere, Fatbin } from "../../model/package.js";
import { compareVersions } from "../../syntax/version.js";
import { cudaOfDriver, describeUpdate, driverForCubin, driversOf } from "../../targets/drivers.js";
import { GpuArch } from "../../targets/gpu-arch.js";
import { capabilityOf, type Gpu } from "../../targets/gpus.js";
import { toolkitRange, TOOLKITS } from "../../targets/toolkits.js";
import { listed, printable } from "../../text/phrase.js";
import { describeFailure } from "./describe-failure.js";
import type { Gap } from "./gaps.js";
import { byArch, fits, isCode } from "./select-image.js";

/**
 * Why a package fails, and what someone who only installed it can do. Packages that fail for one
 * reason get the same words, so that a report can say them once.
 */
export function describeForInstaller(
  { failure, fatbin }: Gap,
  gpu: Gpu,
  cuda: string | undefined,
): { readonly why: string; readonly fix: string } {
  const forBuilder = describeFailure(failure, { gpu, fatbin });
  switch (failure.kind) {
    case "gpu-unsupported":
      return {
        why: forBuilder.why,
        fix: driverForBoth(failure.driver, fatbin, gpu, cuda) ?? forBuilder.fix,
      };
    case "driver-too-old":
      return oldDriver(failure, gpu, cuda);
    case "no-image":
    case "not-in-image":
      return noCode(fatbin, gpu, cuda);
    case "other-machine":
      return { why: forBuilder.why, fix: `Install the build for ${failure.wanted}.` };
    case "unread":
      return UNREAD;
    case "no-device-link":
    case "left-out-of-link":
    case "refused":
    case "shared-pointer":
    case "unlinked":
      return {
        why: forBuilder.why,
        fix: "This is an error in the build. Install another version, and tell its makers.",
      };
  }
}

export const UNREAD = {
  why: "a part is damaged or cannot be read",
  fix: "Check that you may read its files, or install the package again.",
} as const;

/** Where a driver that only suits the GPU would not be enough. */
function driverForBoth(
  driver: number,
  fatbin: Fatbin,
  gpu: Gpu,
  cuda: string | undefined,
): string | undefined {
  const { first, last } = driversOf(gpu);
  const needed = Math.max(first, cuda ? driverForCubin(cuda) : 0);
  const update =
    driver > last
      ? `Install driver r${last}, the last for this GPU.`
      : `Update to ${describeUpdate(needed, gpu)}.`;
  if (!fatbin.images.some((image) => fits(image, gpu))) {
    return `${update} ${noCode(fatbin, gpu, cuda).fix.replace("Install", "Also install")}`;
  }
  return needed > first && driver <= last ? update : undefined;
}

function oldDriver(
  { need, driver }: LoadFailure & { kind: "driver-too-old" },
  gpu: Gpu,
  cuda: string | undefined,
): { why: string; fix: string } {
  const needed = describeUpdate(need.branch, gpu);
  const built =
    cuda && driverForCubin(cuda) === need.branch
      ? `was built with CUDA ${parseInt(cuda)}, which `
      : "";
  const why = `the code ${built}needs ${needed}`;
  const { last } = driversOf(gpu);
  if (need.branch > last) {
    return {
      why: `${why}, and r${last} is the last for this GPU`,
      fix: `Install a build for CUDA ${cudaOfDriver(last)} or older.`,
    };
  }
  const older =
    driver === undefined ? "" : ` Or install a build for CUDA ${cudaOfDriver(driver)} or older.`;
  return { why, fix: `Update to ${needed}.${older}` };
}

function noCode(
  { images }: Fatbin,
  gpu: Gpu,
  cuda: string | undefined,
): { why: string; fix: string } {
  const [first, last] = toolkitRange(new GpuArch(gpu.sm)) ?? [];
  if (cuda && last && last !== TOOLKITS.at(-1) && parseInt(cuda) > parseInt(last.cuda)) {
    return {
      why: `the code was built with CUDA ${parseInt(cuda)}, which no longer has ${capabilityOf(gpu.sm)}`,
      fix: `Install a build for CUDA ${parseInt(last.cuda)}, which still has this GPU.`,
    };
  }
  if (cuda && first && first !== TOOLKITS[0] && compareVersions(cuda, first.cuda) < 0) {
    return {
      why: `the code was built with CUDA ${cuda}, which is older than this GPU`,
      fix: `Install a build for CUDA ${first.cuda} or newer.`,
    };
  }
  const archs = new Set(
    images
      .filter(isCode)
      .sort(byArch)
      .flatMap(({ arch }) => arch?.toNvccArch() ?? []),
  );
  return {
    why: `the code is built only for ${listed([...archs])}`,
    fix: `Install a build that has sm_${gpu.sm}, or ask the package's makers for one.`,
  };
}

export function describeElsewhere(part: Elsewhere): string {
  if (part.kind === "system-packages") {
    return "This environment also uses the system's packages, which were not read.";
  }
  const [name, path] = [printable(part.name), printable(part.path)];
  return part.kind === "editable"
    ? `${name} is an editable install, and its project at \`${path}\` was not read.`
    : `${name} lists \`${path}\`, which is empty or not in this folder, and was not read.`;
}
