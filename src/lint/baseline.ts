import { withoutBuildHashes, withoutVersion } from "../names/build-hash.js";
import { isRecord } from "../text/argument.js";
import type { LocatedDiagnostic } from "../text/diagnostic.js";
import { jsonObjectIn } from "../text/json.js";
import { UsageError } from "../text/usage-error.js";
import { isWorse } from "./rule.js";
import { isAssemblerError, RULES } from "./rules.js";

const VERSION = 1;

type Placed = Omit<LocatedDiagnostic, "related"> & {
  readonly member?: string | null;
  readonly arch?: string | null;
};

/** The findings of one rule in one kernel, or in no kernel of a library. */
export interface BaselineEntry {
  readonly rule: string;
  readonly library: string;
  readonly kernel: string | null;
  /** The worst figure for each architecture and GPU. */
  readonly figures?: Record<string, number>;
}

/** Findings that a project has accepted. Nothing in an entry changes with a rebuild or a release. */
export class Baseline {
  private readonly entries = new Map<string, BaselineEntry>();
  private readonly used = new Set<BaselineEntry>();

  /** Throws a UsageError if the text is no baseline that this version reads. */
  static parse(text: string): Baseline {
    const { baseline: version, entries } = jsonObjectIn(text) ?? {};
    if (typeof version === "number" && version > VERSION) {
      throw new UsageError(`this baseline has format ${version}, which needs a newer ptx-header`);
    }
    if (version !== VERSION || !Array.isArray(entries) || !entries.every(isEntry)) {
      throw new UsageError(
        "this is not a valid baseline. Remove it, and write a new one with --write-baseline.",
      );
    }
    const baseline = new Baseline();
    for (const entry of entries) baseline.entries.set(keyOf(entry), entry);
    return baseline;
  }

  get size(): number {
    return this.entries.size;
  }

  /** Gives false for a finding that cannot be accepted: code that does not assemble, or was not read. */
  add(found: Placed, path: string): boolean {
    if (!canAccept(found)) return false;
    const own = entryOf(found, path);
    const entry = this.entries.get(keyOf(own)) ?? own;
    const [figures, where] = [{ ...entry.figures }, whereOf(found)];
    if (found.value !== undefined && !isWithin(found, figures[where])) figures[where] = found.value;
    this.entries.set(keyOf(own), found.value === undefined ? entry : { ...entry, figures });
    return true;
  }

  /** Whether the finding is known, and its figure is no worse. */
  accepts(found: Placed, path: string): boolean {
    const entry = canAccept(found) && this.entries.get(keyOf(entryOf(found, path)));
    if (!entry) return false;
    this.used.add(entry);
    if (found.value === undefined) return true;
    const { figures = {} } = entry;
    const known = figures[whereOf(found)];
    // On a new architecture, a kernel may be as bad as it is on another.
    return (known === undefined && entry.kernel !== null ? Object.values(figures) : [known]).some(
      (figure) => isWithin(found, figure),
    );
  }

  /** The entries that no finding has matched. */
  stale(): BaselineEntry[] {
    return [...this.entries.values()].filter((entry) => !this.used.has(entry));
  }

  /** Sorted, and an entry on each line, so that a change of it is easy to review. */
  toString(): string {
    const lines = [...this.entries.values()].map(({ rule, library, kernel, figures }) => {
      const sorted =
        figures && Object.fromEntries(Object.entries(figures).sort(([a], [b]) => (a < b ? -1 : 1)));
      return `\n    ${JSON.stringify({ rule, library, kernel, figures: sorted })}`;
    });
    return `{\n  "baseline": ${VERSION},\n  "entries": [${lines.sort().join(",")}\n  ]\n}\n`;
  }
}

function canAccept(found: Placed): boolean {
  // What is about nothing in the file says that a rule could not judge it.
  const isFinding =
    (found.kernel ?? found.value) !== undefined || found.endLine > 1 || found.endColumn > 1;
  return isFinding && !isAssemblerError(found) && !found.rule.startsWith("binary/");
}

/** A text file is known by its path. A binary is known by its own name, since it is built in many places. */
function entryOf({ rule, kernel, member }: Placed, path: string): BaselineEntry {
  const library = member !== undefined ? (member ?? path.split("/").at(-1)!) : path;
  return {
    rule,
    library: withoutVersion(library),
    kernel: kernel === undefined ? null : withoutBuildHashes(kernel),
  };
}

function keyOf({ rule, library, kernel }: BaselineEntry): string {
  return JSON.stringify([rule, library, kernel]);
}

function whereOf({ gpu, arch }: Placed): string {
  return gpu ?? arch ?? "all";
}

function isWithin({ rule, value }: Placed, figure: number | undefined): boolean {
  return (
    figure !== undefined && !isWorse(value!, figure, RULES.find(({ id }) => id === rule)?.limit)
  );
}

function isEntry(value: unknown): value is BaselineEntry {
  const { rule, library, kernel, figures = {} } = isRecord(value) ? value : {};
  return (
    typeof rule === "string" &&
    typeof library === "string" &&
    (kernel === null || typeof kernel === "string") &&
    isRecord(figures) &&
    Object.values(figures).every((figure) => typeof figure === "number")
  );
}
