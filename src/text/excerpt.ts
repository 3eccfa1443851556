import type { LocatedDiagnostic } from "./diagnostic.js";
import { asUtf8 } from "./latin1.js";
import { printable } from "./phrase.js";
import { detach, type SourceText } from "./source-text.js";

/** The line of a diagnostic, in three parts, ready to show. */
export interface Excerpt {
  readonly before: string;
  readonly marked: string;
  readonly after: string;
  /** The diagnostic's columns in UTF-16 code units, as editors and SARIF count, and not in bytes. */
  readonly column: number;
  readonly endColumn: number;
}

/** More than any terminal shows of one line. */
const REACH = 240;

export function excerptOf(
  text: SourceText,
  diagnostic: Pick<LocatedDiagnostic, "span" | "column" | "endColumn">,
): Excerpt {
  const { start, end } = diagnostic.span!;
  const before = text
    .slice(Math.max(start - REACH, 0), start)
    .split("\n")
    .at(-1)!;
  const rest = text.slice(start, start + REACH).split(/\r?\n/)[0]!;
  const shown = (bytes: string): string =>
    detach(printable(asUtf8(bytes).replaceAll("\t", "    ")));
  return {
    before: shown(before),
    marked: shown(rest.slice(0, end - start)),
    after: shown(rest.slice(end - start)),
    column: inCodeUnits(text, start, diagnostic.column),
    endColumn: inCodeUnits(text, end, diagnostic.endColumn),
  };
}

function inCodeUnits(text: SourceText, offset: number, column: number): number {
  if (text.knownClean) return column;
  const lead = text.slice(Math.max(offset - column + 1, 0), offset);
  return column - lead.length + asUtf8(lead).length;
}
