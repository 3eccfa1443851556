import { Option, type Command } from "commander";
import { formatFile, type RewriteResult, type TextSink } from "../../queries/rewrite.js";
import { displayName } from "../../report/pretty.js";
import { applySplices } from "../../text/splice.js";
import { loadConfig } from "../config.js";
import { forEachFile } from "../inputs.js";
import { withInput } from "../open.js";
import { configOption, INPUTS, subcommand, type With } from "../options.js";
import { FINDINGS } from "../status.js";
import { Terminal } from "../terminal.js";
import { refuseStdin, rewriteFile } from "../write.js";

interface Flags extends With<"write" | "config"> {
  readonly check?: true;
}

type Run = (sink: TextSink) => Promise<RewriteResult>;

export function addFormat(program: Command, terminal: Terminal): void {
  subcommand(
    program,
    "format",
    "put every header in the canonical layout",
    "ptx-header format kernels/ --check",
  )
    .argument(...INPUTS)
    .addOption(
      new Option("--check", "show what would change, and exit 1 if anything would").conflicts(
        "write",
      ),
    )
    .option("--write", "change the files, and print nothing")
    .addOption(configOption())
    .action(formatFiles.bind(null, terminal));
}

async function formatFiles(
  terminal: Terminal,
  inputs: readonly string[],
  flags: Flags,
): Promise<void> {
  if (flags.write) refuseStdin(inputs, "--write");
  await forEachFile(terminal, inputs, { config: loadConfig(flags.config) }, async (file) => {
    const run: Run = (sink) =>
      withInput(terminal, file, (input) => formatFile(input, terminal.reading(file), sink));
    const printed: TextSink = (source, splices) => terminal.printPtx(applySplices(source, splices));
    terminal.noteDiagnostics(
      await (flags.write
        ? rewriteFile(file, run)
        : flags.check
          ? showDiff(terminal, file, run)
          : run(printed)),
    );
  });
}

async function showDiff(terminal: Terminal, file: string, run: Run): Promise<RewriteResult> {
  const { MAX_DIFF_LINES, Patch } = await import("../../report/patch.js");
  const patch = new Patch();
  const result = await run((source, splices) => patch.add(source, splices));
  if (!patch.changed) return result;
  terminal.raiseStatus(FINDINGS);
  // The name goes in as bytes, as the lines do.
  const text = patch.finish(Buffer.from(displayName(file)).toString("latin1"));
  if (text) terminal.printPtx(text);
  else {
    terminal.note(
      `${file}: over ${MAX_DIFF_LINES} lines would change, too many to show. Run format --write.`,
    );
  }
  return result;
}
