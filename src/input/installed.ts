import type { Elsewhere } from "../model/package.js";
import { isRecord } from "../text/argument.js";
import { groupBy } from "../text/group.js";
import { jsonObjectIn } from "../text/json.js";
import { asUtf8 } from "../text/latin1.js";
import { Folder, type FolderFile, textOf, SHARED_LIBRARY } from "./folder.js";

/** A package of an environment. Its paths start where its own list of files does. */
export interface InstalledPackage {
  readonly name: string;
  readonly version: string | null;
  readonly files: FolderFile[];
}

/** The files of an editable install's project, or nothing if they cannot be had. */
export type ProjectReader = (path: string) => readonly FolderFile[] | undefined;

/** What a package says of itself. `paths` start at `base`. */
interface Manifest {
  readonly name: string;
  readonly version: string | null;
  readonly base: string;
  readonly paths: readonly string[];
  readonly editableAt?: string | undefined;
}

/** In conda's base environment: its downloads, and the other environments. */
export const NOT_OF_CONDA_BASE = /^(?:pkgs|envs)(?:\/|$)/;

/** pip renames `torch` to `~orch` while it replaces it, and leaves that behind if it is stopped. */
const LEFT_BY_PIP = /(?:^|-packages\/)~[^/]*\//;

/** Sorts a folder's files into packages: by pip's lists, by conda's, and then by their top folder. */
export async function installedIn(
  folder: Folder,
  readProject?: ProjectReader,
): Promise<{ packages: InstalledPackage[]; elsewhere: Elsewhere[] }> {
  const isConda = folder.files.some(({ path }) => path.startsWith("conda-meta/"));
  const files = folder.files.filter(
    ({ path }) => !(isConda && NOT_OF_CONDA_BASE.test(path)) && !LEFT_BY_PIP.test(path),
  );
  const byPath = new Map(files.map((file) => [file.path, file]));
  const read = async (path: string): Promise<string> =>
    byPath.has(path) ? textOf(byPath.get(path)!) : "";

  const [packages, elsewhere]: [InstalledPackage[], Elsewhere[]] = [[], []];
  const owned = new Set<string>();
  for (const { name, version, base, paths, editableAt } of await manifestsOf(
    [...byPath.keys()],
    read,
  )) {
    const own: FolderFile[] = [];
    for (const path of paths) {
      const file = byPath.get(normalized(base + path));
      if (!file?.source.size && SHARED_LIBRARY.test(path)) {
        elsewhere.push({ kind: "library", name, path });
      }
      if (!file || owned.has(file.path)) continue;
      own.push({ ...file, path });
      owned.add(file.path);
    }
    const project = editableAt === undefined ? [] : readProject?.(editableAt);
    if (!project) elsewhere.push({ kind: "editable", name, path: editableAt! });
    packages.push({ name, version, files: own.concat(project ?? []) });
  }
  if (/^include-system-site-packages *= *true/im.test(await read("pyvenv.cfg"))) {
    elsewhere.push({ kind: "system-packages" });
  }

  const ownedIds = new Set(packages.flatMap((each) => each.files.flatMap(({ id }) => id ?? [])));
  const rest = files
    .filter(({ path, id }) => !owned.has(path) && !ownedIds.has(id!))
    .map((file) => ({
      ...file,
      path: file.path.replace(/^(?:.*\/)?(?:site|dist)-packages\//, ""),
    }));
  // The files of one kernel of Triton's cache belong together.
  const stemOf = (path: string): string | false =>
    /^[^/]*\.(?:ptx|cubin|json)$/.test(path) &&
    byPath.has(path.replace(/\w+$/, "json")) &&
    path.replace(/\.\w+$/, "");
  for (const [name, own] of groupBy(rest, ({ path }) => stemOf(path) || path.split("/")[0]!)) {
    packages.push({ name, version: null, files: own });
  }
  return {
    packages: packages.sort((a, b) => (a.name.toLowerCase() < b.name.toLowerCase() ? -1 : 1)),
    elsewhere,
  };
}

type ReadText = (path: string) => Promise<string>;

async function manifestsOf(paths: readonly string[], read: ReadText): Promise<Manifest[]> {
  const manifests: Manifest[] = [];
  for (const folder of new Set(paths.flatMap((path) => /^.*\.dist-info\//.exec(path)?.[0] ?? []))) {
    manifests.push(await pipManifest(folder, read));
  }
  for (const path of paths.filter((each) => each.endsWith(".egg-link"))) {
    // What `setup.py develop` writes. Its first line is the project's folder.
    const name = path.slice(path.lastIndexOf("/") + 1, -".egg-link".length);
    manifests.push({
      name,
      version: null,
      base: "",
      paths: [],
      editableAt: (await read(path)).split(/\r?\n/)[0],
    });
  }
  for (const path of paths) {
    const base = /^(.*\/|)conda-meta\/[^/]*\.json$/.exec(path)?.[1];
    const { name, version, files } = (base !== undefined && jsonObjectIn(await read(path))) || {};
    if (typeof name !== "string" || !Array.isArray(files)) continue;
    manifests.push({
      name,
      version: typeof version === "string" ? version : null,
      base: base!,
      paths: files.map(String),
    });
  }
  return manifests;
}

/** Source: the Python Packaging User Guide, "Recording installed projects" and "Direct URL Data Structure". */
async function pipManifest(folder: string, read: ReadText): Promise<Manifest> {
  const [, base = "", stem = ""] = /^(.*\/|)(.*)\.dist-info\/$/.exec(folder)!;
  const [name = "", version = null] = stem.split("-");
  const metadata = await read(`${folder}METADATA`);
  const field = (key: string): string | undefined =>
    new RegExp(`^${key}: *(\\S+)`, "m").exec(metadata)?.[1];
  const { url, dir_info: info } = jsonObjectIn(await read(`${folder}direct_url.json`)) ?? {};
  // RECORD is CSV, with the path in its first field.
  const rows = (await read(`${folder}RECORD`)).matchAll(/^(?:"((?:[^"]|"")*)"|([^,\r\n]+))/gm);
  return {
    name: field("Name") ?? name,
    version: field("Version") ?? version,
    base,
    paths: [...rows].map(([, quoted, plain]) => plain ?? quoted!.replaceAll('""', '"')),
    editableAt: isRecord(info) && info["editable"] === true ? pathOfUrl(String(url)) : undefined,
  };
}

/** `file:///C:/a%20b` is `C:/a b`. */
function pathOfUrl(url: string): string {
  const path = url.replace(/^file:\/\/(?:localhost)?(?:\/(?=[a-z]:))?/i, "");
  return asUtf8(
    path.replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16))),
  );
}

/** Without `.` and `..`. A path that leaves the folder keeps its `..`, and so names no file. */
function normalized(path: string): string {
  const parts: string[] = [];
  for (const part of path.split(/[/\\]/)) {
    if (part === ".." && (parts.at(-1) ?? "..") !== "..") parts.pop();
    else if (part !== ".") parts.push(part);
  }
  return parts.join("/");
}

/** From the name of a wheel or a conda package. Any other file is known by its whole name. */
export function packageNamed(file: string): Omit<InstalledPackage, "files"> {
  const own = file.split(/[/\\]/).at(-1)!;
  const [, name = own, version = null] =
    /^([^-]+)-([^-]+)-.*\.whl$/.exec(own) ?? /^(.+)-([^-]+)-[^-]+\.conda$/.exec(own) ?? [];
  return { name, version };
}
