import { ByteSource } from "../binary/byte-source.js";
import { Folder } from "../input/folder.js";
import { placeOf } from "../input/input.js";
import { packageNamed } from "../input/installed.js";
import { lintCompiled } from "../lint/engine.js";
import { DEFAULT_SETTINGS } from "../lint/settings.js";
import { fatbinsOf } from "../model/package.js";
import { Names } from "../names/names.js";
import { withDemangled, DiagnosticList } from "../input/file-result.js";
import {
  type Environment,
  readEnvironment,
  type ReadPackage,
  type EnvironmentOptions,
} from "../input/environment.js";
import { readPackage } from "../input/reader.js";
import { decodeLatin1 } from "../text/latin1.js";
import { UsageError } from "../text/usage-error.js";

/** What the page shows: the packages of a folder, or one file as the only package. */
export interface Surveys<Kept = ReadPackage> extends Environment<Kept> {
  readonly isFolder: boolean;
}

/**
 * All that is known of an input, as plain data: every image, and every diagnostic of `lint`. With
 * it, the queries answer any question without the file.
 */
export async function surveyInput<Kept = ReadPackage>(
  input: Folder | ByteSource,
  given: EnvironmentOptions,
  keep: (file: ReadPackage) => Kept | Promise<Kept> = (file) => file as Kept,
): Promise<Surveys<Kept>> {
  const kept = async (file: ReadPackage): Promise<Kept> => keep(await withKernelFindings(file));
  const reading = { about: "all", reports: "all", headers: true, sizes: true } as const;
  const options = { ...given, excerpts: true };
  if (input instanceof Folder) {
    return {
      ...(await readEnvironment(input, reading, options, kept)),
      isFolder: true,
    };
  }
  if (/\.(?:cuh?|c|cc|cpp)$/.test(options.file ?? "")) {
    throw new UsageError(
      "this is source code. Compile it first, as with `nvcc -ptx` or `nvcc -fatbin`, and open the result.",
    );
  }
  if (await isPage(input)) {
    throw new UsageError("this is a page of ptx-header, and not GPU code. Open it in a browser.");
  }
  const file = await readPackage(input, reading, options);
  const packages = [await kept({ ...file, ...packageNamed(file.result.file) })];
  return { packages, hosts: [], elsewhere: [], result: file.result, isFolder: false };
}

/** Adds what `lint` says of the kernels in cubins. */
async function withKernelFindings(file: ReadPackage): Promise<ReadPackage> {
  const diagnostics = DiagnosticList.from(file.result);
  for (const fatbin of fatbinsOf(file).filter(({ isLeftOver }) => !isLeftOver)) {
    const settings = { ...DEFAULT_SETTINGS, record: fatbin.record };
    for (const image of fatbin.images.filter(({ kind }) => kind === "cubin")) {
      diagnostics.add(lintCompiled(image, settings), undefined, placeOf(fatbin, image));
    }
  }
  return { ...file, result: await withDemangled(diagnostics.result(), new Names()) };
}

/** Whether a file is the page, empty or with a survey. */
export async function isPage(file: ByteSource): Promise<boolean> {
  const start = decodeLatin1(await file.upTo(0, 2 ** 10).readAll());
  return start.startsWith("<!doctype html>") && start.includes("<title>ptx-header</title>");
}
