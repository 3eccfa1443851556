import type { ComponentChildren, VNode } from "preact";

/** A title, what a row shows under it, and the class of its cells. */
export type TableColumn<Row> = readonly [
  title: string,
  cell: (row: Row, index: number) => ComponentChildren,
  style?: "number" | "mono" | "wide-only" | "wide-only muted",
];

interface Props<Row> {
  readonly rows: readonly Row[];
  /** The first one heads its row. */
  readonly columns: readonly (TableColumn<Row> | false)[];
  readonly class?: string;
  readonly rowClass?: (row: Row) => string | undefined;
}

export function Table<Row>({ rows, columns, class: style, rowClass }: Props<Row>): VNode {
  const shown = columns.filter((column) => column !== false);
  return (
    <table class={style}>
      <thead>
        <tr>
          {shown.map(([title, , own]) => (
            <th class={own?.replace(/mono| muted/, "")}>{title}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, index) => (
          <tr class={rowClass?.(row)}>
            {shown.map(([, cell, own], at) =>
              at === 0 ? (
                <th scope="row">{cell(row, index)}</th>
              ) : (
                <td class={own}>{cell(row, index)}</td>
              ),
            )}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
