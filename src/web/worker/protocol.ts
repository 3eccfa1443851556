import type { GpuCompat, LoadProblem } from "../../queries/compat.js";
import type { LaunchOptions, LaunchResult } from "../../queries/judge-launch.js";
import type { KernelDetail, LaunchCurves } from "../../survey/kernel-detail.js";
import type { SurveyRow } from "../../survey/kernel-rows.js";
import type { SurveyOverview } from "../../survey/overview.js";

// The worker keeps the survey, and sends the page only what is on the screen.

/** A file to read, or the survey inside a written report. */
export type Source = File | { readonly base64: string };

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
  readonly problems: readonly (LoadProblem & { readonly examples: readonly KernelName[] })[];
}

export type SortKey =
  "name" | "loads" | "block" | "registers" | "budget" | "shared" | "stack" | "code";

export interface KernelSearch extends Device {
  readonly text: string;
  readonly onlyMissing: boolean;
  readonly sort: SortKey;
  readonly descending: boolean;
}

export type NamedRow = SurveyRow & KernelName;

/** A run of the rows that match a search. */
export interface KernelWindow {
  readonly total: number;
  readonly start: number;
  readonly rows: readonly NamedRow[];
}

export interface Questions {
  /** Comes first. The others are about the source that was read last. */
  read: [Source, SurveyOverview];
  gpus: [Pick<Device, "driver">, readonly GpuCompat[]];
  gpu: [Device & { readonly gpu: string }, GpuAnswer];
  kernels: [
    { readonly search: KernelSearch; readonly start: number; readonly count: number },
    KernelWindow,
  ];
  kernel: [Device & { readonly name: string }, KernelDetail & KernelName];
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
  readonly question: Q;
  readonly asked: Asked<Q>;
}

export type Reply =
  | { readonly kind: "answer"; readonly id: number; readonly answer: Answer<Question> }
  | { readonly kind: "failure"; readonly id: number; readonly message: string }
  | { readonly kind: "progress"; readonly bytes: number };
