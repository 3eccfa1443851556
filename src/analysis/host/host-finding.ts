import type { ForwardCompatibility, HostProblem, HostSide } from "../../model/host.js";
import { driverForCubin, driversOf, isForDataCentres } from "../../targets/drivers.js";
import type { Device } from "../load/gaps.js";
import type { PackageFinding } from "../load/package-finding.js";
import { isAtLeast, type Verdict, worstOf, VERDICTS } from "../load/verdict.js";

export type HostCause = "cpu-build" | "missing-library" | "wrong-library" | "driver";

/** Null where the files cannot tell. The first that a package has is the one that is told. */
const CAUSES: Readonly<Record<HostProblem["kind"], HostCause | null>> = {
  "cpu-build": "cpu-build",
  gone: "missing-library",
  "cut-short": "missing-library",
  "not-found": "missing-library",
  "lacks-symbol": "wrong-library",
  unseen: null,
  "not-seen": null,
};

/** A package's device code and its host side, on one GPU. */
export interface WholeFinding extends Omit<PackageFinding, "problem"> {
  readonly cause: HostCause | null;
  /** Why it does not work, if a reason is known. */
  readonly reason:
    | { readonly host: HostProblem }
    | { readonly runtime: NonNullable<HostSide["runtime"]> }
    | { readonly code: NonNullable<PackageFinding["problem"]> }
    | undefined;
}

const NO_CODE: PackageFinding = {
  verdict: "yes",
  cuda: undefined,
  driver: undefined,
  libraries: [],
  problem: undefined,
};

export function wholeFinding(
  code: PackageFinding = NO_CODE,
  host: HostSide | undefined,
  { gpu, driver }: Device,
): WholeFinding {
  const kinds = Object.keys(CAUSES);
  const problems =
    host?.problems.toSorted((a, b) => kinds.indexOf(a.kind) - kinds.indexOf(b.kind)) ?? [];
  const runtime = host?.runtime;
  const first = runtime ? driverForCubin(`${runtime.major}.0`) : 0;
  const isTooNew = first > (driver ?? driversOf(gpu).last);

  const libraries = new Map(code.libraries.map(({ path, verdict }) => [path, verdict]));
  const mark = (path: string, verdict: Verdict): unknown =>
    libraries.set(path, worstOf([verdict, libraries.get(path) ?? "yes"]));
  for (const problem of problems) {
    if ("path" in problem) mark(problem.path, CAUSES[problem.kind] ? "no" : "unknown");
  }
  if (isTooNew) mark(runtime!.path, "no");
  const [problem] = problems;
  const cause = problem && CAUSES[problem.kind];
  const isRestWorking =
    cause !== "cpu-build" &&
    [...libraries.values()].some((verdict) => isAtLeast(verdict, "likely"));
  const ofHost =
    cause || isTooNew ? (isRestWorking ? "partly" : "no") : problem ? "unknown" : "yes";

  const why = (): Pick<WholeFinding, "cause" | "reason"> => {
    if (cause) return { cause, reason: { host: problem } };
    const isOldDriver = code.problem?.failure.kind === "driver-too-old";
    if (code.problem) {
      return { cause: isOldDriver ? "driver" : null, reason: { code: code.problem } };
    }
    if (isTooNew) return { cause: "driver", reason: { runtime: runtime! } };
    const reason = problem && code.verdict !== "unknown" ? { host: problem } : undefined;
    return { cause: null, reason };
  };
  return {
    verdict: worstOf([code.verdict, ofHost]),
    cuda: code.cuda,
    driver: Math.max(code.driver ?? 0, first) || undefined,
    libraries: [...libraries]
      .map(([path, verdict]) => ({ path, verdict }))
      .sort((a, b) => VERDICTS.indexOf(b.verdict) - VERDICTS.indexOf(a.verdict)),
    ...why(),
  };
}

/** The device as CUDA sees it: `cuda-compat` may lift its driver. */
export function withCompatibility(
  device: Device,
  compatibility: ForwardCompatibility | undefined,
): Device {
  const { gpu, driver } = device;
  // It cannot make a kernel module know a GPU that is newer than itself.
  const lifts =
    compatibility?.isFound &&
    driver !== undefined &&
    driver >= driversOf(gpu).first &&
    isForDataCentres(gpu);
  return lifts ? { ...device, driver: Math.max(driver, compatibility.driver) } : device;
}
