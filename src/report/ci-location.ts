import type { Location, ReportedDiagnostic } from "../input/file-result.js";
import { hasLine, insideOf, kernelToName } from "./pretty.js";

/** A place in a file on disk, with columns in UTF-16 code units. */
export type Region = Pick<Location, "line" | "column" | "endLine" | "endColumn">;

/** Nothing for a place inside a container: its lines are not lines of the file on disk. */
export function regionOf(location: Location): Region | undefined {
  if (insideOf(location) || location.image === null) return undefined;
  const { line, endLine, excerpt = location } = location;
  return { line, endLine, column: excerpt.column, endColumn: excerpt.endColumn };
}

/** The message, after the member, the image and the line that the region cannot give. */
export function placedMessage(location: Location, message: string): string {
  const inside = insideOf(location);
  return inside
    ? `${inside}${hasLine(location) ? `, line ${location.line}` : ""}: ${message}`
    : message;
}

/** Where to show a diagnostic: at its kernel's source if it has one, and else in the file that was read. */
export function annotationOf(
  path: string,
  diagnostic: ReportedDiagnostic,
): { path: string; region: Region | undefined; message: string } {
  const { source } = diagnostic;
  const kernel = kernelToName(diagnostic);
  const message = placedMessage(
    diagnostic,
    kernel ? `in \`${kernel}\`: ${diagnostic.message}` : diagnostic.message,
  );
  if (!source) return { path, region: regionOf(diagnostic), message };
  const region = { line: source.line, endLine: source.line, column: 1, endColumn: 1 };
  return { path: source.file, region, message: `${path}: ${message}` };
}
