import { ByteSource } from "../binary/byte-source.js";
import { Folder } from "../input/folder.js";
import { type Input, sourceOf } from "../input/input.js";
import { packageNamed, type ProjectReader } from "../input/installed.js";
import { Names } from "../names/names.js";
import { ContentsSummary, type ImageGroup } from "../queries/contents-summary.js";
import { withDemangled } from "../queries/file-result.js";
import type { QueryOptions } from "../queries/options.js";
import { type Environment, isForLoading, readEnvironment } from "../queries/read-environment.js";
import { everyImage, type ReadFile, readPackage } from "../queries/read-package.js";
import { byteEvents, type FileBytes } from "../queries/size.js";
import { isPage } from "./page.js";
import { UsageError } from "../text/usage-error.js";

/**
 * All that is known of a file, as plain data: every image, and every diagnostic of `lint`. With
 * it, the queries answer any question without the file.
 */
export interface Survey extends ReadFile {
  readonly contents: readonly ImageGroup[];
  readonly bytes: FileBytes;
}

/** What the page shows: the packages of a folder, or one file as the only package. */
export interface Surveys extends Environment<Survey> {
  readonly isFolder: boolean;
}

/** Throws a UsageError for a file that people open by mistake. */
export async function surveyInput(
  input: Folder | ByteSource,
  options: QueryOptions,
  readProject?: ProjectReader,
): Promise<Surveys> {
  if (input instanceof Folder) {
    return {
      ...(await readEnvironment(input, options, readProject, surveyPackage)),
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
  const survey = await surveyFile(input, options);
  return {
    packages: [{ ...survey, ...packageNamed(survey.result.file) }],
    elsewhere: [],
    result: survey.result,
    isFolder: false,
  };
}

/** As for `doctor`, only what a program can load counts. A file that lies alone is read whole, as a wheel must be. */
async function surveyPackage(input: Folder | ByteSource, options: QueryOptions): Promise<Survey> {
  const loadableOnly =
    input instanceof Folder && input.files.some(({ path }) => path.includes("/"));
  const survey = await surveyFile(input, options, loadableOnly);
  return loadableOnly ? { ...survey, fatbins: survey.fatbins.filter(isForLoading) } : survey;
}

export async function surveyFile(
  input: Folder | ByteSource | Input,
  options: QueryOptions,
  loadableOnly = false,
): Promise<Survey> {
  const bytes: FileBytes = {
    total: (input instanceof Folder ? input : sourceOf(input)).size,
    lost: [],
    packed: [],
  };
  const file = await readPackage(
    input,
    {
      opens: everyImage,
      reports: () => true,
      headers: true,
      sizes: true,
      events: { ...byteEvents(bytes), loadableOnly },
    },
    { ...options, excerpts: true },
  );
  const summary = new ContentsSummary();
  for (const fatbin of file.fatbins) if (!fatbin.isLeftOver) summary.add(fatbin);
  return {
    ...file,
    result: await withDemangled(file.result, new Names()),
    contents: summary.result(),
    bytes,
  };
}
