import type { Fatbin } from "../../model/package.js";
import type { ModuleSymbol } from "../../model/symbol.js";
import { withoutBuildHashes } from "../../names/build-hash.js";
import { callDifference, describeSignature } from "../module/symbols.js";
import type { InterfaceChange } from "./kernel-changes.js";

/**
 * The breaking changes to exported device functions and variables. Additions are not listed, since
 * a golden file from `parse` has no variables.
 */
export function* exportChanges(
  before: readonly Fatbin[],
  after: readonly Fatbin[],
): Generator<InterfaceChange> {
  const current = exportsOf(after);
  for (const [key, old] of exportsOf(before)) {
    const now = current.get(key);
    const noun = old.kind === "variable" ? "variable" : "function";
    const about = { breaking: true, kernel: old.name };
    if (now?.kind === old.kind) {
      const difference = differenceOf(old, now);
      if (difference) {
        yield {
          kind: `${noun}-changed`,
          ...about,
          message: `${difference}. Change the code that uses it.`,
        };
      }
      // A weak definition comes and goes with the bodies that use it, and each user has its own.
    } else if (old.linkage !== "weak") {
      yield {
        kind: `${noun}-removed`,
        ...about,
        message: `the ${noun} is no longer exported. Stop using it.`,
      };
    }
  }
}

function exportsOf(file: readonly Fatbin[]): Map<string, ModuleSymbol> {
  const symbols = file.flatMap(({ images }) =>
    images.flatMap(({ contents }) => contents?.exports ?? []),
  );
  return new Map(symbols.map((symbol) => [withoutBuildHashes(symbol.name), symbol]));
}

function differenceOf(old: ModuleSymbol, now: ModuleSymbol): string | undefined {
  if (old.kind === "variable" && now.kind === "variable") {
    if (old.space !== now.space) {
      return `the variable is now in \`.${now.space}\`, not \`.${old.space}\``;
    }
    return old.size === now.size
      ? undefined
      : `the variable now has ${now.size} bytes, not ${old.size}`;
  }
  if (old.kind === "variable" || now.kind === "variable") return undefined;
  const difference =
    callDifference(now, old) ?? callDifference(now, old, (a, b) => a.align !== b.align);
  return (
    difference &&
    `the function changed: now ${difference}. It is ${describeSignature(now)}, and it was ${describeSignature(old)}`
  );
}
