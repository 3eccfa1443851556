import type { SourceModule } from "../syntax/ast.js";
import { reparse } from "../syntax/read-modules.js";
import { locate, type LocatedDiagnostic, type Diagnostic } from "../text/diagnostic.js";
import { applySplices, type Splice } from "../text/splice.js";
import { UsageError } from "../text/usage-error.js";
import { lintModule } from "./engine.js";
import { isCustomId } from "./rules.js";
import type { Settings } from "./settings.js";

export interface Fixed {
  /** The same module, if nothing was fixed. */
  readonly module: SourceModule;
  /** What was fixed, each at the place that it had at the time. */
  readonly fixed: readonly LocatedDiagnostic[];
}

/** A rule of the user's own may offer a fix that does not remove its finding. */
const MAX_PASSES = 10;

/** Applies the safe fixes, until there are none: one fix can make another possible. */
export function fixModule(module: SourceModule, settings: Settings, pass = 1): Fixed {
  const { fixed, splices } = safeFixes(lintModule(module, settings));
  if (fixed.length === 0) return { module, fixed: [] };
  if (pass > MAX_PASSES) {
    const { rule } = fixed.find((each) => isCustomId(each.rule)) ?? fixed[0]!;
    throw new UsageError(`the fix of ${rule} does not remove its finding. Correct the rule.`);
  }
  const source = applySplices(module.text.toString(), splices);
  const next = fixModule(reparse(module, source), settings, pass + 1);
  return { module: next.module, fixed: [...locate(module.text, fixed), ...next.fixed] };
}

/** One safe fix for each diagnostic that has any. A fix that overlaps another waits for the next pass. */
function safeFixes(diagnostics: readonly Diagnostic[]): { fixed: Diagnostic[]; splices: Splice[] } {
  const candidates = diagnostics.flatMap((diagnostic) => {
    const edits = diagnostic.fixes?.find(({ safe }) => safe)?.edits;
    const splices = edits?.map(({ span, text }) => ({ ...span, text })).sort(byStart);
    return splices?.length ? { diagnostic, splices } : [];
  });
  const [fixed, all]: [Diagnostic[], Splice[]] = [[], []];
  candidates.sort((a, b) => byStart(a.splices[0]!, b.splices[0]!));
  for (const { diagnostic, splices } of candidates) {
    const [first, last] = [splices[0]!, all.at(-1)];
    // Two removals may share the blanks between them.
    if (last && first.start < last.end && (first.text || last.text)) continue;
    fixed.push(diagnostic);
    all.push(...splices);
  }
  return { fixed, splices: all };
}

function byStart(a: Splice, b: Splice): number {
  return a.start - b.start;
}
