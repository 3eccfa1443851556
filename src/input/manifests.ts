import type { Installer } from "../model/host.js";
import { isRecord } from "../text/argument.js";
import { jsonObjectIn } from "../text/json.js";
import { asUtf8 } from "../text/latin1.js";
import { fileNameOf, folderOf } from "../text/path.js";

/** What a package says of itself. */
export interface Manifest {
  readonly name: string;
  readonly version: string | null;
  /** Where its paths start. */
  readonly base: string;
  /** Each path, with its size if that is recorded. */
  readonly paths: ReadonlyMap<string, number | undefined>;
  readonly installer?: Installer | undefined;
  readonly editableAt?: string | undefined;
  /** These two are of conda's record. */
  readonly build?: string | undefined;
  readonly depends?: readonly string[];
}

type ReadText = (path: string) => Promise<string>;

/** In the order in which they get a file that several list. */
export async function manifestsOf(paths: readonly string[], read: ReadText): Promise<Manifest[]> {
  const manifests: Manifest[] = [];
  const foldersOf = (pattern: RegExp): Set<string> =>
    new Set(paths.flatMap((path) => pattern.exec(path)?.[0] ?? []));
  // A package may carry the records of those that it has copied into itself.
  const isVendored = (folder: string): boolean => /-packages\/.*\/./.test(folder);
  for (const folder of foldersOf(/^.*\.dist-info\//)) {
    if (!isVendored(folder)) manifests.push(await wheelManifest(folder, read));
  }
  for (const folder of foldersOf(/^.*\.egg-info\//)) {
    if (!isVendored(folder)) manifests.push(await eggManifest(folder, paths, read));
  }
  for (const path of paths.filter((each) => each.endsWith(".egg-link"))) {
    // What `setup.py develop` writes. Its first line is the project's folder.
    const [name, editableAt] = [
      fileNameOf(path).slice(0, -".egg-link".length),
      (await read(path)).split(/\r?\n/)[0],
    ];
    manifests.push({
      name,
      version: null,
      base: folderOf(path),
      paths: new Map([[fileNameOf(path), undefined]]),
      editableAt,
    });
  }
  for (const path of paths) {
    const base = /^(.*\/|)conda-meta\/[^/]*\.json$/.exec(path)?.[1];
    const { name, version, files, build, depends } =
      (base !== undefined && jsonObjectIn(await read(path))) || {};
    if (typeof name !== "string" || !Array.isArray(files)) continue;
    manifests.push({
      name,
      version: typeof version === "string" ? version : null,
      base: base!,
      paths: new Map(files.map((file) => [String(file), undefined])),
      installer: "conda",
      build: typeof build === "string" ? build : undefined,
      depends: Array.isArray(depends) ? depends.map((each) => String(each).split(" ")[0]!) : [],
    });
  }
  return manifests;
}

function nameIn(metadata: string, folder: string): Pick<Manifest, "name" | "version" | "base"> {
  const [, base = "", stem = ""] = /^(.*\/|)(.*)\.\w+-info\/$/.exec(folder)!;
  const [name = "", version = null] = stem.split("-");
  const field = (key: string): string | undefined =>
    new RegExp(`^${key}: *(\\S+)`, "m").exec(metadata)?.[1];
  return { name: field("Name") ?? name, version: field("Version") ?? version, base };
}

/** Source: the Python Packaging User Guide, "Recording installed projects" and "Direct URL Data Structure". */
async function wheelManifest(folder: string, read: ReadText): Promise<Manifest> {
  const { url, dir_info: info } = jsonObjectIn(await read(`${folder}direct_url.json`)) ?? {};
  // RECORD is CSV: the path, a hash and the size.
  const rows = (await read(`${folder}RECORD`)).matchAll(
    /^(?:"((?:[^"]|"")*)"|([^,\r\n]+))(?:,[^,\r\n]*,(\d+))?/gm,
  );
  const installer = (await read(`${folder}INSTALLER`)).trim();
  return {
    ...nameIn(await read(`${folder}METADATA`), folder),
    paths: new Map(
      [...rows].map(([, quoted, plain, size]) => [
        plain ?? quoted!.replaceAll('""', '"'),
        size ? Number(size) : undefined,
      ]),
    ),
    installer: (["pip", "uv", "conda"] as const).find((each) => each === installer),
    editableAt: isRecord(info) && info["editable"] === true ? pathOfUrl(String(url)) : undefined,
  };
}

/** What setuptools wrote before there were wheels. It names the package's top folders. */
async function eggManifest(
  folder: string,
  paths: readonly string[],
  read: ReadText,
): Promise<Manifest> {
  const label = nameIn(await read(`${folder}PKG-INFO`), folder);
  const tops = (await read(`${folder}top_level.txt`)).match(/\S+/g) ?? [label.name];
  const own = paths
    .flatMap((path) => (path.startsWith(label.base) ? path.slice(label.base.length) : []))
    .filter((path) => tops.includes(/^[^./]*/.exec(path)![0]));
  return { ...label, paths: new Map(own.map((path) => [path, undefined])) };
}

/** `file:///C:/a%20b` is `C:/a b`. */
function pathOfUrl(url: string): string {
  const path = url.replace(/^file:\/\/(?:localhost)?(?:\/(?=[a-z]:))?/i, "");
  return asUtf8(
    path.replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16))),
  );
}
