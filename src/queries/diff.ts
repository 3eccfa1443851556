import { changesBetween } from "../analysis/diff/diff.js";
import { CHANGE_KINDS, type ChangeKind, isForTheWorse } from "../analysis/diff/kernel-changes.js";
import { copiesIn } from "../analysis/kernel/identity.js";
import type { AnyInput } from "../input/folder.js";
import type { ReadOptions } from "../input/options.js";
import type { CompiledFigures } from "../model/kernel.js";
import { type Fatbin, isComplete, fatbinsOf } from "../model/package.js";
import { describeChange, type InterfaceChange } from "../report/sentences/changes.js";
import type { GpuArch } from "../targets/gpu-arch.js";
import { type Some, stringsOf } from "../text/argument.js";
import { didYouMean, listed, printable, quote } from "../text/phrase.js";
import { UsageError } from "../text/usage-error.js";
import { countOf, type FileResult, InputError } from "../input/file-result.js";
import { type ReadFile, readPackage } from "../input/reader.js";

export interface DiffOptions {
  /** Compares for this architecture alone. */
  readonly arch?: GpuArch | string | undefined;
  /** The kinds of change that fail if they are for the worse, such as `"spills,jit"`. After `only:`, no others do. */
  readonly failOn?: Some<string>;
}

export interface DiffResult {
  readonly file: string;
  readonly oldFile: string;
  readonly breaking: boolean;
  readonly changes: readonly InterfaceChange[];
  /** Present if a part of either file could not be compared: the warnings for each. */
  readonly skipped?: readonly FileResult[];
  /** False if a part that may hold kernels could not be read. */
  readonly isComplete: boolean;
  /** Whether all was read, nothing breaks, and nothing in `failOn` got worse. */
  readonly passes: boolean;
  /** The kinds in `failOn` that these files do not show. */
  readonly notes: readonly string[];
}

export function compareSides(
  old: ReadFile,
  current: ReadFile,
  arch: GpuArch | undefined,
  { kinds: failOn, isOnly }: FailOn,
): DiffResult {
  const changes = changesBetween(old, current, arch).map(describeChange);
  const skipped = [old.result, current.result].filter(({ diagnostics }) => diagnostics.length > 0);
  const isWhole = isComplete(old) && isComplete(current);
  return {
    file: current.result.file,
    oldFile: old.result.file,
    breaking: changes.some(({ breaking }) => breaking),
    changes,
    ...(skipped.length > 0 && { skipped }),
    isComplete: isWhole,
    passes:
      isWhole &&
      !changes.some(
        (change) =>
          (change.breaking && !isOnly) || (failOn.includes(change.kind) && isForTheWorse(change)),
      ),
    notes: failOn.flatMap((kind) => {
      const lacking = [old, current].find((file) => !showsFigure(fatbinsOf(file), kind));
      return lacking
        ? `\`${kind}\` was not compared: ${printable(lacking.result.file)} has no cubin that records it.`
        : [];
    }),
  };
}

/** Throws an InputError for a file that cannot be read whole. */
export async function readSide(input: AnyInput, options: ReadOptions): Promise<ReadFile> {
  const file = await readPackage(input, { about: "all", reports: "syntax" }, options);
  const [{ result }, fatbins] = [file, fatbinsOf(file)];
  // A kernel that was not read would look like one that was removed.
  if (countOf(result, "error") > 0) {
    throw new InputError("cannot compare a file that cannot be read whole", result);
  }
  const hasCode = fatbins.some(({ origin, images }) =>
    images.some(
      ({ isa, contents }) =>
        origin === "container" || isa || contents?.kernels.length || contents?.exports.length,
    ),
  );
  if (!hasCode) throw new InputError("there is no PTX here", result);
  return file;
}

export interface FailOn {
  readonly kinds: readonly ChangeKind[];
  /** Whether a breaking change of another kind passes. */
  readonly isOnly: boolean;
}

export function kindsOf(failOn: Some<string>): FailOn {
  const lists = stringsOf("failOn", failOn);
  const kinds = lists
    .flatMap((list) => list.replace(/^only:/, "").split(","))
    .map((word) => {
      const kind = CHANGE_KINDS.find((each) => each === word.trim());
      if (kind) return kind;
      throw new UsageError(
        `${quote(word)} is not a kind of change${didYouMean(word, CHANGE_KINDS) || `. The kinds are ${listed(CHANGE_KINDS)}.`}`,
      );
    });
  return { kinds, isOnly: lists.some((list) => list.startsWith("only:")) };
}

const FROM_CUBINS: Partial<Record<ChangeKind, keyof CompiledFigures>> = {
  registers: "registers",
  occupancy: "registers",
  stack: "stackBytes",
  spills: "spills",
};

function showsFigure(fatbins: readonly Fatbin[], kind: ChangeKind): boolean {
  const figure = FROM_CUBINS[kind];
  return (
    !figure ||
    copiesIn(fatbins).some(({ definition }) => typeof definition.compiled?.[figure] === "number")
  );
}
