import { threadBound } from "../../analysis/kernel/launch-bounds.js";
import type { KernelSearch, NamedRow, SortKey } from "./protocol.js";

const SORT_VALUES: Readonly<Record<SortKey, (row: NamedRow) => string | number | null>> = {
  name: ({ label }) => label.toLowerCase(),
  loads: ({ loads }) => loads,
  block: (row) => threadBound(row) ?? null,
  registers: ({ registers }) => registers,
  budget: ({ registerBudget }) => registerBudget,
  shared: ({ sharedBytes }) => sharedBytes,
  stack: ({ stackBytes }) => stackBytes,
  code: ({ codeBytes }) => codeBytes,
};

/** The rows that have every word in their name, mangled or not. Empty cells always come last. */
export function searchRows(
  rows: readonly NamedRow[],
  { text, onlyMissing, sort, descending }: KernelSearch,
): NamedRow[] {
  const words = text.toLowerCase().match(/\S+/g) ?? [];
  const hasWords = ({ name, demangled }: NamedRow): boolean => {
    const names = `${demangled} ${name}`.toLowerCase();
    return words.every((word) => names.includes(word));
  };
  const direction = descending ? -1 : 1;
  return rows
    .filter((row) => (!onlyMissing || row.loads === "missing") && hasWords(row))
    .map((row) => ({ row, value: SORT_VALUES[sort](row) }))
    .sort(({ value: a }, { value: b }) => {
      if (a === null || b === null) return Number(a === null) - Number(b === null);
      return direction * (Number(a > b) - Number(a < b));
    })
    .map(({ row }) => row);
}
