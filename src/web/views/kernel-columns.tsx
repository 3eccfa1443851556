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

/** As many characters as the narrowest cell has room for. */
const ROOM = 92;

/** A label ends in what tells its kernel from the others, so one that is too long loses its middle. */
function showName({ label, demangled, place }: NamedRow): ComponentChild {
  const room = ROOM - (place ? Math.min(place.length + 1, ROOM / 2) : 0);
  const head = Math.floor(room / 4);
  const shown =
    label.length > room ? `${label.slice(0, head)}…${label.slice(head + 1 - room)}` : label;
  return (
    <span title={demangled}>
      {shown}
      {place && <i class="muted"> {printable(place.slice(1 - ROOM / 2))}</i>}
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
