import type { HostPackage } from "../analysis/host/host-side.js";
import {
  type LinkProblem,
  linkProblems,
  type OwnedObject,
} from "../analysis/host/link-problems.js";
import { expanded } from "../analysis/host/loader.js";
import { BinaryError, orError } from "../binary/binary-error.js";
import { DynamicFile } from "../binary/dynamic.js";
import type { ForwardCompatibility, SharedObject } from "../model/host.js";
import {
  knownLibrary,
  partsOfName,
  SIGNS_OF_MAJOR,
  SIGNS_OF_RUNTIME,
  standsForDriver,
} from "../targets/cuda-libraries.js";
import { toDriver } from "../targets/drivers.js";
import { FRAMEWORKS } from "../targets/frameworks.js";
import { fileNameOf, folderOf } from "../text/path.js";
import { type FolderFile, absolutePathOf, SHARED_LIBRARY, type System, textOf } from "./folder.js";
import type { InstalledPackage } from "./installed.js";

// Reads the host side of an environment. Nothing in it is run.

export interface HostFiles {
  /** In the order of the packages. */
  readonly packages: readonly Omit<HostPackage, "hasDeviceCode">[];
  readonly links: ReadonlyMap<OwnedObject, LinkProblem>;
}

export async function readHostFiles(
  installed: readonly InstalledPackage[],
  system: System | undefined,
): Promise<HostFiles> {
  const packages: HostFiles["packages"][number][] = [];
  for (const { name, installer, build, depends = [], files, paths: sizes, ...rest } of installed) {
    const [objects, lost] = [[] as HostPackage["objects"][number][], [...rest.lost]];
    for (const file of files) {
      if (!SHARED_LIBRARY.test(file.path) || standsForDriver(file.path)) continue;
      const object = await orError(() => readObject(file));
      const isShort = file.source.size < (sizes.get(file.path) ?? 0);
      // A library that was stripped is shorter too, and is still whole.
      if (!(object instanceof BinaryError)) {
        objects.push({ ...object, owner: name, path: file.path });
      } else if (isShort && (file.source.size === 0 || /\.so\b/.test(file.path))) {
        lost.push({ kind: "cut-short", path: file.path });
      }
    }
    const paths = files.map(({ path }) => path);
    const text = await textOf(
      files.find(({ path }) => FRAMEWORKS.some(({ file }) => file?.test(path))),
    );
    packages.push({ name, installer, build, depends, paths, text, objects, lost });
  }
  const own = packages.flatMap(({ objects }) => objects);
  const files = await loadableFiles(own, system);
  return { packages, links: linkProblems(own, files, system) };
}

async function readObject(
  file: FolderFile,
): Promise<SharedObject & { runtime: number | undefined }> {
  const dynamic = await DynamicFile.open(file.source);
  const linkage = await dynamic.linkage();
  const names = [linkage.soname ?? file.path, ...linkage.needed];
  const runtime = names.map(partsOfName).find((parts) => parts?.stem === "cudart")?.major;
  return {
    ...linkage,
    location: absolutePathOf(file),
    symbols: names.some(knownLibrary) ? await dynamic.symbols() : undefined,
    // Where there are kernels, their toolkit tells.
    runtime:
      runtime ?? (dynamic.hasSection(".nv_fatbin") ? undefined : await staticRuntimeIn(dynamic)),
  };
}

async function staticRuntimeIn(file: DynamicFile): Promise<number | undefined> {
  if ((await file.stringsAmong(SIGNS_OF_RUNTIME.slice(0, 1))).size === 0) return undefined;
  const found = await file.stringsAmong([
    ...SIGNS_OF_RUNTIME,
    ...SIGNS_OF_MAJOR.map(([, name]) => name),
  ]);
  return SIGNS_OF_RUNTIME.every((text) => found.has(text))
    ? SIGNS_OF_MAJOR.find(([, name]) => found.has(name))?.[0]
    : undefined;
}

/** By each path at which the loader could come to one: the packages' libraries, and the known ones outside. */
async function loadableFiles(
  own: readonly SharedObject[],
  system: System | undefined,
): Promise<Map<string, SharedObject>> {
  const all = new Map(own.map((each) => [each.location, each]));
  if (!system) return all;
  const names = new Set<string>();
  const folders = new Set([...system.libraryPath, ...system.systemFolders]);
  const tried = new Set(all.keys());
  for (let added = [...own]; added.length > 0;) {
    for (const object of added.splice(0)) {
      for (const name of object.needed.filter(knownLibrary)) names.add(name);
      if (!object.symbols) continue;
      for (const folder of expanded(object, [...object.rpath, ...object.runpath])) {
        folders.add(folder);
      }
    }
    for (const place of [...folders].flatMap((folder) =>
      [...names].map((name) => `${folder}/${name}`),
    )) {
      const file = !tried.has(place) && tried.add(place) && system.fileAt(place);
      const object =
        file && (all.get(file.target ?? "") ?? (await orError(() => readObject(file))));
      if (!object || object instanceof BinaryError) continue;
      all.set(place, object);
      added.push(object);
    }
  }
  return all;
}

/** Source: the CUDA Compatibility guide. The file that the link leads to has the driver's version in its name. */
export async function forwardCompatibilityIn(
  files: readonly FolderFile[],
  system: System | undefined,
): Promise<ForwardCompatibility | undefined> {
  const folders = system ? [...system.libraryPath, ...system.systemFolders] : [];
  const first = folders.flatMap((folder) => system!.fileAt(`${folder}/libcuda.so.1`) ?? [])[0];
  const own = files.filter(({ path }) => /(?:^|\/)libcuda\.so\./.test(path));
  for (const file of first ? [first, ...own] : own) {
    const version = /\.so\.(\d{3})\./.exec(fileNameOf(file.target ?? file.path))?.[1];
    const dynamic = version && (await orError(() => DynamicFile.open(file.source)));
    if (!(dynamic instanceof DynamicFile) || !dynamic.hasSection(".note.cuda.fwd_compatibility")) {
      continue;
    }
    return {
      folder: folderOf(absolutePathOf(file)),
      driver: toDriver(version!),
      isFound: file === first,
    };
  }
  return undefined;
}
