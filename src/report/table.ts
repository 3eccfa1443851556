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
  /** Makes the cells fit a terminal. The one column that has this takes what room the others leave. */
  readonly shorten?: (cells: readonly string[], width: number) => string[];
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
const LEAST_ROOM = 24;

/** The titles, and then a line for each row. */
export function table<Row>(
  rows: readonly Row[],
  columns: readonly Column<Row>[],
  { width, wraps, paint }: Theme,
): string[] {
  const sizeOf = ({ title, cells }: { title: string; cells: string[] }): number =>
    cells.reduce((most, cell) => Math.max(most, cell.length), widthOf(title));
  const shown = filledColumns(rows, columns).map((column) => ({ ...column, size: sizeOf(column) }));
  const room = shown.reduce(
    (left, { shorten, size }) => (shorten ? left : left - size - GAP.length),
    width,
  );
  const names = shown.find(({ shorten }) => shorten);
  if (names) {
    const most = Math.max(room, LEAST_ROOM);
    if (wraps) names.cells = names.shorten!(names.cells, most);
    names.size = sizeOf(names);
    // Names that do not fit go last, where they push no figure out of its column.
    if (names.size > most) shown.push({ ...shown.splice(shown.indexOf(names), 1)[0]!, size: 0 });
  }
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
    ...Array.from({ length: height }, (_, index) => paint("dim", titleLine(index))),
    ...rows.map((row, index) => line(({ cells }) => cells[index] || "-", row)),
  ];
}

function widthOf(title: string): number {
  return Math.max(...title.split("\n").map(({ length }) => length));
}
