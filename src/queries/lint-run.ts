import { kernelNames } from "../analysis/kernel/identity.js";
import { awaitsLink } from "../analysis/link/as-linked.js";
import { ARCH_RULES } from "../analysis/module/compatibility.js";
import {
  DiagnosticList,
  type FileResult,
  type ReportedDiagnostic,
  withDemangled,
} from "../input/file-result.js";
import type { FileInput } from "../input/input.js";
import {
  type Comparison,
  compareWithBaseline,
  isFinding,
  type PlacedFinding,
  type Scope,
} from "../lint/baseline.js";
import type { BaselineEntry } from "../lint/baseline-format.js";
import { isAssemblerError } from "../lint/rules.js";
import { type Fatbin, fatbinsOf, isComplete } from "../model/package.js";
import { isParseError } from "../syntax/reader-rules.js";
import { groupBy, uniqueBy } from "../text/group.js";
import type { LintedFile, Linter, LintFileOptions } from "./lint.js";

/** A baseline, and where its paths start. */
export interface Accepted extends Omit<Scope, "linted"> {
  readonly entries: readonly BaselineEntry[];
  readonly pathOf: (file: string) => string;
  /** Whether it is being written, so that it accepts every finding. */
  readonly isRenewed: boolean;
}

export interface RunResult {
  /** Those that `add` has not given. */
  readonly files: readonly FileResult[];
  /** The rules at `error` that could judge nothing in any file. */
  readonly idleRules: readonly string[];
  /** The patterns of overrides that match nothing. */
  readonly unmatched: readonly string[];
  /** The files that were not judged whole, so that their findings may not be all. */
  readonly unjudged: readonly string[];
  readonly comparison: Comparison | undefined;
}

/** A build folder has the same code at each stage. A finding is reported at the first of these that has it. */
const STAGES = ["archive", "linked", "object", "text"] as const;

interface Finding extends PlacedFinding {
  readonly found: ReportedDiagnostic;
  readonly stage: (typeof STAGES)[number];
}

interface HeldFile {
  readonly file: LintedFile;
  /** Those that another file may repeat, or that the baseline may have. */
  readonly findings: ReportedDiagnostic[];
}

/** Lints files as parts of one project. */
export class LintRun {
  private readonly held: HeldFile[] = [];
  private readonly linkedKernels = new Set<string>();
  /** The ids of the rules that judged a kernel, and of those at `error` that could not judge one. */
  private readonly active = new Set<string>();
  private readonly refusing = new Set<string>();

  constructor(
    private readonly linter: Linter,
    private readonly baseline?: Accepted,
  ) {}

  /** Gives the file's result at once if no other file can change it. */
  async add(input: FileInput, options: LintFileOptions): Promise<FileResult | undefined> {
    const findings: ReportedDiagnostic[] = [];
    const file = await this.linter.read(input, {
      ...options,
      takes: (found) =>
        (!!this.baseline || found.member !== undefined) &&
        isFinding(found) &&
        findings.push(found) > 0,
      onFatbin: (fatbin) => {
        this.linter.settings.see(options.path ?? options.file ?? "", fatbin);
        if (fatbin.host?.kind !== "program") return;
        for (const name of kernelNames([fatbin])) this.linkedKernels.add(name);
      },
    });
    if (!file.isBinary && !this.baseline && this.held.length === 0) {
      return withDemangled(this.finishFile(file, []), this.linter.names);
    }
    this.held.push({ file, findings });
    return undefined;
  }

  async finish(): Promise<RunResult> {
    const { baseline, held } = this;
    const objects = held.map(({ file }) => file).filter((file) => fatbinsOf(file).some(awaitsLink));
    const files = held.map(({ file, findings }) => {
      const others = objects.filter((other) => other !== file);
      const result = this.finishFile(file, others);
      const path = baseline?.pathOf(result.file) ?? result.file;
      const byMember = new Map(fatbinsOf(file).map((fatbin) => [fatbin.member, fatbin]));
      const own = findings.map((found): Finding => {
        const fatbin = byMember.get(found.member ?? null);
        return {
          found,
          file: path,
          library: fatbin?.library ?? null,
          stage: stageOf(found, fatbin),
        };
      });
      const members = [...byMember.keys()].filter((each) => each !== null);
      return { file, result, path, own, members };
    });
    const all = withoutRepeats(files.flatMap(({ own }) => own));
    const linted = new Map(files.map(({ path, members }) => [path, members]));
    const comparison =
      baseline && compareWithBaseline(baseline.entries, [...all], { ...baseline, linted });
    const reported = (each: Finding): ReportedDiagnostic | [] => {
      if (!all.has(each) || baseline?.isRenewed || comparison?.accepted.has(each)) return [];
      const before = comparison?.before.get(each);
      return before === undefined
        ? each.found
        : { ...each.found, message: `${each.found.message} The baseline has ${before}.` };
    };
    const results: FileResult[] = [];
    for (const { result, own } of files) {
      results.push(
        await withDemangled(withFindings(result, own.flatMap(reported)), this.linter.names),
      );
    }
    return {
      files: results,
      idleRules: [...this.refusing].filter((id) => !this.active.has(id)),
      unmatched: [...this.linter.settings.unmatched].map(({ text }) => text),
      unjudged: files
        .filter(({ file, result }) => !isComplete(file) || result.diagnostics.some(hidesFindings))
        .map(({ result }) => result.file),
      comparison,
    };
  }

  private finishFile(file: LintedFile, others: readonly LintedFile[]): FileResult {
    const result = file.finish(others, (name) => this.linkedKernels.has(name));
    for (const id of file.unjudged.active) this.active.add(id);
    for (const { rule, severity } of file.unjudged.diagnostics()) {
      if (severity === "error") this.refusing.add(rule);
    }
    return result;
  }
}

function stageOf({ member }: ReportedDiagnostic, fatbin: Fatbin | undefined): Finding["stage"] {
  if (member === undefined) return "text";
  if (fatbin?.host?.kind === "object") return member === null ? "object" : "archive";
  return fatbin && !fatbin.host && member === null ? "object" : "linked";
}

/** Two libraries that have the same finding are two findings. Copies inside one, or on the way to one, are not. */
function withoutRepeats(findings: readonly Finding[]): Set<Finding> {
  const same = groupBy(findings, (each) => {
    const { rule, kernel, image, arch, gpu, message, source } = each.found;
    return each.stage === "text" || !kernel
      ? each
      : JSON.stringify([rule, kernel, image, arch, gpu, message, source]);
  });
  return new Set(
    [...same.values()].flatMap((copies) => {
      const first = STAGES.find((stage) => copies.some((each) => each.stage === stage));
      const atFirst = copies.filter(({ stage }) => stage === first);
      return uniqueBy(atFirst, ({ file, library }) => `${file}\0${library}`);
    }),
  );
}

/** Text has its diagnostics in the order of its lines. A binary has what is wrong with it first. */
function withFindings(result: FileResult, findings: readonly ReportedDiagnostic[]): FileResult {
  const list = DiagnosticList.from(result);
  list.addReported(findings);
  const all = list.result();
  const { diagnostics } = all;
  const isText = diagnostics.every(({ member }) => member === undefined);
  return {
    ...all,
    diagnostics: isText
      ? diagnostics.toSorted((a, b) => a.line - b.line || a.column - b.column)
      : diagnostics,
  };
}

/** An error of the assembler leaves the rest of its file judged, unless it kept code from being read. */
function hidesFindings(found: ReportedDiagnostic): boolean {
  const keptCodeOut =
    isParseError(found) ||
    ["module/missing-version", ARCH_RULES.incompatibleTarget].includes(found.rule);
  return (
    found.severity === "error" &&
    (keptCodeOut || !isAssemblerError(found) || found.rule.startsWith("binary/"))
  );
}
