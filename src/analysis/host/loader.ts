import type { SharedObject } from "../../model/host.js";
import { folderOf, normalized } from "../../text/path.js";

/** Where the loader looks, apart from what a library itself names. */
export interface LoaderPaths {
  readonly libraryPath: readonly string[];
  /** Those of the loader's cache, and then its own. */
  readonly systemFolders: readonly string[];
}

/** One `DT_NEEDED`, and what serves it. */
export interface Need {
  readonly by: SharedObject;
  readonly name: string;
  readonly found: SharedObject | undefined;
}

/**
 * What the loader does to open a library in a new process, in its order. Source: ld.so(8).
 * `otherwise` may give a library that the process is taken to have loaded already.
 */
export function load(
  root: SharedObject,
  files: ReadonlyMap<string, SharedObject>,
  { libraryPath, systemFolders }: LoaderPaths,
  otherwise: (name: string) => SharedObject | undefined = () => undefined,
): Need[] {
  const needs: Need[] = [];
  const loaded = new Map<string | undefined, SharedObject>([[root.soname, root]]);
  /** Each file, with the `DT_RPATH` of those above it in the chain of needs. */
  const queue = new Map<SharedObject, readonly string[]>([[root, []]]);
  for (const [by, inherited] of queue) {
    const hasRunpath = by.runpath.length > 0;
    const rpath = hasRunpath ? inherited : [...expanded(by, by.rpath), ...inherited];
    const folders = [
      ...(hasRunpath ? [] : rpath),
      ...libraryPath,
      ...expanded(by, by.runpath),
      ...systemFolders,
    ];
    for (const name of by.needed) {
      const places = name.includes("/")
        ? expanded(by, [name])
        : folders.map((folder) => `${folder}/${name}`);
      const found =
        loaded.get(name) ??
        places
          .map((place) => files.get(place))
          .find((file) => file && file.machine === root.machine) ??
        otherwise(name);
      needs.push({ by, name, found });
      if (!found) continue;
      loaded.set(name, found).set(found.soname, loaded.get(found.soname) ?? found);
      if (!queue.has(found)) queue.set(found, rpath);
    }
  }
  return needs;
}

/** The folders of a library's search path, with `$ORIGIN` as its own. */
export function expanded({ location }: SharedObject, folders: readonly string[]): string[] {
  return folders.map((folder) =>
    normalized(folder.replace(/\$(?:ORIGIN\b|\{ORIGIN\})/g, () => folderOf(location))).replace(
      /\/$/,
      "",
    ),
  );
}
