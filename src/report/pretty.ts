import { describeImage } from "../analysis/load/select-image.js";
import { Labels } from "../names/labels.js";
import {
  type FileResult,
  type Location,
  MAX_SHOWN,
  type ReportedDiagnostic,
} from "../input/file-result.js";
import type { Diagnostic, Severity, SourceLine } from "../text/diagnostic.js";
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

/** The kernel's readable name, unless the message already has it. */
export function kernelToName({
  kernel,
  demangled,
  message,
}: ReportedDiagnostic): string | undefined {
  return demangled ?? (kernel && !message.includes(`\`${kernel}\``) ? kernel : undefined);
}

export function describeSource({ file, line }: SourceLine): string {
  return `${printable(file)}:${line}`;
}

export function prettyDiagnostics(
  { file, diagnostics, omitted }: FileResult,
  theme: Theme,
): string {
  const excerptLines = ({ excerpt, line }: Location, style: Style): string[] =>
    excerpt ? frame(excerpt, line, style, theme) : [];
  const labels = new Labels(
    diagnostics.flatMap(({ kernel, demangled = kernel }) => demangled ?? []),
  );
  const subjectLines = (diagnostic: ReportedDiagnostic): string[] => {
    const { source, excerpt, demangled } = diagnostic;
    const name = kernelToName(diagnostic);
    const isShown =
      !demangled &&
      excerpt &&
      `${excerpt.before}${excerpt.marked}${excerpt.after}`.split(/[\s(]/).includes(name!);
    return [
      name &&
        !isShown &&
        `  ${theme.paint("dim", "kernel:")} ${printable(theme.wraps ? labels.of(name, theme.width - 10) : name)}`,
      source && `  ${theme.paint("dim", "source:")} ${describeSource(source)}`,
    ].filter((line) => typeof line === "string");
  };
  const lines = diagnostics.flatMap((diagnostic) => [
    headline(diagnostic, theme, describeLocation(file, diagnostic)),
    ...excerptLines(diagnostic, STYLES[diagnostic.severity]),
    ...subjectLines(diagnostic),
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
