import { buildlessName, stableName, withoutVersion } from "../names/build-hash.js";
import type { LocatedDiagnostic } from "../text/diagnostic.js";
import { groupBy } from "../text/group.js";
import { folderOf, fileNameOf } from "../text/path.js";
import type { BaselineEntry } from "./baseline-format.js";
import { isWorse } from "./rule.js";
import { isAssemblerError, RULES } from "./rules.js";

type Placed = Omit<LocatedDiagnostic, "related" | "fixes"> & {
  readonly member?: string | null;
  readonly arch?: string | null;
};

/** A diagnostic, with the path of its file from the baseline's folder, and its library in that file. */
export interface PlacedFinding {
  readonly found: Placed;
  readonly file: string;
  readonly library: string | null;
}

/** What a run looked at. */
export interface Scope {
  /** Each file that was linted, with the members that have code. */
  readonly linted: ReadonlyMap<string, readonly string[]>;
  readonly exists: (file: string) => boolean;
  /** Whether the run would have linted such a file, if there were one. */
  readonly wasSearched: (file: string) => boolean;
}

export interface Comparison {
  /** The findings that the baseline has, and that are no worse. */
  readonly accepted: ReadonlySet<PlacedFinding>;
  /** For a finding that got worse, the baseline's figure. */
  readonly before: ReadonlyMap<PlacedFinding, number>;
  /** The entries that this run should have found, and did not. */
  readonly stale: readonly BaselineEntry[];
  /** This run's findings, and the entries that it says nothing of. */
  readonly renewed: readonly BaselineEntry[];
}

/** False for code that does not assemble or was not read, and for a rule that could not judge it. */
export function isFinding(found: Placed): boolean {
  const isAboutCode =
    (found.kernel ?? found.value) !== undefined || found.endLine > 1 || found.endColumn > 1;
  return isAboutCode && !isAssemblerError(found) && !found.rule.startsWith("binary/");
}

/** The findings that make one entry. */
interface Group {
  readonly entry: BaselineEntry;
  readonly findings: readonly PlacedFinding[];
}

/** A way to tell that an entry is of some findings. */
interface Clue {
  readonly place: (entry: BaselineEntry) => unknown;
  /** Which of the old entries may be known so. */
  readonly isFor?: (file: string, scope: Scope) => boolean;
  /** Whether an entry that is taken can stand for these findings too. */
  readonly isShared?: (old: BaselineEntry, now: BaselineEntry) => boolean;
}

/** From the surest. A later one finds an entry only if no earlier one has, so a new fault cannot hide behind it. */
const CLUES: readonly Clue[] = [
  { place: ({ file, library, kernel }) => [file, library, kernel] },
  // A source file was renamed.
  { place: ({ file, library }) => [file, library] },
  // Another version is in the name.
  {
    place: ({ file, library = "" }) => [withoutVersion(file!), withoutVersion(library)],
    isShared: (old, now) =>
      old.file !== now.file && /\.(?:whl|conda|zip|tgz|tar[.\w]*)$/.test(now.file!),
  },
  // A binary is built in another folder.
  {
    place: ({ file, library = "" }) => [nameOf(file!), withoutVersion(library)],
    isFor: (file, { linted }) => !linted.has(file) && !file.endsWith(".ptx"),
  },
  // The file itself was renamed.
  {
    place: () => "",
    isFor: (file, { linted, exists, wasSearched }) =>
      !exists(file) &&
      (wasSearched(file) || [...linted.keys()].some((other) => folderOf(other) === folderOf(file))),
  },
];

export function compareWithBaseline(
  entries: readonly BaselineEntry[],
  findings: readonly PlacedFinding[],
  scope: Scope,
): Comparison {
  const groups = [...groupBy(findings, (each) => JSON.stringify(keyOf(each))).values()].map(
    groupOf,
  );
  const known = new Map<Group, BaselineEntry>();
  const used = new Set<BaselineEntry>();
  for (const { place, isFor = () => true, isShared } of CLUES) {
    const clue = (entry: BaselineEntry): string =>
      JSON.stringify([subjectOf(entry), entry.gpu, place(entry)]);
    const candidates = groupBy(
      entries.filter(({ file }) => file !== undefined && isFor(file, scope)),
      clue,
    );
    for (const group of groups.filter((each) => !known.has(each))) {
      const old = candidates
        .get(clue(group.entry))
        ?.find((each) => !used.has(each) || isShared?.(each, group.entry));
      if (!old) continue;
      known.set(group, old);
      used.add(old);
    }
  }

  const [accepted, before] = [new Set<PlacedFinding>(), new Map<PlacedFinding, number>()];
  const judge = (old: BaselineEntry, same: readonly PlacedFinding[], count: number): void => {
    used.add(old);
    for (const own of groupBy(same, ({ found }) => whereOf(found)).values()) {
      for (const [rank, each] of worstFirst(own).slice(0, count).entries()) {
        const figure = figureFor(each.found, old, rank);
        // A stack that has lost its bound has no figure, and is worse than any.
        const hasFigure = each.found.value !== undefined;
        const isNoWorse = hasFigure ? isWithin(each.found, figure) : figure === undefined;
        if (isNoWorse) accepted.add(each);
        else if (figure !== undefined) before.set(each, figure);
      }
    }
  };
  for (const [group, old] of known) judge(old, group.findings, old.count ?? 1);
  const rest = groups.filter((group) => !known.has(group)).flatMap((group) => group.findings);
  for (const match of matchesOfFormat1(entries, rest)) judge(...match);

  const names = new Set(
    [...scope.linted].flatMap(([file, members]) => [
      withoutVersion(file),
      nameOf(file),
      ...members.map(withoutVersion),
    ]),
  );
  const isCovered = ({ file, library }: BaselineEntry): boolean =>
    file === undefined
      ? names.has(library!)
      : scope.linted.has(file) || (scope.wasSearched(file) && !scope.exists(file));
  // A file that is still there keeps its entry, even if that excused another build of it.
  const isReplaced = (entry: BaselineEntry): boolean =>
    used.has(entry) && (entry.file === undefined || !scope.exists(entry.file));
  const unused = entries.filter((entry) => !used.has(entry));
  return {
    accepted,
    before,
    stale: unused.filter(isCovered),
    renewed: [
      ...groups.map(({ entry }) => entry),
      ...entries.filter((entry) => !isCovered(entry) && !isReplaced(entry)),
    ],
  };
}

/**
 * Format 1 knows a binary by its name alone, and does not count findings. For `require-gpus` it has
 * only how many kernels of a file each GPU lacks.
 */
function* matchesOfFormat1(
  entries: readonly BaselineEntry[],
  findings: readonly PlacedFinding[],
): Generator<[BaselineEntry, PlacedFinding[], count: number]> {
  const byKey = groupBy(findings, ({ found: { rule, kernel = null, member, gpu }, file }) => {
    const isCounted = rule === "policy/require-gpus";
    const name =
      member === undefined
        ? withoutVersion(file)
        : member === null || isCounted
          ? nameOf(file)
          : withoutVersion(member);
    return JSON.stringify(
      isCounted
        ? [subjectOf({ rule, kernel: null }), name, gpu]
        : [subjectOf({ rule, kernel }), name],
    );
  });
  for (const entry of entries.filter(({ file }) => file === undefined)) {
    const key = [subjectOf(entry), entry.library];
    const same = byKey.get(JSON.stringify(key));
    if (same) yield [entry, same, Infinity];
    for (const [gpu, count] of Object.entries(entry.figures ?? {})) {
      const lacking = byKey.get(JSON.stringify([...key, gpu]));
      if (lacking) yield [entry, lacking, Number(count)];
    }
  }
}

function keyOf({
  found: { rule, kernel, value, gpu },
  file,
  library,
}: PlacedFinding): BaselineEntry {
  return {
    rule,
    file,
    library: library ?? undefined,
    kernel: kernel === undefined ? null : buildlessName(kernel),
    gpu: value === undefined ? gpu : undefined,
  };
}

function groupOf(findings: readonly PlacedFinding[]): Group {
  const figures: Record<string, number | number[]> = {};
  let count = 1;
  for (const [where, same] of groupBy(findings, ({ found }) => whereOf(found))) {
    count = Math.max(count, same.length);
    const values = worstFirst(same).flatMap(({ found }) => found.value ?? []);
    if (values.length > 0) figures[where] = values.length > 1 ? values : values[0]!;
  }
  const rest = { ...(count > 1 && { count }), ...(Object.keys(figures).length > 0 && { figures }) };
  return { entry: { ...keyOf(findings[0]!), ...rest }, findings };
}

function subjectOf({ rule, kernel }: Pick<BaselineEntry, "rule" | "kernel">): string {
  return `${rule} ${kernel && stableName(kernel)}`;
}

function nameOf(file: string): string {
  return withoutVersion(fileNameOf(file));
}

function whereOf({ gpu, arch }: Placed): string {
  return gpu ?? arch ?? "all";
}

/** On a new architecture, a kernel may be as bad as it is on another. */
function figureFor(
  found: Placed,
  { kernel, figures = {} }: BaselineEntry,
  rank: number,
): number | undefined {
  const ranked = (own: number | readonly number[]): number =>
    [own].flat()[rank] ?? [own].flat().at(-1)!;
  if (kernel === null && found.kernel !== undefined) return undefined;
  const others = kernel === null ? [] : Object.values(figures).map(ranked);
  const worst = others.find((figure) =>
    others.every((value) => isWithin({ ...found, value }, figure)),
  );
  const own = figures[whereOf(found)];
  return own === undefined ? worst : ranked(own);
}

function worstFirst(findings: readonly PlacedFinding[]): PlacedFinding[] {
  return findings.toSorted(
    (a, b) => Number(isWithin(a.found, b.found.value)) - Number(isWithin(b.found, a.found.value)),
  );
}

function isWithin({ rule, value }: Placed, figure: number | undefined): boolean {
  return (
    figure !== undefined && !isWorse(value!, figure, RULES.find(({ id }) => id === rule)?.limit)
  );
}
