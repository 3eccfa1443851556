import type { ComponentChildren, VNode } from "preact";

/** A title, what a row shows under it, and the class of its cells. */
export type TableColumn<Row> = readonly [
  title: string,
  cell: (row: Row, index: number) => ComponentChildren,
  style?: "number" | "mono" | "wide-only",
];

interface Props<Row> {
  readonly rows: readonly Row[];
  /** The first one heads its row, unless that has nothing in it. */
  readonly columns: readonly (TableColumn<Row> | false)[];
  readonly class?: string;
  /** For rows that come and go, so that the focus stays on its own. */
  readonly keyOf?: (row: Row) => string;
  readonly rowClass?: (row: Row) => string | undefined;
}

export function Table<Row>({ rows, columns, class: style, rowClass, keyOf }: Props<Row>): VNode {
  const shown = columns.filter((column) => column !== false);
  return (
    <table class={style}>
      <thead>
        <tr>
          {shown.map(([title, , own]) => (
            <th class={own === "mono" ? undefined : own}>{title}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, index) => (
          <tr key={keyOf?.(row)} class={rowClass?.(row)}>
            {shown.map(([, cell, own], at) => {
              const content = cell(row, index);
              return at === 0 && content !== false ? (
                <th scope="row">{content}</th>
              ) : (
                <td class={own}>{content}</td>
              );
            })}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
