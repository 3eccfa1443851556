import { Command } from "commander";
import manifest from "../../../package.json" with { type: "json" };
import { fixModule } from "../../lint/fix.js";
import { FileLinter } from "../../lint/lint.js";
import type { RuleSetting } from "../../lint/rule.js";
import { settingsOf, type Settings } from "../../lint/settings.js";
import { FileReport, MAX_SHOWN } from "../../report/file-report.js";
import { githubAnnotations } from "../../report/github.js";
import { toJson } from "../../report/json.js";
import { prettyDiagnostics } from "../../report/pretty.js";
import { sarifLog } from "../../report/sarif.js";
import type { Severity } from "../../text/diagnostic.js";
import { counted, quote } from "../../text/phrase.js";
import { loadConfig } from "../config.js";
import { forEachFile } from "../inputs.js";
import { configOption, count, formatOption, INPUTS, repeated, subcommand } from "../options.js";
import { findUpward, slashPath } from "../paths.js";
import { forEachModule, isPartial, readWhole } from "../read.js";
import { Failure, FINDINGS, raiseStatus } from "../status.js";
import { note, print, theme } from "../terminal.js";
import { refuseStdin, rewrite } from "../write.js";

interface Flags {
  readonly arch?: string[];
  readonly gpu?: string[];
  readonly cuda?: string;
  readonly rule?: string[];
  readonly maxWarnings?: number;
  readonly fix?: true;
  readonly format: "pretty" | "json" | "sarif" | "github";
  readonly config?: string;
}

export function addLint(program: Command): void {
  subcommand(
    program,
    "lint",
    "report what ptxas would refuse, and what cannot launch",
    "ptx-header lint kernels/ --gpu A100 --gpu H100 --cuda 12.9",
  )
    .argument(...INPUTS)
    .option("--arch <arch>", "assemble for this, such as sm_90a (repeatable)", repeated)
    .option("--gpu <gpu>", "load on this, such as H100 or 9.0 (repeatable)", repeated)
    .option("--cuda <version>", "judge as this toolkit's ptxas, such as 12.9")
    .option("--rule <id=setting>", "set a rule to off, warning or error (repeatable)", repeated)
    .option("--max-warnings <n>", "exit 1 on more warnings than this", count)
    .option("--fix", "mend the faults whose meaning is certain")
    .addOption(formatOption("pretty", "json", "sarif", "github"))
    .addOption(configOption())
    .action(lintFiles);
}

async function lintFiles(inputs: readonly string[], flags: Flags): Promise<void> {
  const config = loadConfig(flags.config);
  const { arch, gpu } = flags.arch || flags.gpu ? flags : config;
  const rules = { ...config.rules, ...Object.fromEntries(flags.rule?.map(ruleSetting) ?? []) };
  const settings = settingsOf({ arch, gpu, cuda: flags.cuda ?? config.cuda, rules });
  if (flags.fix) refuseStdin(inputs, "--fix");

  const root = findUpward(".git") ?? ".";
  const pathOf = (file: string): string => (file === "-" ? "stdin" : slashPath(root, file));
  const reports: FileReport[] = [];
  await forEachFile(inputs, config, async (file) => {
    if (flags.fix) await fixFile(file, settings);
    const report = await lintFile(file, settings);
    reports.push(report);
    if (report.counts.error > 0) raiseStatus(FINDINGS);
    if (flags.format === "pretty") await print(prettyDiagnostics(report, theme));
    if (flags.format === "github") await print(githubAnnotations(report, pathOf(file)));
  });
  if (flags.format === "json") await print(`${toJson(reports)}\n`);
  if (flags.format === "sarif") {
    await print(`${toJson(sarifLog(reports, pathOf, manifest.version))}\n`);
  }

  const total = (severity: Severity): number =>
    reports.reduce((sum, { counts }) => sum + counts[severity], 0);
  const [errors, warnings] = [total("error"), total("warning")];
  // One diagnostic is its own summary, and a script is best told that all is well by silence.
  if (
    flags.format === "pretty" &&
    (errors + warnings > 1 ||
      (errors + warnings === 0 && reports.length > 0 && process.stdout.isTTY))
  ) {
    await print(
      `${errors + warnings > 0 ? "\n" : ""}${counted(errors, "error")} and ${counted(warnings, "warning")} in ${counted(reports.length, "file")}\n`,
    );
  }
  if (warnings > (flags.maxWarnings ?? Infinity)) {
    note(
      `ptx-header: ${counted(warnings, "warning")}, and --max-warnings allows ${flags.maxWarnings}`,
    );
    raiseStatus(FINDINGS);
  }
}

function ruleSetting(text: string): [string, RuleSetting] {
  const [id = "", setting, ...extra] = text.split("=");
  if (!setting || extra.length > 0) {
    throw new Failure(
      `--rule takes an id and a setting, such as policy/whole-warps=error, not ${quote(text)}`,
    );
  }
  return [id, setting as RuleSetting];
}

async function lintFile(file: string, settings: Settings): Promise<FileReport> {
  const linter = new FileLinter(settings);
  const report = new FileReport(file);
  await forEachModule(file, (module) => report.add(linter.next(module), module));
  return report.add(linter.finish());
}

async function fixFile(file: string, settings: Settings): Promise<void> {
  const whole = await readWhole(file, () => false);
  if (isPartial(whole)) return;
  const fixed = whole.modules.map((module) => fixModule(module, settings));
  await rewrite(
    file,
    whole.modules,
    fixed.map(({ source }) => source),
  );
  const mended = fixed.flatMap((module) => module.mended);
  for (const { line, column, rule } of mended.slice(0, MAX_SHOWN)) {
    note(`${file}:${line}:${column}: fixed ${rule}`);
  }
  if (mended.length > MAX_SHOWN) note(`${file}: fixed ${mended.length - MAX_SHOWN} more`);
}
