import { hostSides } from "../analysis/host/host-side.js";
import { isEmpty } from "../analysis/load/device-link.js";
import { BINARY_RULES } from "../binary/binary-error.js";
import { ByteSource } from "../binary/byte-source.js";
import type { HostSide, ForwardCompatibility, Elsewhere } from "../model/host.js";
import { Folder, type System } from "./folder.js";
import { forwardCompatibilityIn, readHostFiles } from "./host.js";
import { installedIn, packageNamed, type PackageName } from "./installed.js";
import { type Fatbin, isComplete, fatbinsOf } from "../model/package.js";
import { warning } from "../text/diagnostic.js";
import { sum } from "../text/group.js";
import { DiagnosticList, type FileResult } from "./file-result.js";
import type { ReadOptions } from "./options.js";
import { type ReadFile, type Reading, readPackage } from "./reader.js";

/** A package that has been read. */
export type ReadPackage = ReadFile & PackageName;

/** An environment that has been read, with what was kept of each package that has device code. */
export interface Environment<Kept = ReadPackage> {
  readonly packages: readonly Kept[];
  /** For each package of which there is something to say. `at` is its index in `packages`, or -1. */
  readonly hosts: readonly (PackageName & HostSide & { readonly at: number })[];
  readonly compatibility?: ForwardCompatibility | undefined;
  readonly elsewhere: readonly Elsewhere[];
  readonly result: FileResult;
}

export interface EnvironmentOptions extends ReadOptions {
  readonly system?: System | undefined;
}

const NO_DEVICE_CODE =
  "no package here has device code that a program can load. It may be a CPU build: check that you installed the one for CUDA. A wheel or another archive counts only if you name it by itself.";

/** What a folder that is no environment may have been given for, and a program cannot load. */
const NOT_LOADABLE = /\.(?:cu|whl|conda|zip|tar|tgz|tar\.\w+|a|lib|o|obj)$/;

/**
 * Reads a package at a time, and keeps something of those that have device code or a part that
 * could not be read. A file is one package. Only what a program can load counts.
 */
export async function readEnvironment<Kept>(
  input: Folder | ByteSource,
  reading: Reading,
  options: EnvironmentOptions,
  keep: (
    file: ReadPackage,
    compatibility: ForwardCompatibility | undefined,
  ) => Kept | Promise<Kept>,
): Promise<Environment<Kept>> {
  const { system } = options;
  const diagnostics = new DiagnosticList(options);
  const installed = input instanceof Folder ? await installedIn(input.files, system) : undefined;
  const compatibility = await forwardCompatibilityIn(
    input instanceof Folder ? input.files : [],
    system,
  );
  const all = installed?.packages.map(({ name, version, files }) => ({
    name,
    version,
    input: new Folder(files),
  })) ?? [{ ...packageNamed(diagnostics.file), input }];
  const total = sum(all.map((each) => each.input.size));
  const [packages, indexes, passedOver] = [[] as Kept[], new Map<number, number>(), [] as string[]];
  let done = 0;
  for (const [index, { name, version, input: own }] of all.entries()) {
    const start = (done += own.size) - own.size;
    const onProgress = (bytes: number): void => options.onProgress?.(start + bytes, total);
    const paths =
      own instanceof Folder && !installed!.isEnvironment ? own.files.map(({ path }) => path) : [];
    // A file that lies alone in a folder, as a wheel does, is there to be looked into.
    const isLoose = paths.length > 0 && paths.every((path) => !path.includes("/"));
    const loadableOnly = reading.loadableOnly ?? !isLoose;
    passedOver.push(...paths.filter((path) => (loadableOnly ? NOT_LOADABLE : /\.cu$/).test(path)));
    const file = await readPackage(own, { ...reading, loadableOnly }, { ...options, onProgress });
    const libraries = file.libraries.map((library) => ({
      ...library,
      fatbins: library.fatbins.filter((fatbin) => !loadableOnly || isForLoading(fatbin)),
    }));
    if (isComplete(file) && fatbinsOf({ libraries }).every(isEmpty)) continue;
    indexes.set(
      index,
      packages.push(await keep({ ...file, libraries, name, version }, compatibility)) - 1,
    );
    const unread = new Set(libraries.flatMap((each) => (each.isComplete ? [] : [each.path])));
    diagnostics.addReported(
      file.result.diagnostics.filter(
        ({ severity, member = null }) => severity === "error" || unread.has(member),
      ),
    );
  }
  const host = installed?.isEnvironment
    ? await readHostFiles(installed.packages, system)
    : undefined;
  const sides = hostSides(
    host?.packages.map((each, index) => ({ ...each, hasDeviceCode: indexes.has(index) })) ?? [],
    host?.links ?? new Map(),
  );
  const hosts = sides
    .map((side, index) => ({
      name: all[index]!.name,
      version: all[index]!.version,
      ...side,
      at: indexes.get(index) ?? -1,
    }))
    .filter(({ problems, doubts, runtime }) => problems.length + doubts.length > 0 || runtime);
  if (packages.length === 0 && hosts.every(({ problems }) => problems.length === 0)) {
    diagnostics.addProblem(warning(BINARY_RULES.noDeviceCode, NO_DEVICE_CODE), { member: null });
  }
  const elsewhere = [
    ...(installed?.elsewhere ?? []),
    ...(passedOver.length > 0 ? [{ kind: "passed-over", paths: passedOver } as const] : []),
  ];
  return { packages, hosts, compatibility, elsewhere, result: diagnostics.result() };
}

/** Compilers ship PTX and cubins as parts that they link into the code that they make. */
function isForLoading({ bare, host, images: [image] }: Fatbin): boolean {
  const contents = bare && !host ? image?.contents : undefined;
  return !contents || (contents.defines === "kernels" && contents.unresolved.length === 0);
}
