import type { FileResult } from "../input/file-result.js";
import { printable } from "../text/phrase.js";
import { annotationOf } from "./ci-location.js";
import { describeLocation } from "./pretty.js";
import { asLines } from "./theme.js";

// Source: GitHub's "Workflow commands", and the escaping in its @actions/core package.

function escapeData(text: string): string {
  return printable(text.replace(/[%\r\n]/g, encodeURIComponent));
}

function escapeProperty(text: string): string {
  return escapeData(text).replace(/[:,]/g, encodeURIComponent);
}

/** `pathOf` gives a path from the root of the repository, which is how GitHub finds the line. */
export function githubAnnotations(
  { file, diagnostics, omitted }: FileResult,
  pathOf: (file: string) => string,
): string {
  const lines = diagnostics.map((diagnostic) => {
    const { severity, rule, source, related = [] } = diagnostic;
    const { path, region, message } = annotationOf(pathOf(file), diagnostic);
    const rows = region ? `,line=${region.line},endLine=${region.endLine}` : "";
    // GitHub takes columns only within one line.
    const columns =
      region && !source && region.line === region.endLine
        ? `,col=${region.column},endColumn=${region.endColumn}`
        : "";
    const notes = related.map(
      (other) => `\n${describeLocation(pathOf(other.file), other)}: ${other.message}`,
    );
    const text = message + notes.join("");
    return `::${severity} file=${escapeProperty(path)}${rows}${columns},title=${escapeProperty(rule)}::${escapeData(text)}`;
  });
  return asLines(
    omitted
      ? [...lines, `::notice file=${escapeProperty(pathOf(file))}::${omitted} more not shown`]
      : lines,
  );
}
