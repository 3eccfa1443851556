import { getOrAdd } from "../text/group.js";
import { Folder, textOf } from "./folder.js";
import { mayHaveDeviceCode } from "./list.js";

// What CMake keeps in a build folder beside the project's own products.

/** A folder of the programs with which CMake tries the compiler. */
export function isCMakeProbe(path: string): boolean {
  return /(?:^|\/)CMakeFiles\/(?:\d+\.\d[^/]*|CMakeScratch|CMakeTmp)(?:\/|$)/.test(path);
}

/**
 * The objects among some paths that need no look, once a library or a program has been built: their
 * code is in that, or their source has been deleted. Only an OBJECT library has no other product.
 */
export async function spareObjects(
  paths: readonly string[],
  hasCode: (path: string) => Promise<boolean> | boolean,
  read: (path: string) => Promise<string>,
): Promise<Set<string>> {
  const spare = new Set<string>();
  let isBuilt = false;
  for (const path of paths.some(isCMakeObject) ? paths : []) {
    isBuilt ||= !isCMakeObject(path) && (await hasCode(path));
  }
  if (!isBuilt) return spare;
  const texts = new Map<string, Promise<string>>();
  const once = (path: string): Promise<string> => getOrAdd(texts, path, () => read(path));
  for (const path of paths.filter(isCMakeObject)) {
    const [, folder = "", target = "", object = ""] =
      /^(.*CMakeFiles\/([^/]*)\.dir\/)(.*)$/.exec(path) ?? [];
    const parents = [...folder.matchAll(/^|\//g)].map(({ 0: slash, index }) =>
      folder.slice(0, index + slash.length),
    );
    const ninja =
      (await Promise.all(parents.map((parent) => once(`${parent}build.ninja`)))).find(Boolean) ??
      "";
    const make = await once(`${folder}build.make`);
    const rules = ninja.includes(`OBJECT_LIBRARY target ${target}\n`)
      ? ninja
      : make.includes("link.txt")
        ? ""
        : make;
    if (!rules.includes(`${target}.dir/${object}`)) spare.add(path);
  }
  return spare;
}

function isCMakeObject(path: string): boolean {
  return /(?:^|\/)CMakeFiles\/.*\.o(?:bj)?$/.test(path);
}

/** Without CMake's probes and its spare objects. */
export async function productsIn({ files }: Folder): Promise<Folder> {
  const own = new Map(
    files.flatMap((file) => (isCMakeProbe(file.path) ? [] : [[file.path, file]])),
  );
  const spare = await spareObjects(
    [...own.keys()],
    (path) => mayHaveDeviceCode(own.get(path)!.source, path).catch(() => false),
    (path) => textOf(own.get(path)),
  );
  return new Folder([...own.values()].filter((file) => !spare.has(file.path)));
}
