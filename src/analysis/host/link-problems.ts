import type { HostProblem, SharedObject } from "../../model/host.js";
import {
  isPlugIn,
  knownLibrary,
  partsOfName,
  withoutVariant,
} from "../../targets/cuda-libraries.js";
import { groupBy } from "../../text/group.js";
import { fileNameOf } from "../../text/path.js";
import { load, type LoaderPaths, type Need } from "./loader.js";

/** A shared library of a package. */
export interface OwnedObject extends SharedObject {
  readonly owner: string;
  /** As its package lists it. */
  readonly path: string;
}

export type LinkProblem = Extract<HostProblem, { readonly needs: string }>;

/**
 * What keeps each library of an environment from loading, as far as CUDA's libraries and the
 * frameworks' own go. Without `paths` the system cannot be seen, and may have what is missing.
 */
export function linkProblems(
  own: readonly OwnedObject[],
  files: ReadonlyMap<string, SharedObject>,
  paths: LoaderPaths | undefined,
): Map<OwnedObject, LinkProblem> {
  const environment = new Loadable(own, files, paths);
  const needed = new Set(own.flatMap((each) => each.needed));
  const isLoadedByOther = (each: OwnedObject): boolean => needed.has(loadedNameOf(each));
  const [problems, reached] = [new Map<OwnedObject, LinkProblem>(), new Set<SharedObject>()];
  // A library that others need is judged as they load it, since it may rely on their search path.
  for (const root of own.toSorted(
    (a, b) => Number(isLoadedByOther(a)) - Number(isLoadedByOther(b)),
  )) {
    if (reached.has(root) || isPlugIn(root.path)) continue;
    const needs = environment.load(root);
    for (const [by, its] of groupBy(needs, (need) => need.by)) {
      const problem =
        isOwned(by) &&
        !problems.has(by) &&
        (environment.missing(by, its) ?? environment.lacking(by, its, needs));
      if (problem) problems.set(by, problem);
      reached.add(by);
    }
  }
  const variants = groupBy(own, ({ owner, path }) => `${owner} ${withoutVariant(path)}`);
  for (const same of variants.values()) {
    if (!same.every((each) => problems.has(each))) same.forEach((each) => problems.delete(each));
  }
  return problems;
}

/** The name by which another library needs it. */
function loadedNameOf({ soname, location }: SharedObject): string {
  return soname ?? fileNameOf(location);
}

function isOwned(object: SharedObject): object is OwnedObject {
  return "owner" in object;
}

/** The major version of the CUDA whose libraries it needs, if their names tell. */
function cudaNeededBy({ needed }: SharedObject): number | undefined {
  const name = needed.find((each) => knownLibrary(each)?.followsCuda);
  return name === undefined ? undefined : partsOfName(name)!.major;
}

class Loadable {
  private readonly byName: ReadonlyMap<string, OwnedObject[]>;

  constructor(
    private readonly own: readonly OwnedObject[],
    private readonly files: ReadonlyMap<string, SharedObject>,
    private readonly paths: LoaderPaths | undefined,
  ) {
    this.byName = groupBy(own, loadedNameOf);
  }

  /** A library anywhere in the environment may be loaded already, as when a package imports torch first. */
  load(root: SharedObject): Need[] {
    const paths = this.paths ?? { libraryPath: [], systemFolders: [] };
    const largest = (name: string): OwnedObject | undefined =>
      this.byName
        .get(name)
        ?.toSorted((a, b) => (b.symbols?.exports.size ?? 0) - (a.symbols?.exports.size ?? 0))[0];
    return load(root, this.files, paths, largest);
  }

  missing(by: OwnedObject, needs: readonly Need[]): LinkProblem | undefined {
    const name = needs.find((need) => !need.found && knownLibrary(need.name))?.name;
    if (name === undefined) return undefined;
    const near = [...this.byName.keys()].find(
      (other) => partsOfName(other)?.stem === partsOfName(name)!.stem,
    );
    // A framework's libraries come only with its package, so the system does not matter.
    const isSure = this.paths || knownLibrary(name)!.of;
    return {
      kind: isSure ? "not-found" : "not-seen",
      path: by.path,
      needs: name,
      near,
      cuda: cudaNeededBy(by),
    };
  }

  /** The first import that is of a known library, and that nothing in the process defines. */
  lacking(by: OwnedObject, needs: readonly Need[], all: readonly Need[]): LinkProblem | undefined {
    const known = needs.filter(({ name, found }) => found?.symbols && knownLibrary(name));
    if (
      known.length === 0 ||
      all.some(({ name, found }) => knownLibrary(name) && !found?.symbols)
    ) {
      return undefined;
    }
    const names = new Set(all.map(({ name }) => name));
    const others = this.own.filter((each) => !names.has(loadedNameOf(each)));
    const process = [...new Set(all.flatMap(({ found }) => found ?? [])), ...others].flatMap(
      ({ symbols }) => symbols ?? [],
    );
    const prefixes = known.map(({ name }) => knownLibrary(name)!.symbols);
    for (const { name: symbol, file, version } of by.symbols?.imports ?? []) {
      const need = known.find(({ name }, at) =>
        file === undefined ? prefixes[at]?.test(symbol) : name === file,
      );
      const gives = ({ symbols }: SharedObject): boolean =>
        !!symbols?.exports.has(symbol) &&
        (!version || symbols.versions.length === 0 || symbols.versions.includes(version));
      if (
        !need ||
        gives(need.found!) ||
        (!file && process.some(({ exports }) => exports.has(symbol)))
      ) {
        continue;
      }
      const found = need.found!;
      return {
        kind: "lacks-symbol",
        path: by.path,
        needs: need.name,
        symbol,
        found: isOwned(found) ? found.path : found.location,
        owner: isOwned(found) ? found.owner : undefined,
        isShadowed: !!this.byName.get(need.name)?.some(gives),
      };
    }
    return undefined;
  }
}
