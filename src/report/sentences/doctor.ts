import type { WholeFinding } from "../../analysis/host/host-finding.js";
import type { Device } from "../../analysis/load/gaps.js";
import type { LibraryProblem } from "../../analysis/load/package-finding.js";
import type { ForwardCompatibility, Elsewhere } from "../../model/host.js";
import type { LoadFailure } from "../../model/load.js";
import { compareVersions } from "../../syntax/version.js";
import { familyOf } from "../../targets/architectures.js";
import {
  cudaOfDriver,
  describeUpdate,
  driverForCubin,
  driversOf,
  isForDataCentres,
} from "../../targets/drivers.js";
import { GpuArch } from "../../targets/gpu-arch.js";
import { capabilityOf, type Gpu, needsArmHost } from "../../targets/gpus.js";
import { toolkitRange, TOOLKITS } from "../../targets/toolkits.js";
import { listed, printable, counted, listedBriefly } from "../../text/phrase.js";
import { describeHostProblem, type Subject, type Words } from "./host.js";
import { ARM_HOST } from "./coverage.js";
import { describeFailure } from "./failure.js";

/**
 * Why a package fails, and what someone who only installed it can do. Packages that fail for one
 * reason get the same words, so that a report can say them once.
 */
export function describeReason(
  reason: WholeFinding["reason"],
  subject: Subject,
  { gpu, driver }: Device,
  needed: number,
): Words {
  if (!reason) return UNREAD;
  if ("host" in reason) return describeHostProblem(reason.host, subject);
  if ("code" in reason) return describeCode(reason.code, gpu, needed);
  const cuda = `${reason.runtime.major}.0`;
  const need = { branch: driverForCubin(cuda), because: "toolkit" } as const;
  return oldDriver({ need, driver }, gpu, cuda, needed);
}

function describeCode(problem: LibraryProblem, gpu: Gpu, needed: number): Words {
  const { failure, cuda } = problem;
  const forBuilder = describeFailure(failure, { gpu });
  switch (failure.kind) {
    case "gpu-unsupported":
      return { why: forBuilder.why, fix: driverForBoth(failure.driver, problem, gpu, needed) };
    case "driver-too-old":
      return oldDriver(failure, gpu, cuda, needed);
    case "no-image":
    case "not-in-image":
      return noCode(problem, gpu);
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

const UNREAD = {
  why: "a part is damaged or cannot be read",
  fix: "Check that you may read its files, or install the package again.",
} as const;

function driverForBoth(driver: number, problem: LibraryProblem, gpu: Gpu, needed: number): string {
  const { first, last } = driversOf(gpu);
  const update =
    driver > last
      ? `Install driver r${last}, the last for this GPU.`
      : `Update to ${describeUpdate(Math.max(first, needed), gpu)}.`;
  if (problem.isBuiltForGpu) return update;
  return `${update} ${noCode(problem, gpu).fix.replace("Install", "Also install")}`;
}

function oldDriver(
  { need, driver }: Pick<LoadFailure & { kind: "driver-too-old" }, "need" | "driver">,
  gpu: Gpu,
  cuda: string | undefined,
  forAll: number,
): Words {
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
  return { why, fix: `Update to ${describeUpdate(Math.max(need.branch, forAll), gpu)}.${older}` };
}

function noCode({ archs, cuda }: LibraryProblem, gpu: Gpu): Words {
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
  const near = archs.findLast((arch) => arch.suffix && familyOf(arch).includes(gpu.sm));
  const but = near ? `; ${near.toNvccArch()} does not run on ${capabilityOf(gpu.sm)}` : "";
  return {
    why: `the code is built only for ${listed(archs.map((arch) => arch.toNvccArch()))}${but}`,
    fix: `Install a build that has sm_${gpu.sm}, or ask the package's makers for one.`,
  };
}

/** What an environment's verdict depends on. */
export function environmentNotes(
  { gpu, driver, machine }: Device,
  facts: {
    readonly needed: number;
    readonly isForX86: boolean;
    readonly elsewhere: readonly Elsewhere[];
    readonly compatibility: ForwardCompatibility | undefined;
  },
): string[] {
  const { needed, isForX86, elsewhere, compatibility } = facts;
  return [
    driver === undefined &&
      needed > 0 &&
      `No driver was given, so it is taken to be new enough. The code needs ${describeUpdate(needed, gpu)}.`,
    !!compatibility &&
      driver !== undefined &&
      driver < Math.min(needed, compatibility.driver) &&
      describeCompatibility(compatibility, gpu),
    machine !== "aarch64" && isForX86 && needsArmHost(gpu) && ARM_HOST,
    ...elsewhere.slice(-3).map(describeElsewhere),
    elsewhere.length > 3 &&
      `${counted(elsewhere.length - 3, "more part")} of the environment could not be found.`,
  ].filter((note) => note !== false);
}

function describeCompatibility(
  { folder, driver, isFound }: ForwardCompatibility,
  gpu: Gpu,
): string {
  const what = `The cuda-compat in \`${printable(folder)}\``;
  if (!isForDataCentres(gpu)) return `${what} does not count: it works only on data-centre GPUs.`;
  return isFound
    ? `${what} stands in for driver r${driver}.`
    : `${what} would stand in for driver r${driver}, if it were first in LD_LIBRARY_PATH.`;
}

export function describeElsewhere(part: Elsewhere): string {
  if (part.kind === "passed-over") {
    const paths = listedBriefly(
      part.paths.map((path) => `\`${printable(path)}\``),
      5,
    );
    return `A program cannot load source code, an object or an archive, so these were passed over: ${paths}.`;
  }
  if (part.kind === "system-packages") {
    return "This environment also uses the system's packages, which were not read.";
  }
  const [name, path] = [printable(part.name), printable(part.path)];
  return part.kind === "editable"
    ? `${name} is an editable install, and its project at \`${path}\` was not read.`
    : `${name} lists \`${path}\`, which is not in this folder, and was not read.`;
}
