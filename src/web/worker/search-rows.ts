import { threadBound } from "../../analysis/kernel/launch-bounds.js";
import type { Demangle } from "../../names/demangler.js";
import { KernelPattern } from "../../names/kernel-pattern.js";
import { withoutVoid } from "../../names/shorten.js";
import type { SurveyRow } from "../../queries/kernel-rows.js";
import { KernelNames } from "./kernel-names.js";
import { hasFigures, type KernelSearch, type SortKey } from "./protocol.js";

const SORT_VALUES: Readonly<
  Record<SortKey, (row: SurveyRow, demangle: Demangle) => string | number | null>
> = {
  name: ({ name }, demangle) => withoutVoid(demangle(name)).toLowerCase(),
  loads: ({ loads }) => loads,
  block: (row) => threadBound(row) ?? null,
  registers: ({ registers }) => registers,
  budget: ({ registerBudget }) => registerBudget,
  shared: (row) => (hasFigures(row) ? row.sharedBytes : null),
  stack: ({ stackBytes }) => stackBytes,
  spills: ({ spills }) => spills ?? null,
  code: ({ codeBytes }) => codeBytes,
};

/** The rows that match a search, in its order. Empty cells always come last. */
export function searchRows(
  rows: readonly SurveyRow[],
  { text, onlyMissing, sort, descending }: KernelSearch,
  names: KernelNames,
): SurveyRow[] {
  const direction = descending ? -1 : 1;
  return named(rows, text.trim(), names)
    .filter((row) => !onlyMissing || row.loads === "missing")
    .map((row) => ({ row, value: SORT_VALUES[sort](row, names.demangle) }))
    .sort(({ value: a }, { value: b }) => {
      if (a === null || b === null) return Number(a === null) - Number(b === null);
      return direction * (Number(a > b) - Number(a < b));
    })
    .map(({ row }) => row);
}

/** A label or a pattern finds what `--kernel` would. Otherwise a name, mangled or not, must have every word. */
function named(
  rows: readonly SurveyRow[],
  text: string,
  { names, demangle }: KernelNames,
): readonly SurveyRow[] {
  const matches =
    /[*<]|\.\.\./.test(text) && new KernelPattern(text, names).select(rows.map(({ name }) => name));
  if (matches && matches.size > 0) return rows.filter(({ name }) => matches.has(name));
  const words = text.toLowerCase().match(/\S+/g) ?? [];
  return rows.filter(({ name }) => {
    const both = `${demangle(name)} ${name}`.toLowerCase();
    return words.every((word) => both.includes(word));
  });
}
