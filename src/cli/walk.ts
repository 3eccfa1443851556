import { isUtf8 } from "node:buffer";
import { readdirSync, realpathSync, statSync, type Dirent } from "node:fs";
import { join, sep } from "node:path";

/** What to look for below a folder. Each function gets a path from that folder, with `/` in it. */
export interface Search {
  readonly enters: (path: string) => boolean;
  readonly takes: (path: string) => boolean;
  /** For a file that is taken only if its contents say so. */
  readonly mayTake?: ((path: string) => boolean) | undefined;
  /** Gets each place that should have been searched or taken, and could not be. */
  readonly onFailure: (failure: unknown, path: string) => void;
}

interface Folder {
  /** As bytes, since a name need not be UTF-8. */
  readonly bytes: Buffer;
  readonly path: string;
}

/** The files below a folder. Links are followed, and no folder is searched twice. */
export function walk(root: string, { enters, takes, mayTake, onFailure }: Search): string[] {
  const files: string[] = [];
  const searched = new Set<string>();
  const folders: Folder[] = [{ bytes: Buffer.from(root || "."), path: "" }];
  /** These come last, so that a file is known by its real path where it has one. */
  const linked: Folder[] = [];

  const visit = (entry: Dirent, parent: Folder): void => {
    const name = entry.name as unknown as Buffer;
    const bytes = Buffer.concat([parent.bytes, Buffer.from(sep), name]);
    const path = parent.path ? `${parent.path}/${name.toString()}` : name.toString();
    let kind: Pick<Dirent, "isFile" | "isDirectory"> = entry;
    try {
      if (entry.isSymbolicLink()) kind = statSync(bytes);
    } catch (failure) {
      if (takes(path)) onFailure(failure, join(root, path));
      return;
    }
    if (kind.isDirectory()) {
      if (enters(path)) (entry.isSymbolicLink() ? linked : folders).push({ bytes, path });
    } else if (takes(path) || (kind.isFile() && mayTake?.(path))) {
      const problem = !isUtf8(bytes)
        ? "its path is not valid UTF-8. Rename it."
        : !kind.isFile() && "it is not a regular file";
      if (problem) onFailure(problem, join(root, path));
      else files.push(join(root, path));
    }
  };

  for (let folder; (folder = folders.pop() ?? linked.shift());) {
    try {
      const real = realpathSync.native(folder.bytes, "latin1");
      if (searched.has(real)) continue;
      searched.add(real);
      const options = { withFileTypes: true, encoding: "buffer" as BufferEncoding } as const;
      for (const entry of readdirSync(folder.bytes, options)) visit(entry, folder);
    } catch (failure) {
      onFailure(failure, join(root, folder.path));
    }
  }
  return files.sort();
}
