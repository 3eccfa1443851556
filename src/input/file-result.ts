import type { ImageKind, Place } from "../model/package.js";
import { Names } from "../names/names.js";
import { READER_RULES, stopsReading } from "../syntax/reader-rules.js";
import {
  bySpan,
  type Diagnostic,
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
import { shifted, type Span } from "../text/span.js";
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

  constructor(
    message: string,
    readonly result: FileResult,
  ) {
    super(message);
  }
}

/** Adds a file's diagnostics to a UsageError: a syntax error may be why a kernel is missing. */
export function aboutFile<T>(result: FileResult, work: () => T): T {
  try {
    return work();
  } catch (failure) {
    throw failure instanceof UsageError ? new InputError(failure.message, result) : failure;
  }
}

export async function withDemangled(result: FileResult, names: Names): Promise<FileResult> {
  await names.prepare(result.diagnostics.map(({ kernel }) => kernel));
  const diagnostics = result.diagnostics.map((diagnostic) => {
    const demangled = diagnostic.kernel && names.demangle(diagnostic.kernel);
    return demangled && demangled !== diagnostic.kernel ? { ...diagnostic, demangled } : diagnostic;
  });
  return { ...result, diagnostics };
}

/** Decides whether a diagnostic is reported, and may change it. */
export type Filter = (diagnostic: ReportedDiagnostic) => ReportedDiagnostic | undefined;

/** The diagnostics of one file: all are counted, and the first ones are kept. */
export class DiagnosticList {
  readonly file: string;
  readonly excerpts: boolean;
  private readonly shown: ReportedDiagnostic[] = [];
  private readonly totals: Record<Severity, number> = { error: 0, warning: 0 };

  constructor(
    { file = "<input>", excerpts = false }: QueryOptions,
    private readonly filter: Filter = (all) => all,
  ) {
    this.file = file;
    this.excerpts = excerpts;
  }

  /** A list that goes on from a result. */
  static from(result: FileResult): DiagnosticList {
    const list = new DiagnosticList(result);
    list.addReported(result.diagnostics);
    Object.assign(list.totals, result.totals);
    return list;
  }

  get hasErrors(): boolean {
    return this.totals.error > 0;
  }

  /** Without a text, the diagnostics are about the file or the image as a whole. */
  add(diagnostics: readonly Diagnostic[], text?: SourceText, place?: Place): void {
    this.addReported(reportedIn(text, diagnostics, this), place);
  }

  readonly addProblem = (problem: Diagnostic, place: Place): void => {
    this.add([problem], undefined, place);
  };

  addReported(diagnostics: readonly ReportedDiagnostic[], place?: Place): void {
    for (const each of diagnostics) {
      const found = this.filter(place ? placed(each, place) : each);
      // That reading stopped is told even past the limit, or the count of the rest would mislead.
      if (found && (++this.totals[found.severity] <= MAX_SHOWN || stopsReading(found))) {
        this.shown.push(found);
      }
    }
  }

  result(): FileResult {
    const { file, shown, totals } = this;
    const omitted = totals.error + totals.warning - shown.length;
    return { file, diagnostics: shown, ...(omitted > 0 && { omitted, totals }) };
  }
}

/** Diagnostics with their lines, in the order of the text. Only those that may be shown get more. */
export function reportedIn(
  text: SourceText | undefined,
  diagnostics: readonly Diagnostic[],
  { file, excerpts }: Pick<DiagnosticList, "file" | "excerpts">,
): ReportedDiagnostic[] {
  const counts = { error: 0, warning: 0 };
  return diagnostics.toSorted(bySpan).map((diagnostic) => {
    const { rule, severity, message, span, related, fixes } = diagnostic;
    const isShown = ++counts[severity] <= MAX_SHOWN;
    const at = (own: Span | undefined): Location =>
      locationOf(text, own, excerpts && isShown && rule !== READER_RULES.notText.id, span);
    const edited = (edit: Edit): ReportedEdit => ({
      span: shifted(edit.span, text!.offset),
      text: edit.text,
      ...at(edit.span),
    });
    return {
      rule,
      severity,
      message,
      ...at(span),
      ...(related &&
        isShown && {
          related: related.map((other) => ({ file, message: other.message, ...at(other.span) })),
        }),
      ...subjectOf(diagnostic),
      ...(fixes && text && isShown && { fixes: withEdits(fixes, edited) }),
    };
  });
}

/** Lines are counted on from `near`, which should ascend from one call to the next. */
export function locationOf(
  text: SourceText | undefined,
  span: Span = { start: 0, end: 0 },
  withExcerpt: boolean,
  near = span,
): Location {
  if (!text) return { line: 1, column: 1, endLine: 1, endColumn: 1 };
  const start = text.positionNear(span.start, near.start);
  const end = text.advance(start, span.start, span.end);
  const lines = { ...start, endLine: end.line, endColumn: end.column };
  return withExcerpt ? { ...lines, excerpt: excerptOf(text, { ...lines, span }) } : lines;
}

export function insideAt({ member, image }: Place): Pick<Location, "member" | "image" | "arch"> {
  return { member, image: image?.kind ?? null, arch: image?.arch?.toNvccArch() ?? null };
}

/** The text inside a container cannot be edited, so there a diagnostic has no fixes. */
function placed(found: ReportedDiagnostic, place: Place): ReportedDiagnostic {
  const { rule, severity, message, line, column, endLine, endColumn, fixes: _, ...rest } = found;
  const inside = insideAt(place);
  const related = rest.related?.map((other) => ({ ...other, ...inside }));
  const head = { rule, severity, message, line, column, endLine, endColumn };
  return { ...head, ...inside, ...rest, ...(related && { related }) };
}
