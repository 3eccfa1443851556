import type { VNode } from "preact";
import {
  showType,
  type ArgumentField,
  type ParameterField,
} from "../../analysis/args/argument-layout.js";
import type { KernelDetail } from "../../queries/kernel-detail.js";
import { printable } from "../../text/phrase.js";
import { Card, Scroller } from "../parts/card.js";
import { NO_VALUE, showCounted } from "../parts/numbers.js";
import { sentence } from "../parts/prose.js";
import { Table } from "../parts/table.js";

const ROW_BYTES = 16;
/** A compiler names a parameter by the kernel's whole symbol and an index. */
const GENERATED_NAME = /(?<=_)param_\d+$/;

/** A row of the drawing. One row stands for all the rows that a large field fills. */
interface ByteRow {
  readonly offset: number;
  readonly pieces: { readonly field: ArgumentField; readonly bytes: number }[];
}

/** The argument buffer, drawn as bytes and listed. */
export function Parameters({
  layout,
  arch,
}: Pick<KernelDetail, "layout"> & { readonly arch: string | null }): VNode {
  if (typeof layout === "string" || layout.fields.length === 0) {
    return (
      <Card title="Parameters">
        <p class="card-body muted">
          {sentence(typeof layout === "string" ? layout : "This kernel takes no bytes.")}
        </p>
      </Card>
    );
  }
  const { fields, bytes } = layout;
  const padding = fields.reduce((sum, { kind, size }) => sum + (kind === "padding" ? size : 0), 0);
  const summary = `${showCounted(bytes, "byte")}, ${padding || "none"} of them padding${arch ? `, on ${arch}` : ""}`;
  return (
    <Card title="Parameters" aside={summary}>
      <div class="bytes" role="img" aria-label={`${summary}. The table below lists them.`}>
        <span />
        {Array.from({ length: ROW_BYTES / 4 }, (_, index) => (
          <span class="byte-ruler">+{index * 4}</span>
        ))}
        {rowsOf(fields).map(({ offset, pieces }) => (
          <>
            <span class="byte-offset">{offset}</span>
            {pieces.map((piece) => (
              <Piece {...piece} />
            ))}
          </>
        ))}
      </div>
      <Scroller label="The parameters and the padding">
        <Table
          class="parameter-table"
          rows={fields}
          rowClass={({ kind }) => (kind === "padding" ? "muted" : undefined)}
          columns={[
            ["#", (field) => field.kind === "parameter" && field.index],
            ["Offset", ({ offset }) => offset, "number"],
            ["Size", ({ size }) => size, "number"],
            [
              "Type",
              (field) =>
                field.kind === "padding" ? "padding" : (showType(field.param) ?? NO_VALUE),
              "mono",
            ],
            ["Name", (field) => field.kind === "parameter" && nameOf(field), "mono"],
          ]}
        />
      </Scroller>
    </Card>
  );
}

function Piece({ field, bytes }: ByteRow["pieces"][number]): VNode {
  const style = { gridColumn: `span ${Math.min(bytes, ROW_BYTES)}` };
  const place = `${showCounted(field.size, "byte")} at ${field.offset}`;
  if (field.kind === "padding") {
    return <span class="byte-piece padding" style={style} title={`padding, ${place}`} />;
  }
  return (
    <span class="byte-piece" style={style} title={`${labelOf(field)}: ${place}`}>
      <b>{field.index}</b> {bytes > 1 && labelOf(field)}
      {bytes > ROW_BYTES && ` (${bytes / ROW_BYTES} rows)`}
    </span>
  );
}

function nameOf({ param: { name } }: ParameterField): string {
  return name === null ? NO_VALUE : printable(GENERATED_NAME.exec(name)?.[0] ?? name);
}

/** The most telling of its name, its type and its size. */
function labelOf({ param, size }: ParameterField): string {
  if (param.name !== null && !GENERATED_NAME.test(param.name)) return printable(param.name);
  return showType(param) ?? `${size} bytes`;
}

function rowsOf(fields: readonly ArgumentField[]): ByteRow[] {
  const rows: ByteRow[] = [];
  for (const field of fields) {
    const end = field.offset + field.size;
    for (let at = field.offset; at < end;) {
      const [column, left] = [at % ROW_BYTES, end - at];
      if (column === 0) rows.push({ offset: at, pieces: [] });
      const fillsRows = column === 0 && left >= ROW_BYTES;
      const bytes = fillsRows ? left - (left % ROW_BYTES) : Math.min(left, ROW_BYTES - column);
      rows.at(-1)!.pieces.push({ field, bytes });
      at += bytes;
    }
  }
  return rows;
}
