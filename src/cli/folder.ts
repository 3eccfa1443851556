import { closeSync, existsSync, lstatSync, openSync, realpathSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { BINARY_RULES, BinaryError } from "../binary/binary-error.js";
import { ByteSource, type Storage } from "../binary/byte-source.js";
import { productsIn } from "../input/build-folder.js";
import {
  Folder,
  type FolderFile,
  isWorthReading,
  unreadableSource,
  type System,
} from "../input/folder.js";
import { NOT_OF_CONDA_BASE } from "../input/installed.js";
import { loaderPaths } from "./loader-paths.js";
import { fileSource, NODE } from "./node-platform.js";
import { withSource } from "./open.js";
import { fileIdOf, slashPath, withSlashes } from "./paths.js";
import { causeOf } from "./status.js";
import { Terminal } from "./terminal.js";
import { type Search, walk } from "./walk.js";
/** Opens the files of folders on disk as they are read, one at a time. */
class DiskFolders {
  private current:
    { readonly path: string; readonly descriptor: number; readonly source: ByteSource } | undefined;

  /** Those that may hold code or describe it. A place that cannot be listed is a file that cannot be read. */
  filesIn(root: string, enters: Search["enters"] = () => true): FolderFile[] {
    const unlisted: FolderFile[] = [];
    const onFailure: Search["onFailure"] = (failure, path) => {
      const source = unreadableSource(cannotOpen(failure));
      unlisted.push({ path: slashPath(root, path) || ".", source });
    };
    const search = { enters, takes: () => false, mayTake: isWorthReading, onFailure };
    const files = walk(root, search).flatMap((path) => {
      try {
        return { ...this.fileAt(path), path: slashPath(root, path) };
      } catch (failure) {
        onFailure(failure, path);
        return [];
      }
    });
    return [...files, ...unlisted];
  }

  fileAt(path: string): FolderFile {
    const own = lstatSync(path, { bigint: true });
    const stats = own.isSymbolicLink() ? statSync(path, { bigint: true }) : own;
    const location = withSlashes(resolve(path));
    return {
      path: location,
      source: this.sourceOf(path, Number(stats.size)),
      id: fileIdOf(stats),
      location,
      target: own === stats ? undefined : withSlashes(realpathSync(path)),
    };
  }

  close(): void {
    if (this.current) closeSync(this.current.descriptor);
    this.current = undefined;
  }

  private sourceOf(path: string, size: number): ByteSource {
    const read: Storage["read"] = async (offset, length, scratch) =>
      this.opened(path, size).upTo(offset, length).readAll("the file", scratch);
    return new ByteSource({ size, platform: NODE, read });
  }

  private opened(path: string, size: number): ByteSource {
    if (this.current?.path === path) return this.current.source;
    this.close();
    try {
      const descriptor = openSync(path, "r");
      return (this.current = { path, descriptor, source: fileSource(descriptor, size) }).source;
    } catch (failure) {
      throw cannotOpen(failure);
    }
  }
}

function cannotOpen(failure: unknown): BinaryError {
  return new BinaryError(BINARY_RULES.unreadable, `this cannot be opened: ${causeOf(failure)}.`);
}

export interface FolderOptions {
  /** Gets a path from the folder. */
  readonly isIgnored?: (path: string) => boolean;
  /** Folders in the place of all those in which this machine's loader looks. */
  readonly libraryPath?: readonly string[] | undefined;
}

/** As `withSource`, and a folder is read too. The work can also ask for the machine around it. */
export async function withFileOrFolder<T>(
  terminal: Terminal,
  path: string,
  work: (input: Folder | ByteSource, system: () => System) => Promise<T>,
  { isIgnored = () => false, libraryPath }: FolderOptions = {},
): Promise<T> {
  const disk = new DiskFolders();
  const system = (): System => ({
    ...loaderPaths(libraryPath),
    filesBelow: (root) =>
      isOfKind(root, "isDirectory")
        ? disk.filesIn(
            root,
            (folder) => !NOT_OF_PROJECT.test(folder) && !isEnvironment(join(root, folder)),
          )
        : undefined,
    fileAt: (location) => (isOfKind(location, "isFile") ? disk.fileAt(location) : undefined),
  });
  try {
    if (path === "-" || !statSync(path).isDirectory()) {
      return await withSource(terminal, path, (source) => work(source, system));
    }
    const isConda = existsSync(join(path, "conda-meta"));
    const files = disk.filesIn(path, (folder) => !isConda || !NOT_OF_CONDA_BASE.test(folder));
    return await work(
      await productsIn(new Folder(files.filter((file) => !isIgnored(file.path)))),
      system,
    );
  } finally {
    disk.close();
  }
}

function isOfKind(path: string, kind: "isFile" | "isDirectory"): boolean {
  return existsSync(path) && statSync(path)[kind]();
}

/** Python imports nothing from a project's hidden folders, or from what setuptools leaves in `build`. */
const NOT_OF_PROJECT = /(?:^|\/)(?:\.[^/]*|node_modules|build\/(?:lib|temp|bdist)\b[^/]*)$/;

function isEnvironment(folder: string): boolean {
  return ["pyvenv.cfg", "conda-meta"].some((name) => existsSync(join(folder, name)));
}
