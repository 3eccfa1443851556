import { describeImage } from "../analysis/load/describe-failure.js";
import { MAX_SHOWN, type FileResult, type Location } from "../queries/file-result.js";
import type { Diagnostic, Severity } from "../text/diagnostic.js";
import { printable } from "../text/phrase.js";
import { frame } from "./excerpt.js";
import { asLines, paragraph, type Style, type Theme } from "./theme.js";

const STYLES: Readonly<Record<Severity, Style>> = { error: "red", warning: "yellow" };

export function displayName(file: string): string {
  return file === "-" ? "<stdin>" : printable(file);
}

/** Where in a container something is: "lib/libk.so, sm_90 PTX". Empty for a text file. */
export function insideOf({ member, image, arch = null }: Location): string {
  return [member && printable(member), image && describeImage({ kind: image, arch })]
    .filter(Boolean)
    .join(", ");
}

/** Only PTX has lines. */
export function hasLine({ image }: Location): boolean {
  return image === undefined || image === "ptx";
}

/** `a.ptx:3:1`, or `a.whl(libk.so, sm_90 PTX):3:1` */
export function describeLocation(file: string, location: Location): string {
  const inside = insideOf(location);
  return (
    displayName(file) +
    (inside && `(${inside})`) +
    (hasLine(location) ? `:${location.line}:${location.column}` : "")
  );
}

/** `error: message [rule]`, after its place if it has one. */
export function headline(
  { severity, message, rule }: Omit<Diagnostic, "related">,
  theme: Theme,
  place?: string,
): string {
  const { paint } = theme;
  const text = `${paint(STYLES[severity], `${severity}:`)} ${message} ${paint("dim", `[${rule}]`)}`;
  return paragraph(place ? `${paint("bold", `${place}:`)} ${text}` : text, theme);
}

export function prettyDiagnostics(
  { file, diagnostics, omitted }: FileResult,
  theme: Theme,
): string {
  const excerptLines = ({ excerpt, line }: Location, style: Style): string[] =>
    excerpt ? frame(excerpt, line, style, theme) : [];
  const lines = diagnostics.flatMap((diagnostic) => [
    headline(diagnostic, theme, describeLocation(file, diagnostic)),
    ...excerptLines(diagnostic, STYLES[diagnostic.severity]),
    ...(diagnostic.related ?? []).flatMap((other) => [
      paragraph(
        `${theme.paint("bold", `${describeLocation(other.file, other)}:`)} ${theme.paint("cyan", "note:")} ${other.message}`,
        theme,
      ),
      ...excerptLines(other, "cyan"),
    ]),
  ]);
  const rest = `${displayName(file)}: ${omitted} more not shown, past the limit of ${MAX_SHOWN} errors and ${MAX_SHOWN} warnings`;
  return asLines(omitted ? [...lines, rest] : lines);
}
