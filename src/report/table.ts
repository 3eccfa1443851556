import { Labels } from "../names/labels.js";
import { largest, sum } from "../text/group.js";
import { printable } from "../text/phrase.js";
import type { Style, Theme } from "./theme.js";

export interface Column<Row> {
  /** It may have two lines. */
  readonly title: string;
  /** A column in which every cell is empty is left out. */
  readonly cell: (row: Row) => string | number | null | undefined;
  readonly alignRight?: true;
  /** Whether the cells are names from the user's files. */
  readonly isName?: true;
  /**
   * Makes the cells labels that fit a terminal, and that mean none of these other names either. The
   * one column that has this takes what room the others leave.
   */
  readonly labelledAmong?: readonly string[];
  readonly style?: (row: Row) => Style;
}

export function filledColumns<Row>(
  rows: readonly Row[],
  columns: readonly Column<Row>[],
): (Column<Row> & { cells: string[] })[] {
  return columns
    .map((column) => ({
      ...column,
      cells: rows.map((row) => printable(String(column.cell(row) ?? ""))),
    }))
    .filter(({ cells }) => cells.some(Boolean));
}

const GAP = "  ";
const LEAST_ROOM = 16;

/** The lines of the titles, and then the text of each row. */
export function table<Row>(
  rows: readonly Row[],
  columns: readonly Column<Row>[],
  { width, wraps, paint }: Theme,
): string[] {
  const sizeOf = ({ title, cells }: { title: string; cells: string[] }): number =>
    largest([...title.split("\n"), ...cells].map(({ length }) => length));
  const shown = filledColumns(rows, columns).map((column) => ({ ...column, size: sizeOf(column) }));
  const taken = sum(
    shown.map(({ labelledAmong, size }) => (labelledAmong ? 0 : size + GAP.length)),
  );
  const room = Math.max(width - taken, LEAST_ROOM);
  const names = shown.find(({ labelledAmong }) => labelledAmong);
  let headings: string[] | undefined;
  if (names && names.size > (wraps ? room : width)) {
    const labels = new Labels([...names.cells, ...names.labelledAmong!]);
    const labelled = (most: number): string[] => names.cells.map((cell) => labels.of(cell, most));
    if (wraps && names.cells.every((cell) => labels.of(cell, room).length <= room)) {
      names.cells = labelled(room);
      names.size = sizeOf(names);
    } else {
      // Names that do not fit get a line of their own. In a pipe they go last, and stay whole.
      shown.splice(shown.indexOf(names), 1);
      if (wraps) headings = labelled(width);
      else shown.push({ ...names, size: 0 });
    }
  }
  const indent = headings ? GAP : "";
  const height = Math.max(...shown.map(({ title }) => title.split("\n").length));
  const line = (textOf: (column: (typeof shown)[number]) => string, row?: Row): string =>
    shown
      .map((column) => {
        const text = textOf(column);
        const padding = " ".repeat(Math.max(column.size - text.length, 0));
        const painted = row && column.style ? paint(column.style(row), text) : text;
        return column.alignRight ? padding + painted : painted + padding;
      })
      .join(GAP)
      .trimEnd();
  const titleLine = (index: number): string =>
    line(({ title }) => title.split("\n").at(index - height) ?? "");
  return [
    ...Array.from({ length: height }, (_, index) => indent + paint("dim", titleLine(index))),
    ...rows.map(
      (row, index) =>
        (headings ? `${headings[index]}\n` : "") +
        indent +
        line(({ cells }) => cells[index] || "-", row),
    ),
  ];
}
