import type { ReadEvents } from "../input/input.js";
import { launchRecordOf } from "../input/triton.js";
import type { ImageKind, Place } from "../model/package.js";
import { Names } from "../names/names.js";
import { READER_RULES, stopsReading } from "../syntax/reader-rules.js";
import {
  bySpan,
  type Diagnostic,
  locate,
  type Severity,
  type Subject,
  subjectOf,
  type Fix,
  withEdits,
  type Edit,
} from "../text/diagnostic.js";
import { type Excerpt, excerptOf } from "../text/excerpt.js";
import { sum } from "../text/group.js";
import { SourceText } from "../text/source-text.js";
import { shifted } from "../text/span.js";
import { UsageError } from "../text/usage-error.js";
import type { QueryOptions } from "./options.js";

/** Of each severity, so that warnings never crowd out the error that decides the exit status. */
export const MAX_SHOWN = 500;

/** A place in a file. Inside a container, the lines are those of the image, and 1 if it has none. */
export interface Location {
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
  /** These three are present only inside a container. */
  readonly member?: string | null;
  readonly image?: ImageKind | null;
  readonly arch?: string | null;
  readonly excerpt?: Excerpt;
}

export interface RelatedLocation extends Location {
  readonly file: string;
  readonly message: string;
}

export interface ReportedDiagnostic extends Location, Subject {
  readonly rule: string;
  readonly severity: Severity;
  readonly message: string;
  readonly related?: readonly RelatedLocation[];
  /** From `lint`, where `kernel` is mangled. */
  readonly demangled?: string;
  /** Only for a text file. */
  readonly fixes?: readonly Fix<ReportedEdit>[];
}

/** `span` counts from the start of the file: bytes, or the characters of a string. */
export interface ReportedEdit extends Edit, Location {}

/** What every query that reads a file says of it. */
export interface FileResult {
  readonly file: string;
  readonly diagnostics: readonly ReportedDiagnostic[];
  /** How many diagnostics were left out at the limit, if any were. */
  readonly omitted?: number;
  /** With `omitted`: all diagnostics, shown or not. */
  readonly totals?: Readonly<Record<Severity, number>>;
}

export function totalOf(files: readonly FileResult[], severity: Severity): number {
  return sum(files.map((file) => countOf(file, severity)));
}

export function countOf(
  { diagnostics, totals }: Omit<FileResult, "file">,
  severity: Severity,
): number {
  return (
    totals?.[severity] ??
    diagnostics.filter((diagnostic) => diagnostic.severity === severity).length
  );
}

/** What a query throws when an input does not allow an answer. `result` may say more. */
export class InputError extends UsageError {
  override readonly name = "InputError";
  readonly result: FileResult;

  constructor(message: string, result: FileResult) {
    super(message);
    this.result = result;
  }
}

export async function withDemangled(result: FileResult, names: Names): Promise<FileResult> {
  await names.prepare(result.diagnostics.map(({ kernel = "" }) => ({ name: kernel })));
  const diagnostics = result.diagnostics.map((diagnostic) => {
    const demangled = diagnostic.kernel && names.demangle(diagnostic.kernel);
    return demangled && demangled !== diagnostic.kernel ? { ...diagnostic, demangled } : diagnostic;
  });
  return { ...result, diagnostics };
}

export type Accepts = (diagnostic: Diagnostic, place: Place | undefined) => boolean;

/** The diagnostics of one file: all are counted, and the first ones are kept. */
export class DiagnosticList {
  readonly file: string;
  /** For `readInput`. */
  readonly events: ReadEvents;
  /** The libraries of which some part is damaged or was not read. */
  readonly unread = new Set<string | null>();
  private readonly excerpts: boolean;
  private readonly accepts: Accepts | undefined;
  private readonly shown: ReportedDiagnostic[] = [];
  private readonly totals: Record<Severity, number> = { error: 0, warning: 0 };

  constructor(
    { file = "<input>", excerpts = false, onProgress, record }: QueryOptions,
    accepts?: Accepts,
  ) {
    this.accepts = accepts;
    this.file = file;
    this.excerpts = excerpts;
    this.events = {
      onProgress,
      record: record && launchRecordOf(record),
      onUnread: (library) => this.unread.add(library),
      onProblem: (problem, place) => this.add([problem], undefined, place),
    };
  }

  get hasErrors(): boolean {
    return this.totals.error > 0;
  }

  /** Without a text, the diagnostics are about the file or the image as a whole. */
  add(diagnostics: readonly Diagnostic[], text?: SourceText, place?: Place): void {
    for (const diagnostic of diagnostics.toSorted(bySpan)) {
      if (this.accepts?.(diagnostic, place)) continue;
      const { rule, severity, message, related, fixes } = diagnostic;
      this.push(diagnostic, () => ({
        rule,
        severity,
        message,
        ...this.locationOf(diagnostic, text, place),
        ...(related && {
          related: related.map((other) => ({
            file: this.file,
            message: other.message,
            ...this.locationOf({ rule, severity, ...other }, text, place),
          })),
        }),
        ...subjectOf(diagnostic),
        ...(fixes &&
          text &&
          !place && { fixes: withEdits(fixes, (edit) => this.reported(edit, diagnostic, text)) }),
      }));
    }
  }

  /** `report` is called only for a diagnostic that is kept. */
  push(diagnostic: Pick<Diagnostic, "rule" | "severity">, report: () => ReportedDiagnostic): void {
    // That reading stopped is told even past the limit, or the count of the rest would mislead.
    if (++this.totals[diagnostic.severity] <= MAX_SHOWN || stopsReading(diagnostic)) {
      this.shown.push(report());
    }
  }

  locationOf(
    diagnostic: Diagnostic,
    text: SourceText | undefined,
    place: Place | undefined,
  ): Location {
    const [located] = locate(text ?? new SourceText(""), [diagnostic]);
    const { line, column, endLine, endColumn } = located!;
    const hasLine = text && diagnostic.rule !== READER_RULES.notText.id;
    return {
      line,
      column,
      endLine,
      endColumn,
      ...(place && {
        member: place.member,
        image: place.image?.kind ?? null,
        arch: place.image?.arch?.toNvccArch() ?? null,
      }),
      ...(this.excerpts && hasLine && { excerpt: excerptOf(text, located!) }),
    };
  }

  private reported({ span, text }: Edit, of: Diagnostic, source: SourceText): ReportedEdit {
    const start = source.positionNear(span.start, (of.span ?? span).start);
    const { line: endLine, column: endColumn } = source.advance(start, span.start, span.end);
    const at = { ...start, endLine, endColumn };
    return {
      span: shifted(span, source.offset),
      text,
      ...at,
      ...(this.excerpts && { excerpt: excerptOf(source, { ...of, ...at, span }) }),
    };
  }

  result(): FileResult {
    const { file, shown, totals } = this;
    const omitted = totals.error + totals.warning - shown.length;
    return { file, diagnostics: shown, ...(omitted > 0 && { omitted, totals }) };
  }
}
