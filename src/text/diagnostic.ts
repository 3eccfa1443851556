import type { SourceText } from "./source-text.js";
import type { Position, Span } from "./span.js";

export type Severity = "error" | "warning";

/** An error or a warning. `rule` is a stable id such as `"param/alignment"`; the message may change. */
export interface Diagnostic {
  readonly rule: string;
  readonly severity: Severity;
  readonly message: string;
  readonly span?: Span;
  /** Other places that help to understand it, such as an earlier declaration. */
  readonly related?: readonly RelatedSpan[];
  /** The kernel that it is about, as the file names it. */
  readonly kernel?: string;
  /** Where that kernel is in its source, if the PTX has a `.loc`. */
  readonly source?: SourceLine;
  /** The figure that a rule holds against its limit. */
  readonly value?: number;
  /** The capability of the GPU that the figure is for. */
  readonly gpu?: string;
  /** Ways to remove it. Each works alone. */
  readonly fixes?: readonly Fix[];
}

export interface Fix<E extends Edit = Edit> {
  readonly title: string;
  /** Whether it keeps the meaning. `lint --fix` applies only these; the others are choices. */
  readonly safe: boolean;
  /** They do not overlap. */
  readonly edits: readonly E[];
}

/** Puts `text` in the place of a span. */
export interface Edit {
  readonly span: Span;
  readonly text: string;
}

export function withEdits<E extends Edit>(
  fixes: readonly Fix[],
  change: (edit: Edit) => E,
): Fix<E>[] {
  return fixes.map((fix) => ({ ...fix, edits: fix.edits.map(change) }));
}

/** A line of the source that the PTX was compiled from. */
export interface SourceLine {
  readonly file: string;
  readonly line: number;
}

/** What a diagnostic is about, with no key for what it lacks. */
export function subjectOf({ kernel, source, value, gpu }: Diagnostic): Subject {
  return {
    ...(kernel !== undefined && { kernel }),
    ...(source && { source }),
    ...(value !== undefined && { value }),
    ...(gpu && { gpu }),
  };
}

export type Subject = Pick<Diagnostic, "kernel" | "source" | "value" | "gpu">;

export interface RelatedSpan {
  readonly span: Span;
  readonly message: string;
}

/** A diagnostic with its place in the file. `endColumn` is one past the last character. */
export interface LocatedDiagnostic extends Diagnostic, Position {
  readonly endLine: number;
  readonly endColumn: number;
}

export function error(rule: string, message: string, span?: Span): Diagnostic {
  return { rule, severity: "error", message, ...(span && { span }) };
}

export function warning(rule: string, message: string, span?: Span): Diagnostic {
  return { ...error(rule, message, span), severity: "warning" };
}

export function isError(diagnostic: Pick<Diagnostic, "severity">): boolean {
  return diagnostic.severity === "error";
}

export function bySpan(a: Diagnostic, b: Diagnostic): number {
  return (a.span?.start ?? 0) - (b.span?.start ?? 0);
}

/** Gives each of a module's diagnostics its lines and columns, in the order of the text. */
export function locate(text: SourceText, diagnostics: readonly Diagnostic[]): LocatedDiagnostic[] {
  return diagnostics.toSorted(bySpan).map((diagnostic) => {
    const { rule, severity, message, span = { start: 0, end: 0 }, related, fixes } = diagnostic;
    const start = text.positionAt(span.start);
    const end = text.advance(start, span.start, span.end);
    return {
      rule,
      severity,
      message,
      span,
      ...start,
      endLine: end.line,
      endColumn: end.column,
      ...(related && { related }),
      ...subjectOf(diagnostic),
      ...(fixes && { fixes }),
    };
  });
}
