import type { LoadFailure } from "../../model/load.js";
import { majorOf } from "../../targets/cubin-reach.js";
import { GpuArch } from "../../targets/gpu-arch.js";
import type { Gpu } from "../../targets/gpus.js";

/** From the best to the worst. */
export const VERDICTS = ["yes", "likely", "unknown", "partly", "no"] as const;
export type Verdict = (typeof VERDICTS)[number];

/** Why a kernel is missing. With `unread`, its code may be in a part that could not be read. */
export type Cause =
  "driver" | "invalid" | "other-gpus" | "newer-gpu" | "not-built" | "unread" | "probe";

export const VERDICT_OF_CAUSE: Readonly<Record<Cause, Verdict>> = {
  driver: "partly",
  invalid: "partly",
  "not-built": "partly",
  "other-gpus": "likely",
  "newer-gpu": "likely",
  probe: "likely",
  unread: "unknown",
};

/** Whether kernels that are missing for this cause are meant for other GPUs, and so are no reason for alarm. */
export function isForOtherGpus(cause: Cause, verdict: Verdict): boolean {
  return VERDICT_OF_CAUSE[cause] === "likely" && verdict !== "no";
}

export function worstOf(verdicts: readonly Verdict[]): Verdict {
  return VERDICTS.findLast((verdict) => verdicts.includes(verdict)) ?? "yes";
}

export function isAtLeast(verdict: Verdict, least: Verdict): boolean {
  return VERDICTS.indexOf(verdict) <= VERDICTS.indexOf(least);
}

/** What is known of a fatbin from which a GPU does not get a kernel. */
export interface Evidence {
  readonly failure: LoadFailure;
  readonly gpu: Gpu;
  /** Of its cubins and its PTX. */
  readonly archs: readonly GpuArch[];
  readonly packageHasCubin: boolean;
  readonly libraryLoads: boolean;
  readonly choosesByGpu: boolean;
  /** Whether the kernel is a probe, in a library whose other kernels load. */
  readonly isNeedlessProbe: boolean;
}

const failsBy =
  (...kinds: LoadFailure["kind"][]) =>
  ({ failure }: Evidence): boolean =>
    kinds.includes(failure.kind);

/** The first row that applies gives the cause. docs/verdicts.md has the reason for each. */
const ROWS: readonly (readonly [Cause, (evidence: Evidence) => boolean])[] = [
  ["unread", failsBy("unread")],
  ["probe", (all) => all.isNeedlessProbe && failsBy("driver-too-old", "no-image")(all)],
  ["driver", failsBy("driver-too-old", "gpu-unsupported")],
  [
    "invalid",
    failsBy(
      "refused",
      "shared-pointer",
      "unlinked",
      "no-device-link",
      "left-out-of-link",
      "other-machine",
    ),
  ],
  ["other-gpus", failsBy("not-in-image")],
  ["not-built", ({ packageHasCubin }) => !packageHasCubin],
  ["other-gpus", ({ archs }) => archs.every(({ suffix }) => suffix)],
  ["not-built", ({ libraryLoads }) => !libraryLoads],
  ["newer-gpu", ({ archs, gpu }) => archs.every(({ base }) => base > gpu.sm)],
  [
    "not-built",
    ({ archs }) => !archs.some(({ suffix }) => suffix) && new Set(archs.map(majorOf)).size >= 3,
  ],
  ["other-gpus", ({ choosesByGpu }) => choosesByGpu],
  ["not-built", () => true],
];

/** A kernel can be in several fatbins. The first row that applies to any of them counts. */
export function firstCause<E extends Evidence>(all: readonly E[]): { cause: Cause; evidence: E } {
  const [cause, applies] = ROWS.find(([, test]) => all.some(test))!;
  return { cause, evidence: all.find(applies)! };
}
