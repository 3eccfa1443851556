import type { Fatbin } from "../../model/package.js";
import type { ModuleSymbol, FunctionSymbol } from "../../model/symbol.js";
import { withoutBuildHashes } from "../../names/build-hash.js";
import { callOrAlignDifference } from "../module/symbols.js";
import type { PlacedChange } from "./kernel-changes.js";

/**
 * The breaking changes to exported device functions and variables. Additions are not listed, since
 * a golden file from `parse` has no variables.
 */
export function* exportChanges(
  before: readonly Fatbin[],
  after: readonly Fatbin[],
): Generator<PlacedChange> {
  const current = exportsOf(after);
  for (const [key, old] of exportsOf(before)) {
    const now = current.get(key)?.kind === old.kind ? current.get(key) : undefined;
    // A weak definition comes and goes with the bodies that use it, and each user has its own.
    if (now ? !differs(old, now) : old.linkage === "weak") continue;
    const kind =
      `${old.kind === "variable" ? "variable" : "function"}-${now ? "changed" : "removed"}` as const;
    yield { kernel: old.name, change: { kind, breaking: true, of: "export", symbols: [old, now] } };
  }
}

function exportsOf(file: readonly Fatbin[]): Map<string, ModuleSymbol> {
  const symbols = file.flatMap(({ images }) =>
    images.flatMap(({ contents }) => contents?.exports ?? []),
  );
  return new Map(symbols.map((symbol) => [withoutBuildHashes(symbol.name), symbol]));
}

function differs(old: ModuleSymbol, now: ModuleSymbol): boolean {
  return old.kind === "variable" && now.kind === "variable"
    ? old.space !== now.space || old.size !== now.size
    : !!callOrAlignDifference(now as FunctionSymbol, old as FunctionSymbol);
}
