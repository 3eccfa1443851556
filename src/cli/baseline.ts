import { readFileSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { ByteSource } from "../binary/byte-source.js";
import { Baseline } from "../lint/baseline.js";
import type { LintFileOptions } from "../queries/lint.js";
import { counted, listedBriefly, quote } from "../text/phrase.js";
import { UsageError } from "../text/usage-error.js";
import { slashPath } from "./paths.js";
import { causeOf } from "./status.js";
import { Terminal } from "./terminal.js";
import { writeAtomically } from "./write.js";

/** A baseline on disk, which one run either reads or writes. Its paths start at its folder. */
export class BaselineFile {
  private readonly path: string;
  private readonly isWritten: boolean;
  private readonly baseline: Baseline;

  constructor(path: string, isWritten: boolean) {
    this.path = path;
    this.isWritten = isWritten;
    // A slip of the hand must not cost the user another file.
    const old = (!isWritten || !!statSync(path, { throwIfNoEntry: false })?.size) && read(path);
    this.baseline = isWritten || !old ? new Baseline() : old;
  }

  acceptsIn(file: string): LintFileOptions["accepts"] {
    const path = slashPath(dirname(this.path), file);
    return (found) =>
      this.isWritten ? this.baseline.add(found, path) : this.baseline.accepts(found, path);
  }

  async finish(terminal: Terminal): Promise<void> {
    const { path, baseline } = this;
    if (terminal.failures.length > 0) {
      if (this.isWritten) terminal.note(`${path}: not written, because some files were not linted`);
    } else if (this.isWritten) {
      await terminal.attempt(path, async () => {
        await writeAtomically(path, ByteSource.of(Buffer.from(baseline.toString())));
        terminal.note(`${path}: stored ${counted(baseline.size, "finding")}`);
      });
    } else if (baseline.stale().length > 0) {
      const stale = baseline
        .stale()
        .map(
          ({ rule, library, kernel }) =>
            `${rule} in ${kernel ? `${quote(kernel)} of ` : ""}${library}`,
        );
      const verb = stale.length === 1 ? "entry is" : "entries are";
      terminal.note(
        `${path}: ${stale.length} ${verb} stale, with no finding in this run: ${listedBriefly(stale, 3)}. Renew it with --write-baseline.`,
      );
    }
  }
}

function read(path: string): Baseline {
  try {
    return Baseline.parse(new TextDecoder().decode(readFileSync(path)));
  } catch (failure) {
    throw new UsageError(`${path}: cannot read the baseline: ${causeOf(failure)}`);
  }
}
