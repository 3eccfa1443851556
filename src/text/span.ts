/** Offsets into a module's `source`. The end is exclusive. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** A place in a file. Both numbers count from 1, and only LF ends a line. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

export const FILE_START: Position = { line: 1, column: 1 };

export function overlaps(a: Span, b: Span): boolean {
  return a.start < b.end && b.start < a.end;
}

/** A copy of plain data with no `span` anywhere in it. */
export function withoutSpans(node: unknown): unknown {
  return JSON.parse(
    JSON.stringify(node, (key, value: unknown) => (key === "span" ? undefined : value)),
  );
}

export function shifted({ start, end }: Span, by: number): Span {
  return { start: start + by, end: end + by };
}
