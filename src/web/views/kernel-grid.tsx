import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Icon } from "../parts/icon.js";
import type { KernelWindow, NamedRow } from "../worker/protocol.js";
import type { KernelColumn } from "./kernel-columns.js";

interface Range {
  readonly start: number;
  readonly count: number;
}

interface Props {
  readonly columns: readonly KernelColumn[];
  readonly found: KernelWindow;
  readonly onSelect: (key: string) => void;
  readonly onRange: (range: Range) => void;
  readonly onSort: (column: KernelColumn) => void;
  readonly onOpen: (key: string) => void;
}

const ROW_HEIGHT = 34;
/** Rows are fetched in steps of this many, and at least this far beyond the screen. */
const STEP = 16;

/** The rows to fetch while `top` is the first on the screen. */
export function rangeAround(top: number): Range {
  const start = Math.max(Math.floor(top / STEP) - 1, 0) * STEP;
  return { start, count: Math.ceil(screen.height / ROW_HEIGHT) + 3 * STEP };
}

/** A table of which only the rows near the screen exist. It is one stop for Tab: arrows move in it. */
export function KernelGrid(props: Props): VNode {
  const { columns, found, onSelect, onRange, onSort, onOpen } = props;
  const { total, start, rows, search, selectedRow } = found;
  const grid = useRef<HTMLDivElement>(null);
  // A row that a key has moved to. Its kernel may not be known yet.
  const [wanted, setWanted] = useState<number | undefined>(undefined);
  const active = Math.min(wanted ?? selectedRow ?? 0, total - 1);
  const activeRow = rows[active - start];
  const onScroll = (): void => onRange(rangeAround(grid.current!.scrollTop / ROW_HEIGHT));

  useLayoutEffect(() => {
    if (wanted !== undefined && activeRow) onSelect(activeRow.key);
  }, [wanted, activeRow === undefined]);
  const order = search.descending ? "descending" : "ascending";
  const lastOrder = useRef(search.sort + order);
  useLayoutEffect(() => {
    // Whoever sorts wants to see the first rows. Any other change keeps the selected kernel in view.
    const row = lastOrder.current === search.sort + order ? (selectedRow ?? 0) : 0;
    lastOrder.current = search.sort + order;
    setWanted(undefined);
    grid.current!.scrollTop = row * ROW_HEIGHT - grid.current!.clientHeight / 2;
    onScroll();
  }, [JSON.stringify(search)]);

  // For Back from a kernel, whose view had the focus.
  useLayoutEffect(() => {
    if (document.activeElement?.matches("main")) grid.current!.focus({ preventScroll: true });
  }, []);

  const onKeyDown = (event: KeyboardEvent): void => {
    const element = grid.current!;
    if (event.target !== element || event.altKey) return;
    if (event.key === "Enter" && activeRow) return onOpen(activeRow.key);
    // The heading takes the room of one row.
    const page = Math.floor(element.clientHeight / ROW_HEIGHT) - 1;
    const steps: Readonly<Record<string, number>> = {
      ArrowUp: -1,
      ArrowDown: 1,
      PageUp: -page,
      PageDown: page,
      Home: -total,
      End: total,
    };
    const step = steps[event.key];
    if (step === undefined) return;
    event.preventDefault();
    const next = clamp(active + step, 0, total - 1);
    setWanted(next);
    const lowest = (next + 2) * ROW_HEIGHT - element.clientHeight;
    element.scrollTop = clamp(element.scrollTop, lowest, next * ROW_HEIGHT);
  };

  return (
    <div
      ref={grid}
      class="grid"
      style={{ "--row-height": `${ROW_HEIGHT}px` }}
      role="grid"
      tabIndex={0}
      aria-label="Kernels"
      aria-rowcount={total + 1}
      aria-activedescendant={activeRow && `row-${active}`}
      onScroll={onScroll}
      onKeyDown={onKeyDown}
    >
      <div class="grid-head grid-row" role="row" aria-rowindex={1}>
        {columns.map((column) => (
          <div
            class={classOf(column)}
            role="columnheader"
            aria-sort={column.key === search.sort ? order : undefined}
          >
            <button onClick={() => onSort(column)}>
              {column.title}
              {column.key === search.sort && <Icon name={search.descending ? "down" : "up"} />}
            </button>
          </div>
        ))}
      </div>
      <div class="grid-body" role="rowgroup" style={{ height: `${total * ROW_HEIGHT}px` }}>
        {rows.map((row, offset) => (
          <Row
            key={start + offset}
            index={start + offset}
            isActive={start + offset === active}
            {...{ row, columns, onOpen }}
          />
        ))}
      </div>
    </div>
  );
}

interface RowProps extends Pick<Props, "columns" | "onOpen"> {
  readonly row: NamedRow;
  readonly index: number;
  readonly isActive: boolean;
}

function Row({ row, index, isActive, columns, onOpen }: RowProps): VNode {
  const cells = useMemo(
    () =>
      columns.map((column) => (
        <div class={classOf(column)} role="gridcell">
          {column.cell(row)}
        </div>
      )),
    [row, columns.length],
  );
  return (
    <div
      id={`row-${index}`}
      class="grid-row"
      style={{ top: `${index * ROW_HEIGHT}px` }}
      role="row"
      aria-rowindex={index + 2}
      aria-selected={isActive}
      onClick={() => onOpen(row.key)}
    >
      {cells}
    </div>
  );
}

function classOf({ key, isNumber }: KernelColumn): string {
  return `cell cell-${key}${isNumber ? " number" : ""}`;
}

function clamp(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}
