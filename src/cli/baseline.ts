import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { ByteSource } from "../binary/byte-source.js";
import { type BaselineEntry, parseBaseline, printBaseline } from "../lint/baseline-format.js";
import type { Accepted, RunResult } from "../queries/lint-run.js";
import { counted, listedBriefly, quote } from "../text/phrase.js";
import { UsageError } from "../text/usage-error.js";
import { slashPath } from "./paths.js";
import { causeOf } from "./status.js";
import type { Terminal } from "./terminal.js";
import { writeAtomically } from "./write.js";

/** A baseline on disk. Its paths start at its folder. */
export function openBaseline(
  path: string,
  isRenewed: boolean,
  inputs: readonly string[],
): Accepted {
  const folder = dirname(path);
  let entries: BaselineEntry[] = [];
  try {
    // One that is written is read too: it may be of more files, or be another file by a slip of the hand.
    const isNew = isRenewed && (path === "-" || !statSync(path, { throwIfNoEntry: false })?.size);
    if (!isNew) entries = parseBaseline(new TextDecoder().decode(readFileSync(path)));
  } catch (failure) {
    throw new UsageError(
      `${path}: cannot ${isRenewed ? "renew" : "read"} the baseline: ${causeOf(failure)}`,
    );
  }
  return {
    entries,
    isRenewed,
    pathOf: (file) => slashPath(folder, file),
    exists: (file) => existsSync(resolve(folder, file)),
    wasSearched: (file) =>
      inputs.some((input) => !slashPath(input, resolve(folder, file)).startsWith("../")),
  };
}

export async function writeBaseline(
  terminal: Terminal,
  path: string,
  { comparison, unjudged }: RunResult,
): Promise<void> {
  if (terminal.failures.length > 0 || unjudged.length > 0) {
    const which =
      unjudged.length > 0
        ? `${listedBriefly(unjudged, 3)} could not be judged`
        : "some files were not linted";
    return terminal.fail(`not written, because ${which}`, path);
  }
  const text = printBaseline(comparison!.renewed);
  if (path === "-") return terminal.print(text);
  await terminal.attempt(path, async () => {
    await writeAtomically(path, ByteSource.of(Buffer.from(text)));
    terminal.note(`${path}: stored ${counted(comparison!.renewed.length, "finding")}`);
  });
}

export function noteStale(
  terminal: Terminal,
  path: string,
  { comparison, unjudged }: RunResult,
): void {
  const stale = comparison!.stale.map(
    ({ rule, file, library = file, kernel }) =>
      `${rule} in ${kernel ? `${quote(kernel)} of ` : ""}${library}`,
  );
  if (stale.length === 0 || terminal.failures.length > 0 || unjudged.length > 0) return;
  const verb = stale.length === 1 ? "entry is" : "entries are";
  terminal.note(
    `${path}: ${stale.length} ${verb} stale, with no finding in this run: ${listedBriefly(stale, 3)}. Renew it with --write-baseline.`,
  );
}
