import { groupBy } from "../../text/group.js";
import type { Coverage } from "./coverage.js";
import type { Gap } from "./gaps.js";
import { type Verdict, VERDICT_OF_CAUSE, VERDICTS, worstOf } from "./verdict.js";

export interface LibraryVerdict {
  readonly library: string | null;
  readonly verdict: Verdict;
  /** The gaps that decide it. */
  readonly gaps: readonly Gap[];
}

/** A package's verdict, library by library, the worst first. */
export function libraryVerdicts(coverage: Coverage): LibraryVerdict[] {
  const { unread } = coverage.inventory;
  const loads = groupBy(coverage.resolved, ({ fatbin }) => fatbin.library);
  const gaps = groupBy(coverage.gaps, ({ fatbin }) => fatbin.library);
  const replaced = new Set(coverage.servedElsewhere.map(({ library }) => library));
  return [...new Set([...loads.keys(), ...unread])]
    .map((library): LibraryVerdict => {
      const own = gaps.get(library) ?? [];
      const worst = worstOf([
        ...own.map(({ cause }) => VERDICT_OF_CAUSE[cause]),
        unread.includes(library) ? "unknown" : replaced.has(library) ? "likely" : "yes",
      ]);
      const loadsNothing =
        worst === "partly" && !!loads.get(library)?.every(({ failure }) => failure);
      return {
        library,
        verdict: loadsNothing || (coverage.verdict === "no" && own.length > 0) ? "no" : worst,
        gaps: own.filter(({ cause }) => VERDICT_OF_CAUSE[cause] === worst),
      };
    })
    .sort((a, b) => VERDICTS.indexOf(b.verdict) - VERDICTS.indexOf(a.verdict));
}
