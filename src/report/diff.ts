import { isForTheWorse } from "../analysis/diff/kernel-changes.js";
import type { Demangle } from "../names/demangler.js";
import { Labels } from "../names/labels.js";
import type { DiffResult } from "../queries/diff.js";
import { groupBy } from "../text/group.js";
import { counted, printable } from "../text/phrase.js";
import { diagnosticList } from "./diagnostics-markdown.js";
import { type Block, bullets, code, markdownTable, prose } from "./markdown.js";
import type { InterfaceChange } from "./sentences/changes.js";
import type { Column } from "./table.js";
import { asLines, paragraph, type Style, type Theme } from "./theme.js";

type Label = "breaking" | "worse" | "compatible";

/** The worst first. */
const STYLES: Readonly<Record<Label, Style>> = {
  breaking: "red",
  worse: "yellow",
  compatible: "green",
};

const CAUSES = {
  block: "the new thread bound",
  "register-budget": "the new register budget",
} as const;

const NO_CHANGE = "No change to the kernels' interface.";

function labelOf(change: InterfaceChange): Label {
  return change.breaking ? "breaking" : isForTheWorse(change) ? "worse" : "compatible";
}

function textOf({ message, likelyCause }: InterfaceChange): string {
  return likelyCause ? `${message} The likely cause is ${CAUSES[likelyCause]}.` : message;
}

/** The changes of each kernel together, and the worst first. */
function byKernel(changes: readonly InterfaceChange[]): Map<string | null, InterfaceChange[]> {
  const rank = (change: InterfaceChange): number => Object.keys(STYLES).indexOf(labelOf(change));
  return groupBy(
    changes.toSorted((a, b) => rank(a) - rank(b)),
    ({ kernel }) => kernel,
  );
}

function totalOf(changes: readonly InterfaceChange[]): string {
  const [breaking, worse] = ["breaking", "worse"].map(
    (label) => changes.filter((change) => labelOf(change) === label).length,
  );
  return `${counted(changes.length, "change")}, ${breaking} breaking${worse ? `, ${worse} more for the worse` : ""}`;
}

export function prettyChanges(
  changes: readonly InterfaceChange[],
  demangle: Demangle,
  theme: Theme,
): string {
  if (changes.length === 0) return `${NO_CHANGE}\n`;
  const labels = new Labels(changes.map(({ kernel }) => demangle(kernel ?? "")));
  const lines = [...byKernel(changes)].flatMap(([kernel, own]) => {
    const line = (change: InterfaceChange, subject = ""): string =>
      `${theme.paint(STYLES[labelOf(change)], `${labelOf(change)}:`)} ${subject}${textOf(change)}`;
    if (kernel === null) return own.map((change) => paragraph(line(change), theme));
    const name = theme.paint(
      "bold",
      printable(labels.of(demangle(kernel), theme.wraps ? theme.width - 14 : Infinity)),
    );
    if (own.length === 1) return paragraph(line(own[0]!, `${name}: `), theme);
    return [
      `${name}:`,
      ...own.map(
        (change) => `  ${paragraph(line(change), { ...theme, width: theme.width - 2 }, "    ")}`,
      ),
    ];
  });
  return asLines([...lines, "", totalOf(changes)]);
}

export function diffMarkdown(
  { file, oldFile, changes, isComplete, passes, skipped = [], notes }: DiffResult,
  demangle: Demangle,
): Block[] {
  const verdict = !isComplete ? "Not complete" : passes ? "Passed" : "Failed";
  const [all, isListed] = [
    [...byKernel(changes).values()].flat(),
    (change: InterfaceChange): boolean => labelOf(change) !== "compatible",
  ];
  const columns: Column<InterfaceChange>[] = [
    {
      title: "kernel",
      cell: ({ kernel }) => kernel && demangle(kernel),
      isName: true,
    },
    { title: "change", cell: labelOf },
    { title: "kind", cell: ({ kind }) => kind },
    { title: "before", cell: ({ before }) => before, alignRight: true },
    { title: "after", cell: ({ after }) => after, alignRight: true },
    { title: "what", cell: textOf },
  ];
  return [
    `### ${verdict}: ${changes.length > 0 ? totalOf(changes) : "no change to the kernels' interface"}`,
    `From ${code(oldFile)} to ${code(file)}.`,
    bullets(notes.map(prose)),
    markdownTable(all.filter(isListed), columns),
    markdownTable(
      all.filter((change) => !isListed(change)),
      columns,
    ),
    ...skipped.map(diagnosticList),
  ];
}
