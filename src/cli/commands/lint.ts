import type { Command } from "commander";
import type { Settings } from "../../lint/settings.js";
import type { FileResult } from "../../queries/file-result.js";
import { lintFile, lintSettings } from "../../queries/lint.js";
import type { QueryOptions } from "../../queries/options.js";
import { fixFile } from "../../queries/rewrite.js";
import { loadConfig } from "../config.js";
import { DIAGNOSTIC_FORMATS, DiagnosticPrinter, type DiagnosticFlags } from "../diagnostics.js";
import { forEachFile } from "../inputs.js";
import { withInput } from "../open.js";
import {
  binariesOption,
  configOption,
  formatOption,
  INPUTS,
  maxWarningsOption,
  repeated,
  ruleOption,
  subcommand,
} from "../options.js";
import { Terminal } from "../terminal.js";
import { refuseStdin, rewriteFile } from "../write.js";

interface Flags extends DiagnosticFlags {
  readonly arch?: string[];
  readonly gpu?: string[];
  readonly cuda?: string;
  readonly rule?: string[];
  readonly fix?: true;
  readonly binaries?: true;
  readonly config?: string;
}

export function addLint(program: Command, terminal: Terminal): void {
  subcommand(
    program,
    "lint",
    "report what ptxas would refuse, and what cannot launch",
    "ptx-header lint kernels/ --gpu A100 --gpu H100 --cuda 12.9",
  )
    .argument(...INPUTS)
    .option("--arch <arch>", "assemble for this, such as sm_90a (repeatable)", repeated)
    .option("--gpu <gpu>", "load on this, such as H100 or 9.0 (repeatable)", repeated)
    .option("--cuda <version>", "check as this toolkit's ptxas does, such as 12.9")
    .addOption(ruleOption())
    .addOption(maxWarningsOption())
    .option("--fix", "fix the problems whose meaning is certain")
    .addOption(binariesOption().conflicts("fix"))
    .addOption(formatOption(...DIAGNOSTIC_FORMATS))
    .addOption(configOption())
    .action(lintFiles.bind(null, terminal));
}

async function lintFiles(
  terminal: Terminal,
  inputs: readonly string[],
  flags: Flags,
): Promise<void> {
  const config = loadConfig(flags.config);
  const { arch, gpu } = flags.arch || flags.gpu ? flags : config;
  const settings = lintSettings({
    arch,
    gpu,
    cuda: flags.cuda ?? config.cuda,
    rules: config.rules,
    rule: flags.rule,
  });
  if (flags.fix) refuseStdin(inputs, "--fix");

  const printer = new DiagnosticPrinter(terminal, flags);
  await forEachFile(
    terminal,
    inputs,
    { config, binaries: flags.binaries ?? false },
    async (file) => {
      const options = terminal.reading(file, flags.format !== "json");
      const refused = flags.fix && (await fix(terminal, file, settings, options));
      printer.add(
        refused || (await withInput(terminal, file, (input) => lintFile(input, settings, options))),
      );
    },
  );
  printer.finish();
}

/** Gives the reason, if the file cannot be fixed. */
async function fix(
  terminal: Terminal,
  file: string,
  settings: Settings,
  options: QueryOptions,
): Promise<FileResult | undefined> {
  const { complete, fixed, fixCount, ...result } = await rewriteFile(file, (sink) =>
    withInput(terminal, file, (input) => fixFile(input, settings, options, sink)),
  );
  if (!complete) return result;
  for (const { line, column, rule } of fixed) {
    terminal.note(`${file}:${line}:${column}: fixed ${rule}`);
  }
  if (fixCount > fixed.length) terminal.note(`${file}: fixed ${fixCount - fixed.length} more`);
  return undefined;
}
