import type { LaunchCurves } from "../../analysis/launch/occupancy-steps.js";
import type { NamedInput } from "../../input/folder.js";
import type { GpuCompat, LoadProblem } from "../../queries/compat.js";
import type { DoctorGpu } from "../../queries/doctor.js";
import type { FileResult } from "../../input/file-result.js";
import type { LaunchOptions, LaunchResult } from "../../queries/judge-launch.js";
import type { SizeResult } from "../../queries/size.js";
import type { KernelDetail } from "../../queries/kernel-detail.js";
import type { SurveyRow } from "../../queries/kernel-rows.js";
import type { SurveyOverview } from "../../queries/overview.js";
import type { SizeNode } from "../../analysis/size/tree.js";

// The worker keeps the survey, and sends the page only what is on the screen.

/** Several files, or those of a folder. */
export interface Files {
  readonly name: string;
  readonly files: readonly NamedInput[];
}

/** What to read, or the surveys inside a written report. */
export type Source = File | Files | { readonly base64: string };

/** What has been read. A file is its own only package. */
export interface Opened extends FileResult {
  readonly isFolder: boolean;
  readonly packages: readonly {
    readonly name: string;
    readonly version: string | null;
    readonly overview: SurveyOverview;
  }[];
  /** Whether there is something to say of a package that may have no device code. */
  readonly hasHostProblems: boolean;
  /** What was not read. */
  readonly notes: readonly string[];
}

/** The user's GPU and driver, as typed. Each is valid if it is there. */
export interface Device {
  readonly gpu?: string | undefined;
  readonly driver?: string | undefined;
}

export interface KernelName {
  readonly name: string;
  readonly demangled: string;
  /** Short enough for one line. */
  readonly label: string;
}

export interface GpuAnswer extends GpuCompat {
  readonly problems: readonly (LoadProblem & {
    readonly examples: readonly (KernelName & { readonly key: string })[];
  })[];
}

export type SortKey =
  "name" | "loads" | "block" | "registers" | "budget" | "shared" | "stack" | "spills" | "code";

export interface KernelSearch extends Device {
  readonly text: string;
  readonly onlyMissing: boolean;
  readonly sort: SortKey;
  readonly descending: boolean;
}

/** `place` is for a kernel whose name another has too. */
export type NamedRow = SurveyRow & KernelName & { readonly place: string | undefined };

/** A run of the rows that match a search. */
export interface KernelWindow {
  readonly total: number;
  readonly start: number;
  readonly rows: readonly NamedRow[];
  /** The search that this answers, and where the selected kernel is among its rows. */
  readonly search: KernelSearch;
  readonly selectedRow: number | undefined;
}

export interface Questions {
  /** Comes first. The others are about the source that was read last. */
  read: [Source, Opened];
  doctor: [Pick<Device, "driver"> & { readonly gpu: readonly string[] }, readonly DoctorGpu[]];
  size: [
    { readonly gpu: readonly string[] },
    { readonly result: SizeResult; readonly tree: SizeNode },
  ];
  /** Every GPU. The user's own are judged by their names, which may tell more than a capability. */
  gpus: [Pick<Device, "driver"> & { readonly own: readonly string[] }, readonly GpuCompat[]];
  gpu: [Device & { readonly gpu: string }, GpuAnswer];
  kernels: [
    {
      readonly search: KernelSearch;
      readonly selected: string;
      readonly start: number;
      readonly count: number;
    },
    KernelWindow,
  ];
  kernel: [Device & { readonly key: string }, KernelDetail & KernelName];
  launch: [
    LaunchOptions & { readonly kernel: string; readonly gpu: string },
    { readonly result: LaunchResult; readonly curves: LaunchCurves | undefined },
  ];
}

export type Question = keyof Questions;
export type Asked<Q extends Question> = Questions[Q][0];
export type Answer<Q extends Question> = Questions[Q][1];

export interface Request<Q extends Question = Question> {
  readonly id: number;
  /** The index of the package that it is about. */
  readonly about: number;
  readonly question: Q;
  readonly asked: Asked<Q>;
}

export type Reply =
  | { readonly kind: "answer"; readonly id: number; readonly answer: Answer<Question> }
  | { readonly kind: "failure"; readonly id: number; readonly message: string }
  | { readonly kind: "progress"; readonly share: number };

/** A wheel can have a problem in each of hundreds of members. The worst come first. */
export const MAX_PROBLEMS = 5;

/** False for a kernel that the GPU does not get. */
export function hasFigures({ loads }: SurveyRow): boolean {
  return loads !== "missing" && loads !== "other GPUs";
}
