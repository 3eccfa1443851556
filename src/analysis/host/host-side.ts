import type { HostProblem, HostSide, Installer } from "../../model/host.js";
import {
  isNvidiaPackage,
  isPlugIn,
  knownLibrary,
  withoutVariant,
} from "../../targets/cuda-libraries.js";
import { type Framework, FRAMEWORKS, type InstalledFacts } from "../../targets/frameworks.js";
import { groupBy } from "../../text/group.js";
import type { LinkProblem, OwnedObject } from "./link-problems.js";

/** What was read of a package, for the judging of its host side. */
export interface HostPackage extends Omit<InstalledFacts, "others"> {
  readonly installer: Installer | undefined;
  /** The names in the `depends` of conda's record. */
  readonly depends: readonly string[];
  readonly hasDeviceCode: boolean;
  /** Each with the major version of the CUDA runtime that it is, needs or holds. */
  readonly objects: readonly (OwnedObject & { readonly runtime: number | undefined })[];
  /** The libraries that its list of files has, and that are not there whole. */
  readonly lost: readonly Extract<HostProblem, { kind: "gone" | "cut-short" | "unseen" }>[];
}

/** The host side of each package, in their order. */
export function hostSides(
  packages: readonly HostPackage[],
  links: ReadonlyMap<OwnedObject, LinkProblem>,
): HostSide[] {
  const others = packages.map(({ name }) => name.toLowerCase());
  const factsOf = (each: HostPackage): InstalledFacts => ({
    ...each,
    name: each.name.toLowerCase(),
    others,
  });
  const cpuBuilds = new Map(
    packages.map((each) => [
      each,
      usesCuda(each) ? undefined : FRAMEWORKS.find(({ isCpuBuild }) => isCpuBuild(factsOf(each))),
    ]),
  );
  const users = packages.filter(
    (each) => !cpuBuilds.get(each) && !isNvidiaPackage(each.name) && usesCuda(each),
  );
  const mayPreload = packages.some(
    (each) =>
      !cpuBuilds.get(each) &&
      FRAMEWORKS.some((one) => one.preloads && one.packages?.test(each.name)),
  );

  const cpuProblem = (each: HostPackage, framework: Framework): [HostProblem, fails: boolean] => {
    const needsIt = ({ build, depends, objects }: HostPackage): boolean =>
      (!!build?.includes("cuda") && depends.includes(each.name)) ||
      objects.some((object) => knownLibrary(links.get(object)?.needs ?? "")?.of === framework.name);
    const neededBy = packages.find((other) => other !== each && needsIt(other))?.name;
    const isForOtherGpus = !!framework.isForOtherGpus?.(factsOf(each));
    const isAlone = users.every(({ name }) => framework.packages?.test(name));
    return [
      { kind: "cpu-build", framework: framework.name, isForOtherGpus, neededBy },
      isAlone || neededBy !== undefined,
    ];
  };

  return packages.map((each) => {
    const framework = cpuBuilds.get(each);
    const isOurs =
      usesCuda(each) ||
      isNvidiaPackage(each.name) ||
      FRAMEWORKS.some((one) => one.packages?.test(each.name));
    const found: [HostProblem, fails: boolean][] = [
      ...(framework ? [cpuProblem(each, framework)] : []),
      // Where all of a package's libraries are gone, nothing is left to show that it has no use for CUDA.
      ...each.lost.map((lost): [HostProblem, boolean] => [
        lost,
        isOurs || each.objects.length === 0 || !!knownLibrary(lost.path),
      ]),
      ...each.objects.flatMap((object): [HostProblem, boolean][] => {
        const problem = links.get(object);
        return problem
          ? [[problem, !(mayPreload && problem.kind === "lacks-symbol" && problem.isShadowed)]]
          : [];
      }),
    ];
    return {
      installer: each.installer,
      problems: found.flatMap(([problem, fails]) => (fails ? problem : [])),
      doubts: found.flatMap(([problem, fails]) => (fails ? [] : problem)),
      runtime: runtimeOf(each),
    };
  });
}

function usesCuda({ hasDeviceCode, objects }: HostPackage): boolean {
  return (
    hasDeviceCode || objects.some(({ runtime, path }) => runtime !== undefined && !isPlugIn(path))
  );
}

/** Of a library that comes in variants, only the one with the oldest runtime has to work. */
function runtimeOf({ objects }: HostPackage): HostSide["runtime"] {
  const all = objects.flatMap(({ runtime: major, path }) =>
    major === undefined || isPlugIn(path) ? [] : { major, path },
  );
  return [...groupBy(all, ({ path }) => withoutVariant(path)).values()]
    .map((variants) => variants.sort((a, b) => a.major - b.major)[0]!)
    .sort((a, b) => b.major - a.major)[0];
}
