import { type FileResult, type ReportedDiagnostic, totalOf } from "../input/file-result.js";
import { groupBy } from "../text/group.js";
import { counted } from "../text/phrase.js";
import { type Block, bullets, code, type List, markdownTable, prose } from "./markdown.js";
import { describeLocation, describeSource } from "./pretty.js";
import type { Column } from "./table.js";

/** A file's diagnostics, beside another result. */
export function diagnosticList({ file, diagnostics }: FileResult): List {
  return bullets(
    diagnostics.map(
      (found) =>
        `**${found.severity}** in ${code(describeLocation(file, found))}: ${prose(found.message)}`,
    ),
  );
}

/** For a format that has no exit status: what was not done must not look like a pass. */
export function failureList(failures: readonly string[]): List {
  return bullets(failures.map((failure) => `**Not done:** ${prose(failure)}`));
}

type Row = ReportedDiagnostic & { readonly file: string };

const COLUMNS: readonly Column<Row>[] = [
  {
    title: "kernel",
    cell: ({ kernel, demangled = kernel }) => demangled,
    isName: true,
  },
  { title: "message", cell: ({ message }) => message },
  { title: "place", cell: (row) => describeLocation(row.file, row), isName: true },
  { title: "source", cell: ({ source }) => source && describeSource(source), isName: true },
];

/** The verdict, and then a table for each rule, errors first. */
export function lintMarkdown(
  files: readonly FileResult[],
  failures: readonly string[],
  maxWarnings: number,
): Block[] {
  const [errors, warnings] = [totalOf(files, "error"), totalOf(files, "warning")];
  const rows = files.flatMap(({ file, diagnostics }) =>
    diagnostics.map((diagnostic) => ({ ...diagnostic, file })),
  );
  const groups = [...groupBy(rows, ({ severity, rule }) => `${severity} ${rule}`)].sort(
    ([a], [b]) => (a < b ? -1 : 1),
  );
  const verdict =
    failures.length > 0
      ? "Not complete"
      : errors! > 0 || warnings! > maxWarnings
        ? "Failed"
        : "Passed";
  const omitted = errors! + warnings! - rows.length;
  return [
    `### ${verdict}: ${counted(errors!, "error")} and ${counted(warnings!, "warning")} in ${counted(files.length, "file")}`,
    failureList(failures),
    ...groups.flatMap(([, own]) => [
      `**${code(own[0]!.rule)}**: ${counted(own.length, own[0]!.severity)}`,
      markdownTable(own, COLUMNS),
    ]),
    omitted > 0 && `${omitted} more are not shown.`,
  ];
}
