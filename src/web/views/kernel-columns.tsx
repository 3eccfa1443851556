import type { ComponentChild } from "preact";
import { showBlock, showCluster } from "../../report/figures.js";
import { printable } from "../../text/phrase.js";
import { NO_VALUE, showCount, showSize } from "../parts/numbers.js";
import { Status } from "../parts/status.js";
import { hasFigures, type NamedRow, type SortKey } from "../worker/protocol.js";

export interface KernelColumn {
  readonly key: SortKey;
  readonly title: string;
  /** Numbers are aligned to the right, and sort from the largest first. */
  readonly isNumber?: boolean;
  readonly cell: (row: NamedRow) => ComponentChild;
}

export const KERNEL_COLUMNS: readonly KernelColumn[] = [
  { key: "name", title: "Kernel", cell: showName },
  { key: "loads", title: "Loads", cell: showLoads },
  { key: "block", title: "Block", cell: showBounds },
  { key: "registers", title: "Registers", isNumber: true, cell: (row) => showCount(row.registers) },
  { key: "budget", title: "Budget", isNumber: true, cell: (row) => showCount(row.registerBudget) },
  {
    key: "shared",
    title: "Shared",
    isNumber: true,
    cell: (row) => showSize(hasFigures(row) ? row.sharedBytes : null),
  },
  { key: "stack", title: "Stack", isNumber: true, cell: (row) => showSize(row.stackBytes) },
  { key: "spills", title: "Spills", isNumber: true, cell: (row) => showCount(row.spills ?? null) },
  { key: "code", title: "Code", isNumber: true, cell: (row) => showSize(row.codeBytes) },
];

/** How many characters the narrowest cell has room for, in two lines or in three smaller ones. */
const ROOM = { usual: 92, small: 176 } as const;
const MAX_PLACE = 40;

/** A label has only what tells its kernel from the others, so a long one gets a smaller font before it is cut. */
function showName({ label, demangled, place }: NamedRow): ComponentChild {
  const after = place ? ` ${printable(place.slice(-MAX_PLACE))}` : "";
  const half = (ROOM.small - after.length) >> 1;
  return (
    <span title={demangled} class={label.length + after.length > ROOM.usual ? "long" : undefined}>
      {label.length > 2 * half ? `${label.slice(0, half - 1)}…${label.slice(-half)}` : label}
      <i class="muted">{after}</i>
    </span>
  );
}

function showLoads({ loads }: NamedRow): ComponentChild {
  if (loads === null) return <Status tone="unknown">unknown</Status>;
  if (loads === "other GPUs") return <span class="muted">other GPUs</span>;
  if (loads === "missing") return <Status tone="bad">missing</Status>;
  return <Status tone="good">{loads === "jit" ? "by JIT" : "cubin"}</Status>;
}

function showBounds(row: NamedRow): string {
  const cluster = showCluster(row);
  const parts = [showBlock(row), cluster && `cluster ${cluster}`].filter(Boolean);
  return (parts.join(", ") || NO_VALUE) + (row.boundsDiffer ? " (varies)" : "");
}
