import { isEmpty } from "../analysis/load/device-link.js";
import { BINARY_RULES } from "../binary/binary-error.js";
import { ByteSource } from "../binary/byte-source.js";
import { Folder } from "../input/folder.js";
import {
  installedIn,
  type InstalledPackage,
  packageNamed,
  type ProjectReader,
} from "../input/installed.js";
import type { Elsewhere, Fatbin } from "../model/package.js";
import { warning } from "../text/diagnostic.js";
import { sum } from "../text/group.js";
import { DiagnosticList, type FileResult } from "./file-result.js";
import type { QueryOptions } from "./options.js";
import type { ReadFile } from "./read-package.js";

/** An environment that has been read. */
export interface Environment<F extends ReadFile = ReadFile> {
  readonly packages: readonly (F & Omit<InstalledPackage, "files">)[];
  readonly elsewhere: readonly Elsewhere[];
  readonly result: FileResult;
}

const NO_DEVICE_CODE =
  "no package here has device code that a program can load. It may be a CPU build: check that you installed the one for CUDA. A wheel or another archive counts only if you name it by itself.";

/** Reads each package, and keeps those that have device code or a part that could not be read. */
export async function readEnvironment<F extends ReadFile>(
  input: Folder | ByteSource,
  options: QueryOptions,
  readProject: ProjectReader | undefined,
  read: (input: Folder | ByteSource, options: QueryOptions) => Promise<F>,
): Promise<Environment<F>> {
  const diagnostics = new DiagnosticList(options);
  const installed = input instanceof Folder ? await installedIn(input, readProject) : undefined;
  const all = installed?.packages.map(({ files, ...label }) => ({
    ...label,
    input: new Folder(files),
  })) ?? [{ ...packageNamed(diagnostics.file), input }];
  const total = sum(all.map((each) => each.input.size));
  const packages: Environment<F>["packages"][number][] = [];
  let done = 0;
  for (const { name, version, input: own } of all) {
    const start = (done += own.size) - own.size;
    const onProgress = (bytes: number): void => options.onProgress?.(start + bytes, total);
    const file = await read(own, { ...options, onProgress });
    const { result, fatbins, unread } = file;
    if (unread.length === 0 && fatbins.every(isEmpty)) continue;
    packages.push({ ...file, name, version });
    for (const found of result.diagnostics) {
      if (found.severity === "error" || unread.includes(found.member ?? null)) {
        diagnostics.push(found, () => found);
      }
    }
  }
  if (packages.length === 0) {
    diagnostics.add([warning(BINARY_RULES.noDeviceCode, NO_DEVICE_CODE)], undefined, {
      member: null,
    });
  }
  return { packages, elsewhere: installed?.elsewhere ?? [], result: diagnostics.result() };
}

/** Compilers ship PTX and cubins as parts that they link into the code that they make. */
export function isForLoading({ bare, host, images: [image] }: Fatbin): boolean {
  const contents = bare && !host ? image?.contents : undefined;
  return !contents || (contents.defines === "kernels" && contents.unresolved.length === 0);
}
