import { Folder } from "./folder.js";
import { mayHaveDeviceCode } from "./list.js";

// What CMake keeps in a build folder beside the project's own products.

/** A folder of the programs with which CMake tries the compiler. */
export function isCMakeProbe(path: string): boolean {
  return /(?:^|\/)CMakeFiles\/(?:\d+\.\d[^/]*|CMakeScratch|CMakeTmp)(?:\/|$)/.test(path);
}

/** An object of a target. Its code is in the target too, or else its source has been deleted. */
export function isCMakeObject(path: string): boolean {
  return /(?:^|\/)CMakeFiles\/.*\.o(?:bj)?$/.test(path);
}

/** Without CMake's probes, and without its objects once something has been built of them. */
export async function productsIn({ files }: Folder): Promise<Folder> {
  const own = files.filter(({ path }) => !isCMakeProbe(path));
  const products = own.filter(({ path }) => !isCMakeObject(path));
  for (const { path, source } of products.length < own.length ? products : []) {
    if (await mayHaveDeviceCode(source, path).catch(() => false)) return new Folder(products);
  }
  return new Folder(own);
}
