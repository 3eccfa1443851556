import { isWorthReading, type NamedInput } from "../../input/folder.js";
import { counted } from "../../text/phrase.js";
import type { Source } from "../worker/protocol.js";

/** What a file dialog gave. A folder's paths start below the folder. */
export function sourceOfFiles(files: readonly File[]): Source | undefined {
  return sourceOfPaths(
    files.map((file) => ({ path: file.webkitRelativePath || file.name, input: file })),
  );
}

/** What was dropped. Call it within the event, after which the browser withdraws the items. */
export async function sourceOfDrop({ items, files }: DataTransfer): Promise<Source | undefined> {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some(({ isDirectory }) => isDirectory)) return sourceOfFiles([...files]);
  // Chromium lets a page that was opened from disk read a folder only by its handle. Firefox has no handles.
  const handles = ([...items] as ItemWithHandle[]).flatMap(
    (item) => (item.kind === "file" && item.getAsFileSystemHandle?.()) || [],
  );
  const below =
    handles.length > 0
      ? handles.map(async (handle) => filesOfHandle(await handle, ""))
      : entries.map(filesBelow);
  return sourceOfPaths((await Promise.all(below)).flat()) ?? { name: entries[0]!.name, files: [] };
}

type Chosen = NamedInput & { readonly input: File };

type ItemWithHandle = DataTransferItem & {
  getAsFileSystemHandle?: () => Promise<FileSystemHandle>;
};

async function filesOfHandle(handle: FileSystemHandle, folder: string): Promise<Chosen[]> {
  const path = folder + handle.name;
  if (handle instanceof FileSystemFileHandle) {
    return isWorthReading(path) ? [{ path, input: await handle.getFile() }] : [];
  }
  const below = [];
  for await (const each of (handle as FileSystemDirectoryHandle).values()) {
    below.push(filesOfHandle(each, `${path}/`));
  }
  return (await Promise.all(below)).flat();
}

function sourceOfPaths(all: readonly Chosen[]): Source | undefined {
  const [first] = all;
  if (!first || (all.length === 1 && !first.path.includes("/"))) return first?.input;
  const root = first.path.split("/")[0]!;
  if (!all.every(({ path }) => path.startsWith(`${root}/`))) {
    return { name: counted(all.length, "file"), files: all };
  }
  return {
    name: root,
    files: all
      .map(({ path, input }) => ({ path: path.slice(root.length + 1), input }))
      .filter(({ path }) => isWorthReading(path)),
  };
}

async function filesBelow(entry: FileSystemEntry): Promise<Chosen[]> {
  const path = entry.fullPath.slice(1);
  if (entry.isFile) {
    if (!isWorthReading(path)) return [];
    const input = await new Promise<File>((...settle) =>
      (entry as FileSystemFileEntry).file(...settle),
    );
    return [{ path, input }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const entries: FileSystemEntry[] = [];
  // Each call gives only a batch.
  for (let count = -1; count !== entries.length;) {
    count = entries.length;
    entries.push(
      ...(await new Promise<FileSystemEntry[]>((...settle) => reader.readEntries(...settle))),
    );
  }
  return (await Promise.all(entries.map(filesBelow))).flat();
}
