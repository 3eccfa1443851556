import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { LoaderPaths } from "../analysis/host/loader.js";
import { UsageError } from "../text/usage-error.js";

const CACHE = "/etc/ld.so.cache";
const OWN_FOLDERS = [
  "/lib64",
  "/usr/lib64",
  "/lib",
  "/usr/lib",
  "/usr/lib/x86_64-linux-gnu",
  "/usr/lib/aarch64-linux-gnu",
];

/** Where this machine's loader looks, or else only the folders that were given. */
export function loaderPaths(given: readonly string[] | undefined): LoaderPaths {
  const folders = (list: string): string[] =>
    list
      .split(/(?<!^[a-z]):|;/i)
      .filter(Boolean)
      .map((each) => resolve(each));
  if (given) {
    const libraryPath = given.flatMap(folders);
    const wrong = libraryPath.find(
      (each) => !statSync(each, { throwIfNoEntry: false })?.isDirectory(),
    );
    if (wrong) throw new UsageError(`--library-path: ${wrong} is not a folder`);
    return { libraryPath, systemFolders: [] };
  }
  // The cache ends in the path of each library. Reading it spares running ldconfig.
  const cached = existsSync(CACHE)
    ? readFileSync(CACHE, "latin1").match(/(?<=\0)\/[^\0]+\.so[^\0/]*(?=\0)/g)
    : [];
  return {
    libraryPath: folders(process.env["LD_LIBRARY_PATH"] ?? ""),
    systemFolders: [...new Set([...(cached ?? []).map(dirname), ...OWN_FOLDERS])],
  };
}
