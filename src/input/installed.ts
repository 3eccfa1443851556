import type { HostPackage } from "../analysis/host/host-side.js";
import type { Elsewhere, Installer } from "../model/host.js";
import { standsForDriver } from "../targets/cuda-libraries.js";
import { groupBy } from "../text/group.js";
import { beside, normalized, fileNameOf } from "../text/path.js";
import { absolutePathOf, type FolderFile, SHARED_LIBRARY, type System, textOf } from "./folder.js";
import { type Manifest, manifestsOf } from "./manifests.js";

export interface PackageName {
  readonly name: string;
  readonly version: string | null;
}

export function byPackageName(a: PackageName, b: PackageName): number {
  return a.name.toLowerCase() < b.name.toLowerCase() ? -1 : 1;
}

/** A package of an environment. Its paths start where its own list of files does. */
export interface InstalledPackage extends Omit<Manifest, "base">, Pick<HostPackage, "lost"> {
  readonly files: readonly FolderFile[];
}

export interface Installed {
  readonly packages: readonly InstalledPackage[];
  readonly elsewhere: readonly Elsewhere[];
  /** False for a folder that no installer made. */
  readonly isEnvironment: boolean;
}

/** In conda's base environment: its downloads, and the other environments. */
export const NOT_OF_CONDA_BASE = /^(?:pkgs|envs)(?:\/|$)/;

/** pip renames `torch` to `~orch` while it replaces it, and leaves that behind if it is stopped. */
const LEFT_BY_PIP = /(?:^|-packages\/)~[^/]*\//;

/** The packages that the folder's Python would import. Sources: the `site` module, PEP 405, and uv's source. */
export async function installedIn(
  all: readonly FolderFile[],
  system: System | undefined,
  seen = new Set<string>(),
): Promise<Installed> {
  const config = all.find(({ path }) => path === "pyvenv.cfg");
  const settings = await textOf(config);
  const setting = (key: string): string | undefined =>
    new RegExp(`^${key} *= *(.*\\S)`, "im").exec(settings)?.[1];
  const python = /^\d+\.\d+/.exec(setting("version(?:_info)?") ?? "")?.[0];
  const isConda = all.some(({ path }) => path.startsWith("conda-meta/"));
  const files = all.filter(({ path }) => {
    const own = /^lib(?:64)?\/(?:python|pypy)(\d+\.\d+)t?\//.exec(path)?.[1] ?? python;
    return (
      own === (python ?? own) &&
      !(isConda && NOT_OF_CONDA_BASE.test(path)) &&
      !LEFT_BY_PIP.test(path)
    );
  });
  const own = await new Sorter(
    files,
    system,
    isConda ? "conda" : setting("uv") ? "uv" : undefined,
  ).sort();
  const [packages, elsewhere] = [[...own.packages], [...own.elsewhere]];

  const home = /^true$/i.test(setting("include-system-site-packages") ?? "") && setting("home");
  const extended = setting("extends-environment");
  const others = [
    ...(extended ? [[extended]] : []),
    ...(home === false ? [] : [siteFoldersOf(home ?? "", python)]),
  ];
  for (const folders of others) {
    const places = folders.map((folder) => beside(absolutePathOf(config!), folder));
    const found = places
      .filter((place) => !seen.has(place))
      .map((place) => system?.filesBelow(place) ?? []);
    if (found.length > 0 && found.flat().length === 0) elsewhere.push({ kind: "system-packages" });
    for (const base of found) {
      const more = await installedIn(base, system, new Set([...seen, ...places]));
      // What the environment has itself comes first on Python's path.
      const names = new Set(packages.map(({ name }) => keyOf(name)));
      packages.push(...more.packages.filter(({ name }) => !names.has(keyOf(name))));
      elsewhere.push(...more.elsewhere);
    }
  }
  return {
    packages: packages.sort(byPackageName),
    elsewhere,
    isEnvironment: own.isEnvironment || !!config,
  };
}

/** Where the Python that is in the folder `home` has its packages: as it is built, on Debian, and on Windows. */
function siteFoldersOf(home: string, python: string | undefined): string[] {
  return [
    `../lib/python${python}/site-packages`,
    `../lib64/python${python}/site-packages`,
    `../local/lib/python${python}/dist-packages`,
    "../lib/python3/dist-packages",
    "Lib/site-packages",
  ].map((folder) => `${home}/${folder}`);
}

function keyOf(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, "-");
}

/** Sorts files into packages: by pip's lists, by conda's, and then by their top folder. */
class Sorter {
  private readonly byPath: ReadonlyMap<string, FolderFile>;
  /** The folder's absolute path, with its last `/`. */
  private readonly root: string;
  private readonly elsewhere: Elsewhere[] = [];
  /** The paths, and the ids, of the files that a package has. */
  private readonly owned = new Set<string | undefined>();
  /** The files that are there under their own name, and not only behind a link. */
  private readonly real: ReadonlySet<string | undefined>;

  constructor(
    files: readonly FolderFile[],
    private readonly system: System | undefined,
    private readonly installer: Installer | undefined,
  ) {
    this.byPath = new Map(files.map((file) => [file.path, file]));
    const placed = files.find(({ location }) => location);
    this.root = placed?.location!.slice(0, -placed.path.length) ?? "/";
    this.real = new Set(files.flatMap(({ id, target }) => (target ? [] : (id ?? []))));
  }

  async sort(): Promise<Installed> {
    const { byPath } = this;
    const manifests = await manifestsOf([...byPath.keys()], (path) => textOf(byPath.get(path)));
    const packages = manifests.map((each) => this.packageOf(each, manifests));
    const rest = [...byPath.values()].map((file) => ({
      ...file,
      key: file.path,
      path: file.path.replace(/^(?:.*\/)?(?:site|dist)-packages\//, ""),
    }));
    const tops = new Set(
      rest.flatMap(({ key, path }) => (key === path ? [] : path.split("/")[0]!)),
    );
    for await (const [file, line] of manifests.length > 0 ? this.outsideFolders() : []) {
      // Python passes over a folder that is not there, and what is installed comes first on its path.
      const found = this.system?.filesBelow(beside(absolutePathOf(file), line)) ?? [];
      for (const each of found.filter(({ path }) => !tops.has(path.split("/")[0]!))) {
        rest.push({ ...each, key: absolutePathOf(each) });
      }
      const name = fileNameOf(file.path).slice(0, -".pth".length);
      if (!this.system) packages.push(unlisted(name, [], [{ kind: "unseen", path: line }]));
    }
    // The files of one kernel of Triton's cache belong together.
    const stemOf = (path: string): string | false =>
      /^[^/]*\.(?:ptx|cubin|json)$/.test(path) &&
      byPath.has(path.replace(/\w+$/, "json")) &&
      path.replace(/\.\w+$/, "");
    const left = rest.filter(
      (file) =>
        !this.owned.has(file.key) && !(file.id && this.owned.has(file.id)) && this.counts(file),
    );
    for (const [name, files] of groupBy(left, ({ path }) => stemOf(path) || path.split("/")[0]!)) {
      packages.push(unlisted(name, files));
    }
    return { packages, elsewhere: this.elsewhere, isEnvironment: manifests.length > 0 };
  }

  /** Each line of a `.pth` file that adds a folder outside this one to Python's path. */
  private async *outsideFolders(): AsyncGenerator<[FolderFile, string]> {
    for (const file of this.byPath.values()) {
      // A file of weights has the same ending.
      if (!/(?:^|-packages\/)[^/]*\.pth$/.test(file.path) || file.source.size >= 2 ** 16) continue;
      for (const line of (await textOf(file)).match(/^(?!#|import[ \t])[^\0\r\n]*[^\0\s]/gm) ??
        []) {
        if (/^(?:\.\.|[a-z]:|\/)/i.test(beside(file.path, line))) yield [file, line];
      }
    }
  }

  private packageOf(manifest: Manifest, all: readonly Manifest[]): InstalledPackage {
    const { name, base, paths, editableAt } = manifest;
    const [files, lost] = [[] as FolderFile[], [] as InstalledPackage["lost"][number][]];
    for (const [path, size] of paths) {
      const key = normalized(base + path);
      const file = this.byPath.get(key);
      if (!file && SHARED_LIBRARY.test(path) && !standsForDriver(path)) {
        if (key.startsWith("../")) this.elsewhere.push({ kind: "library", name, path });
        // A browser does not follow a link, and a folder that is linked has its files under another path.
        else if (!this.system) lost.push({ kind: "unseen", path });
        else if (!this.system.fileAt(this.root + key)) lost.push({ kind: "gone", path });
      }
      if (!file || this.owned.has(key)) continue;
      // Where two packages have written one file, its size tells which was the last.
      const isOverwritten =
        size !== undefined &&
        size !== file.source.size &&
        all.some((other) => other.base === base && other.paths.get(path) === file.source.size);
      if (isOverwritten) continue;
      this.owned.add(key);
      if (size === 0 || !this.counts(file)) continue;
      this.owned.add(file.id);
      files.push({ ...file, path });
    }
    const project =
      editableAt === undefined ? [] : this.system?.filesBelow(beside(this.root + base, editableAt));
    if (!project && this.system) this.elsewhere.push({ kind: "editable", name, path: editableAt! });
    else if (!project) lost.push({ kind: "unseen", path: editableAt! });
    for (const { id } of project ?? []) this.owned.add(id);
    const installer = manifest.installer ?? this.installer;
    return { ...manifest, installer, lost, files: files.concat(project ?? []) };
  }

  /** A link counts only if the file that it leads to is not there itself. */
  private counts({ path, id, target }: FolderFile): boolean {
    return !standsForDriver(path) && !(target && this.real.has(id));
  }
}

function unlisted(
  name: string,
  files: readonly FolderFile[],
  lost: InstalledPackage["lost"] = [],
): InstalledPackage {
  return { name, version: null, paths: new Map(), lost, files };
}

/** From the name of a wheel or a conda package. Any other file is known by its whole name. */
export function packageNamed(file: string): PackageName {
  const own = file.split(/[/\\]/).at(-1)!;
  const [, name = own, version = null] =
    /^([^-]+)-([^-]+)-.*\.whl$/.exec(own) ?? /^(.+)-([^-]+)-[^-]+\.conda$/.exec(own) ?? [];
  return { name, version };
}
