import type { SizeAdvice } from "./sentences/saving.js";
import type { SizeRow, SizeView } from "../analysis/size/views.js";
import type { SizeResult } from "../queries/size.js";
import { diagnosticList } from "./diagnostics-markdown.js";
import { showBytes } from "./figures.js";
import { type Block, bullets, code, markdownTable, prose } from "./markdown.js";
import { displayName } from "./pretty.js";
import { type Column, table } from "./table.js";
import { paragraph, sectionsOf, type Theme } from "./theme.js";

const BAR_WIDTH = 12;

const OVERLAP = "These overlap, so the savings do not add up.";

function showChange(bytes: number): string {
  return bytes === 0 ? "0" : `${bytes > 0 ? "+" : "-"}${showBytes(Math.abs(bytes))}`;
}

export function sizeSummary({ fileBytes, deviceBytes, against }: SizeResult): string {
  const [device, file] = against
    ? [deviceBytes - against.deviceBytes, fileBytes - against.fileBytes].map(
        (change) => ` (${change ? showChange(change) : "no change"})`,
      )
    : ["", ""];
  const unpacked = deviceBytes > fileBytes ? " once unpacked" : "";
  return `${deviceBytes ? showBytes(deviceBytes) : "no"}${deviceBytes ? " of" : ""} device code${unpacked}${device}; the file has ${showBytes(fileBytes)}${file}`;
}

/** "Saves about 41 MiB, and roughly 12 MiB of the download." */
export function savingOf({ saves, estimated, savesInDownload }: SizeAdvice): string {
  const download =
    savesInDownload === null
      ? ""
      : savesInDownload > 0
        ? `, and roughly ${showBytes(savesInDownload)} of the download`
        : ", but little of the download";
  return `Saves ${estimated ? "about " : ""}${showBytes(saves)}${download}.`;
}

function tablesOf(result: SizeResult, block: string): [readonly SizeRow[], Column<SizeRow>[]][] {
  const { by, rows, templates, deviceBytes } = result;
  const share = ({ bytes }: SizeRow): number => bytes / (deviceBytes || 1);
  const columns = (view: SizeView, isCompressed: boolean): Column<SizeRow>[] => [
    {
      title: view,
      cell: ({ name }) => name,
      isName: true,
      ...((view === "kernel" || view === "template") && { labelledAmong: [] }),
    },
    { title: "size", cell: ({ bytes }) => showBytes(bytes), alignRight: true },
    {
      title: "change",
      cell: ({ change }) => (change === null ? null : showChange(change)),
      alignRight: true,
      style: ({ change }) => (change! > 0 ? "red" : "green"),
    },
    { title: "share", cell: (row) => `${(100 * share(row)).toFixed(1)}%`, alignRight: true },
    {
      title: "",
      cell: (row) => block.repeat(Math.ceil(share(row) * BAR_WIDTH)) || " ",
      style: () => "cyan",
    },
    {
      title: "expanded",
      cell: ({ expandedBytes }) => (isCompressed ? showBytes(expandedBytes) : null),
      alignRight: true,
    },
    {
      title: view === "kernel" || view === "template" ? "copies" : "images",
      cell: ({ count }) => count || null,
      alignRight: true,
    },
  ];
  const views: [SizeView, readonly SizeRow[]][] = [
    [by, rows],
    ["template", templates ?? []],
  ];
  // A table with only `(other)` says nothing that the first does not.
  return views
    .filter(([, own], index) => own.length > index)
    .map(([view, own]) => [
      own,
      columns(
        view,
        own.some((row) => row.bytes !== row.expandedBytes),
      ),
    ]);
}

function notesOf({ advice, by, deviceBytes }: SizeResult, hasGpus: boolean): string[] {
  return [
    advice.length > 1 && OVERLAP,
    !hasGpus &&
      by === "arch" &&
      deviceBytes > 0 &&
      "Name the GPUs that you need with --gpu, to see what else can go.",
  ].filter((note) => note !== false);
}

export function prettySize(result: SizeResult, hasGpus: boolean, theme: Theme): string {
  const item = (text: string): string =>
    `  ${paragraph(text, { ...theme, width: theme.width - 2 }, "    ")}`;
  return sectionsOf([
    [paragraph(`${theme.paint("bold", displayName(result.file))}: ${sizeSummary(result)}`, theme)],
    ...tablesOf(result, "#").map(([rows, columns]) => table(rows, columns, theme)),
    ...result.advice.map((advice) => [
      paragraph(`${theme.paint("bold", savingOf(advice))} ${advice.what}`, theme),
      ...advice.how.map(item),
      item(`${theme.paint("dim", "cost:")} ${advice.cost}`),
    ]),
    notesOf(result, hasGpus).map((note) => paragraph(note, theme)),
  ]);
}

export function sizeMarkdown(result: SizeResult): Block[] {
  const { file, against, advice } = result;
  return [
    `### ${code(file)}: ${sizeSummary(result)}`,
    against && `Compared with ${code(against.file)}.`,
    ...tablesOf(result, "\u2588").map(([rows, columns]) => markdownTable(rows, columns)),
    bullets(advice.map((each) => `**${savingOf(each)}** ${prose(each.message)}`)),
    advice.length > 1 && OVERLAP,
    ...[result, against ?? []].flat().map(diagnosticList),
  ];
}
