import { closeSync, existsSync, openSync, statSync } from "node:fs";
import { join } from "node:path";
import { BINARY_RULES, BinaryError } from "../binary/binary-error.js";
import { ByteSource, type Storage } from "../binary/byte-source.js";
import { productsIn } from "../input/build-folder.js";
import { Folder, type FolderFile, isWorthReading, unreadableSource } from "../input/folder.js";
import { NOT_OF_CONDA_BASE, type ProjectReader } from "../input/installed.js";
import { fileSource, NODE } from "./node-platform.js";
import { withSource } from "./open.js";
import { fileIdOf, slashPath } from "./paths.js";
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
      unlisted.push({
        path: slashPath(root, path) || ".",
        source: unreadableSource(cannotOpen(failure)),
      });
    };

    const files = walk(root, {
      enters,
      takes: () => false,
      mayTake: isWorthReading,
      onFailure,
    }).flatMap((path) => {
      try {
        const stats = statSync(path, { bigint: true });
        return {
          path: slashPath(root, path),
          source: this.sourceOf(path, Number(stats.size)),
          id: fileIdOf(stats),
        };
      } catch (failure) {
        onFailure(failure, path);
        return [];
      }
    });
    return [...files, ...unlisted];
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

function isFolder(path: string): boolean {
  return path !== "-" && statSync(path).isDirectory();
}

/** As `withSource`, and a folder is read too. The work also gets a way to the projects of editable installs. */
export async function withFileOrFolder<T>(
  terminal: Terminal,
  path: string,
  work: (input: Folder | ByteSource, readProject?: ProjectReader) => Promise<T>,
  isIgnored: (path: string) => boolean = () => false,
): Promise<T> {
  if (!isFolder(path)) return withSource(terminal, path, work);
  const disk = new DiskFolders();
  const isConda = existsSync(join(path, "conda-meta"));
  const readProject: ProjectReader = (root) =>
    existsSync(root)
      ? disk.filesIn(
          root,
          (folder) => !NOT_OF_PROJECT.test(folder) && !isEnvironment(join(root, folder)),
        )
      : undefined;
  try {
    const files = disk.filesIn(path, (folder) => !isConda || !NOT_OF_CONDA_BASE.test(folder));
    const folder = new Folder(files.filter((file) => !isIgnored(file.path)));
    return await work(await productsIn(folder), readProject);
  } finally {
    disk.close();
  }
}

/** Python imports nothing from a project's hidden folders, or from what setuptools leaves in `build`. */
const NOT_OF_PROJECT = /(?:^|\/)(?:\.[^/]*|node_modules|build\/(?:lib|temp|bdist)\b[^/]*)$/;

function isEnvironment(folder: string): boolean {
  return ["pyvenv.cfg", "conda-meta"].some((name) => existsSync(join(folder, name)));
}
