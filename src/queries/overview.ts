import { kernelNames } from "../analysis/kernel/identity.js";
import { inventoryOf } from "../analysis/load/inventory.js";
import type { ReadFile } from "../input/reader.js";
import type { RuleInfo } from "../lint/rule.js";
import { type Image, fatbinsOf, isComplete } from "../model/package.js";
import { type ImageGroup, ContentsSummary } from "../analysis/size/contents-summary.js";
import { explainRule } from "./explain.js";
import { countOf, type FileResult, type ReportedDiagnostic } from "../input/file-result.js";
import { keyedKernels, keyFinder } from "./kernel-rows.js";

/** What can be said of a file before a GPU or a kernel is chosen. */
export interface SurveyOverview extends FileResult {
  /** False for an unrelated file, and for one that is too damaged or too large to read at all. */
  readonly hasCode: boolean;
  /** Whether a part is damaged or was not read. */
  readonly isDamaged: boolean;
  /** The rows of the table of kernels. */
  readonly kernels: number;
  /** The kernels that have no row, because they are only inputs for a later link. */
  readonly notLinked: number;
  /** Each with the key of its kernel. */
  readonly diagnostics: readonly (ReportedDiagnostic & { readonly key: string | undefined })[];
  readonly errors: number;
  readonly warnings: number;
  readonly contents: readonly ImageGroup[];
  /** The rule of each diagnostic, by its id. */
  readonly rules: Readonly<Record<string, RuleInfo>>;
}

export function overviewOf(file: ReadFile): SurveyOverview {
  const inventory = inventoryOf(file);
  const [{ result }, fatbins, summary] = [file, fatbinsOf(file), new ContentsSummary()];
  for (const fatbin of fatbins) summary.add(fatbin);
  const keyOf = keyFinder(keyedKernels(inventory));
  const ids = new Set(result.diagnostics.map(({ rule }) => rule));
  return {
    ...result,
    hasCode: fatbins.some(({ images }) => images.some(isReadableCode)),
    isDamaged: !isComplete(file),
    kernels: inventory.kernels.length,
    notLinked:
      kernelNames(fatbins.filter(({ isLeftOver }) => !isLeftOver)).size -
      kernelNames(fatbinsOf(inventory).filter(({ isLeftOver }) => !isLeftOver)).size,
    diagnostics: result.diagnostics.map((found) => ({
      ...found,
      key: found.kernel === undefined ? undefined : keyOf(found.kernel, found.member ?? null),
    })),
    errors: countOf(result, "error"),
    warnings: countOf(result, "warning"),
    contents: summary.result(),
    rules: Object.fromEntries([...ids].map((id) => [id, explainRule(id)])),
  };
}

/** Any text is read as a PTX module, so a module must show some sign of being one. */
function isReadableCode({ kind, isa, contents, state }: Image): boolean {
  if (state === "unreadable") return false;
  return kind === "cubin" || (kind === "ptx" && (isa !== null || !!contents?.kernels.length));
}
