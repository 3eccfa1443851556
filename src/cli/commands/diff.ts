import type { Command } from "commander";
import { Names } from "../../names/names.js";
import { compareSides, kindsOf, readSide } from "../../queries/diff.js";
import { optionalArch } from "../../input/options.js";
import type { ReadFile } from "../../input/reader.js";
import { diffMarkdown, prettyChanges } from "../../report/diff.js";
import { toJson } from "../../report/json.js";
import { markdown } from "../../report/markdown.js";
import { UsageError } from "../../text/usage-error.js";
import { loadConfig, ignoredBelow } from "../config.js";
import { withFileOrFolder } from "../folder.js";
import { formatOption, repeated, subcommand, configOption, type With } from "../options.js";
import { FINDINGS } from "../status.js";
import { Terminal } from "../terminal.js";

interface Flags extends With<"arch" | "config" | "format"> {
  readonly failOn?: string[];
}

export function addDiff(program: Command, terminal: Terminal): void {
  subcommand(
    program,
    "diff",
    "compare the kernel interfaces of two files",
    "git show main:kernels.ptx | ptx-header diff - kernels.ptx",
  )
    .argument("<old>", "a file, a folder, or - for standard input")
    .argument("<new>", "the same")
    .option("--arch <arch>", "compare offsets and budgets for this, not for .target")
    .option(
      "--fail-on <kinds>",
      "also exit 1 if one of these gets worse, such as spills,jit; with only:spills,jit nothing else fails",
      repeated,
    )
    .addOption(formatOption("pretty", "json", "markdown"))
    .addOption(configOption())
    .action(compareFiles.bind(null, terminal));
}

async function compareFiles(
  terminal: Terminal,
  oldFile: string,
  newFile: string,
  flags: Flags,
): Promise<void> {
  if (oldFile === "-" && newFile === "-") {
    throw new UsageError("only one of the two files can be standard input");
  }
  const [arch, failOn] = [optionalArch(flags.arch), kindsOf(flags.failOn)];
  const isIgnored = await ignoredBelow(loadConfig(flags.config), [oldFile, newFile]);
  const read = (file: string): Promise<ReadFile | undefined> =>
    terminal.attempt(file, () =>
      withFileOrFolder(
        terminal,
        file,
        (input) => readSide(input, terminal.reading(file, flags.format !== "json")),
        { isIgnored },
      ),
    );
  const [before, after] = [await read(oldFile), await read(newFile)];
  if (!before || !after) return;
  const result = compareSides(before, after, arch, failOn);
  if (!result.passes) terminal.raiseStatus(FINDINGS);
  if (!result.isComplete) {
    terminal.fail("a part of the code could not be read, so there may be more changes");
  }
  for (const note of result.notes) terminal.note(`ptx-header: warning: ${note}`);
  result.skipped?.forEach(terminal.noteDiagnostics);
  if (flags.format === "json") return terminal.print(`${toJson([result])}\n`);
  const names = new Names();
  await names.prepare(result.changes.map(({ kernel }) => kernel));
  terminal.print(
    flags.format === "markdown"
      ? markdown(diffMarkdown(result, names.demangle))
      : prettyChanges(result.changes, names.demangle, terminal.theme),
  );
  terminal.noteIfMangled(names);
}
