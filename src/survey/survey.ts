import type { AnyInput } from "../input/input.js";
import { ContentsSummary, type ImageGroup } from "../queries/contents-summary.js";
import type { QueryOptions } from "../queries/options.js";
import { everyImage, readPackage, type ReadFile } from "../queries/read-package.js";

/**
 * All that is known of a file, as plain data: every image, and every diagnostic of `lint`. With
 * it, `CompatChecker.check` and `judgeLaunch` answer any question without the file.
 */
export interface Survey extends ReadFile {
  readonly contents: readonly ImageGroup[];
}

export async function surveyFile(input: AnyInput, options: QueryOptions): Promise<Survey> {
  const file = await readPackage(
    input,
    { opens: everyImage, reports: () => true, headers: true },
    { ...options, excerpts: true },
  );
  const summary = new ContentsSummary();
  for (const fatbin of file.fatbins) if (!fatbin.isLeftOver) summary.add(fatbin);
  return { ...file, contents: summary.result() };
}
