import { dirname, resolve } from "node:path";
import { type Command, Option } from "commander";
import { registryWith } from "../../lint/custom-rules.js";
import type { Settings } from "../../lint/settings.js";
import type { FileResult } from "../../input/file-result.js";
import { LintRun } from "../../queries/lint-run.js";
import { Linter } from "../../queries/lint.js";
import type { QueryOptions } from "../../input/options.js";
import { fixFile } from "../../queries/rewrite.js";
import { listedBriefly, quote } from "../../text/phrase.js";
import { openBaseline, writeBaseline, noteStale } from "../baseline.js";
import { loadConfig, driverFor } from "../config.js";
import { DIAGNOSTIC_FORMATS, type DiagnosticFlags, DiagnosticPrinter } from "../diagnostics.js";
import { forEachFile } from "../inputs.js";
import { withInput, withSource } from "../open.js";
import {
  binariesOption,
  configOption,
  driverOption,
  formatOption,
  INPUTS,
  maxWarningsOption,
  repeated,
  ruleOption,
  subcommand,
  stdinFilenameOption,
  type With,
} from "../options.js";
import { slashPath } from "../paths.js";
import { loadPlugins, pluginOption } from "../plugins.js";
import { Terminal } from "../terminal.js";
import { refuseStdin, rewriteFile } from "../write.js";

interface Flags extends DiagnosticFlags, With<"gpu" | "driver" | "rule" | "binaries" | "config"> {
  readonly arch?: string[];
  readonly cuda?: string;
  readonly plugin?: string[];
  readonly baseline?: string;
  readonly writeBaseline?: string;
  readonly fix?: true;
  readonly stdinFilename?: string;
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
    .addOption(driverOption())
    .addOption(ruleOption())
    .addOption(pluginOption())
    .option("--baseline <file>", "report only findings that are new or worse")
    .addOption(
      new Option("--write-baseline <file>", "store today's findings").conflicts("baseline"),
    )
    .option("--source-root <folder>", "in SARIF and annotations, point at the sources in this")
    .addOption(maxWarningsOption())
    .option("--fix", "apply the fixes that keep the meaning")
    .addOption(binariesOption().conflicts("fix"))
    .addOption(formatOption(...DIAGNOSTIC_FORMATS))
    .addOption(stdinFilenameOption())
    .addOption(configOption())
    .action(lintFiles.bind(null, terminal));
}

async function lintFiles(
  terminal: Terminal,
  inputs: readonly string[],
  flags: Flags,
): Promise<void> {
  const customRules = await loadPlugins(terminal, flags.plugin);
  const { stdinFilename } = flags;
  const config = loadConfig(flags.config, customRules, dirname(stdinFilename ?? "."));
  const { arch, gpu } = flags.arch || flags.gpu ? flags : config;
  const linter = await Linter.create({
    customRules,
    overrides: config.overrides,
    driver: driverFor(flags, config),
    arch,
    gpu,
    cuda: flags.cuda ?? config.cuda,
    rules: config.rules,
    rule: flags.rule,
  });
  if (flags.fix) refuseStdin(inputs, "--fix");

  const stored =
    flags.writeBaseline ??
    flags.baseline ??
    (config.baseline && resolve(config.folder, config.baseline));
  const isRenewed = flags.writeBaseline !== undefined;
  const run = new LintRun(linter, stored ? openBaseline(stored, isRenewed, inputs) : undefined);
  const printer = new DiagnosticPrinter(terminal, flags, registryWith(customRules), stored === "-");
  await forEachFile(
    terminal,
    inputs,
    { config, binaries: flags.binaries ?? false, stdinFilename },
    async (file) => {
      const name = file === "-" ? (stdinFilename ?? file) : file;
      const options = {
        ...terminal.reading(name, flags.format !== "json"),
        path: slashPath(config.folder, name),
      };
      const refused = flags.fix && (await fix(terminal, file, linter.settingsOf(options), options));
      const open = linter.needsSize(options) ? withSource : withInput;
      const result = refused || (await open(terminal, file, (input) => run.add(input, options)));
      if (result) printer.add(result);
    },
  );
  const result = await run.finish();
  for (const file of result.files) printer.add(file);
  for (const id of result.idleRules) {
    terminal.fail(`${id} is set to error, and could judge nothing in this run`);
  }
  printer.finish();
  // A run over some PTX files, as before a commit, is not meant to have every kernel.
  const isWhole = inputs.some((input) => !/(?:^-|\.ptx)$/.test(input));
  if (isWhole && result.unmatched.length > 0 && terminal.failures.length === 0) {
    terminal.note(
      `ptx-header: warning: in the config's overrides, nothing in this run matches ${listedBriefly(
        result.unmatched.map((text) => quote(text)),
        5,
      )}.`,
    );
  }
  if (stored && isRenewed) await writeBaseline(terminal, stored, result);
  else if (stored) noteStale(terminal, stored, result);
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
