import { isEmpty } from "../analysis/load/device-link.js";
import { BINARY_RULES } from "../binary/binary-error.js";
import { ByteSource } from "../binary/byte-source.js";
import { Folder } from "./folder.js";
import {
  installedIn,
  type InstalledPackage,
  packageNamed,
  type ProjectReader,
} from "./installed.js";
import { type Elsewhere, type Fatbin, isComplete, fatbinsOf } from "../model/package.js";
import { warning } from "../text/diagnostic.js";
import { sum } from "../text/group.js";
import { DiagnosticList, type FileResult } from "./file-result.js";
import type { ReadOptions } from "./options.js";
import { type ReadFile, type Reading, readPackage } from "./reader.js";

/** A package that has been read. */
export type ReadPackage = ReadFile & Omit<InstalledPackage, "files">;

/** An environment that has been read, with what was kept of each package. */
export interface Environment<Kept = ReadPackage> {
  readonly packages: readonly Kept[];
  readonly elsewhere: readonly Elsewhere[];
  readonly result: FileResult;
}

const NO_DEVICE_CODE =
  "no package here has device code that a program can load. It may be a CPU build: check that you installed the one for CUDA. A wheel or another archive counts only if you name it by itself.";

/**
 * Reads a package at a time, and keeps something of those that have device code or a part that
 * could not be read. A file is one package. Only what a program can load counts.
 */
export async function readEnvironment<Kept>(
  input: Folder | ByteSource,
  reading: Reading,
  options: ReadOptions & { readonly readProject?: ProjectReader | undefined },
  keep: (file: ReadPackage) => Kept | Promise<Kept>,
): Promise<Environment<Kept>> {
  const diagnostics = new DiagnosticList(options);
  const installed =
    input instanceof Folder ? await installedIn(input, options.readProject) : undefined;
  const all = installed?.packages.map(({ files, ...label }) => ({
    ...label,
    input: new Folder(files),
  })) ?? [{ ...packageNamed(diagnostics.file), input }];
  const total = sum(all.map((each) => each.input.size));
  const packages: Kept[] = [];
  let done = 0;
  for (const { name, version, input: own } of all) {
    const start = (done += own.size) - own.size;
    const onProgress = (bytes: number): void => options.onProgress?.(start + bytes, total);
    // A file that lies alone in a folder, as a wheel does, is there to be looked into.
    const isLoose = own instanceof Folder && own.files.every(({ path }) => !path.includes("/"));
    const loadableOnly = reading.loadableOnly ?? !isLoose;
    const file = await readPackage(own, { ...reading, loadableOnly }, { ...options, onProgress });
    const libraries = file.libraries.map((library) => ({
      ...library,
      fatbins: library.fatbins.filter((fatbin) => !loadableOnly || isForLoading(fatbin)),
    }));
    if (isComplete(file) && fatbinsOf({ libraries }).every(isEmpty)) continue;
    packages.push(await keep({ ...file, libraries, name, version }));
    const unread = new Set(libraries.flatMap((each) => (each.isComplete ? [] : [each.path])));
    diagnostics.addReported(
      file.result.diagnostics.filter(
        ({ severity, member = null }) => severity === "error" || unread.has(member),
      ),
    );
  }
  if (packages.length === 0) {
    diagnostics.addProblem(warning(BINARY_RULES.noDeviceCode, NO_DEVICE_CODE), { member: null });
  }
  return { packages, elsewhere: installed?.elsewhere ?? [], result: diagnostics.result() };
}

/** Compilers ship PTX and cubins as parts that they link into the code that they make. */
function isForLoading({ bare, host, images: [image] }: Fatbin): boolean {
  const contents = bare && !host ? image?.contents : undefined;
  return !contents || (contents.defines === "kernels" && contents.unresolved.length === 0);
}
