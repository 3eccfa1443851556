import { withoutBuildHashes, withoutVersion } from "../../names/build-hash.js";
import type { Demangle } from "../../names/demangler.js";
import { plainName } from "../../names/shorten.js";
import { getOrAdd } from "../../text/group.js";
import { addTo, type Amount, nothing, type Section, SizeTally } from "./tally.js";

export const SIZE_VIEWS = ["arch", "library", "template", "kernel", "section"] as const;

export type SizeView = (typeof SIZE_VIEWS)[number];

export interface SizeRow extends Readonly<Amount> {
  readonly name: string;
  /** Its growth in bytes since the old file, if one was given. */
  readonly change: number | null;
}

/** What names the rows of one file. */
export interface Naming {
  readonly file: string;
  readonly demangle: Demangle;
  /** With it, only the bytes of these kernels get rows. */
  readonly kernels?: ReadonlySet<string> | undefined;
}

/** Each row by a key that is the same in another build. */
export type Rows = Map<string, Amount & { readonly name: string }>;

export const OTHER = "(other)";

const SECTION_NAMES: Readonly<Record<Section, string>> = {
  code: "code",
  data: "constants and data",
  metadata: "metadata",
  debug: "debug data",
  ptx: "PTX",
};

/** The rows of a view. They add up to all device code, with the help of `(other)`. */
export function rowsOf(tally: SizeTally, by: SizeView, naming: Naming): Rows {
  const rows: Rows = new Map();
  const rest = nothing();
  const add = ([key, name]: readonly [string, string], amount: Amount): void => {
    addTo(
      getOrAdd(rows, key, () => ({ name, ...nothing() })),
      amount,
    );
    addTo(rest, { bytes: -amount.bytes, expandedBytes: -amount.expandedBytes, count: 0 });
  };
  const addSections = (parts: Iterable<[Section, Amount]>): void => {
    for (const [section, amount] of parts) add(same(SECTION_NAMES[section]), amount);
  };
  const ofLibrary = (library: string | null): [string, string] => [
    withoutVersion(library ?? ""),
    library ?? naming.file,
  ];
  const known = new Map<string, [string, string]>();
  const ofKernel = (name: string): [string, string] =>
    getOrAdd(known, name, () => {
      const demangled = naming.demangle(name);
      return by === "kernel" ? [withoutBuildHashes(name), demangled] : same(templateOf(demangled));
    });

  for (const [library, bytes] of tally.loose) {
    const amount = { bytes, expandedBytes: bytes, count: 0 };
    addTo(rest, amount);
    if (by === "library" && !naming.kernels && bytes > 0) add(ofLibrary(library), amount);
  }
  for (const images of tally.images.values()) {
    addTo(rest, { ...images, count: 0 });
    const whole =
      by === "arch" ? same(images.image) : by === "library" && ofLibrary(images.library);
    if (whole && !naming.kernels) add(whole, images);
    else if (by === "section" && !naming.kernels) addSections(images.sections);
    else {
      for (const [name, amount] of images.kernels) {
        if (naming.kernels && !naming.kernels.has(name)) continue;
        if (by !== "section") add(whole || ofKernel(name), amount);
        else addSections(sectionsOf(amount, images.isPtx));
      }
    }
  }
  return rows.set(OTHER, { name: OTHER, ...rest });
}

function same(name: string): [string, string] {
  return [name, name];
}

/** The scope that nvcc gives to a file's own names has a hash that changes with each build. */
export function templateOf(demangled: string): string {
  return plainName(demangled).replace(/\b_INTERNAL_[\da-f]{8}_\w+::/g, "");
}

/** Of one kernel, only the code is told from the rest. */
function sectionsOf(
  { codeBytes, ...all }: Amount & { codeBytes: number },
  isPtx: boolean,
): [Section, Amount][] {
  if (isPtx) return [["ptx", all]];
  const bytes = Math.floor((all.bytes * codeBytes) / (all.expandedBytes || 1));
  return [
    ["code", { ...all, bytes, expandedBytes: codeBytes }],
    [
      "metadata",
      { ...all, bytes: all.bytes - bytes, expandedBytes: all.expandedBytes - codeBytes },
    ],
  ];
}

/** From large to small, and `(other)` last. `top` keeps the largest, or with old rows, those that changed most. */
export function orderedRows(rows: Rows, old: Rows | undefined, top = Infinity): SizeRow[] {
  const all = [...new Set([...rows.keys(), ...(old?.keys() ?? [])])].map((key) => {
    const [now, then] = [rows.get(key), old?.get(key)];
    const { name, bytes, expandedBytes, count } = now ?? { name: then!.name, ...nothing() };
    return { name, bytes, expandedBytes, count, change: old ? bytes - (then?.bytes ?? 0) : null };
  });
  const other = all.splice([...rows.keys()].indexOf(OTHER), 1)[0]!;
  const bySize = (a: SizeRow, b: SizeRow): number =>
    b.bytes - a.bytes || (a.name < b.name ? -1 : 1);
  all.sort((a, b) => Math.abs(b.change ?? 0) - Math.abs(a.change ?? 0) || bySize(a, b));
  for (const row of all.splice(top)) {
    addTo(other, row);
    if (other.change !== null) other.change += row.change!;
  }
  return [...all.sort(bySize), ...(other.bytes > 0 || other.change ? [other] : [])];
}
