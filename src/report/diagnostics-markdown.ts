import type { FileResult } from "../queries/file-result.js";
import { bullets, code, type List, prose } from "./markdown.js";
import { describeLocation } from "./pretty.js";

/** A file's diagnostics, beside another result. */
export function diagnosticList({ file, diagnostics }: FileResult): List {
  return bullets(
    diagnostics.map(
      (found) =>
        `**${found.severity}** in ${code(describeLocation(file, found))}: ${prose(found.message)}`,
    ),
  );
}
