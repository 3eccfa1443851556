import { Command } from "commander";
import { FileReach } from "../../analysis/reach.js";
import { refusalsOf } from "../../lint/engine.js";
import { compatSummary, prettyCompat } from "../../report/compat.js";
import { FileReport } from "../../report/file-report.js";
import { toJson } from "../../report/json.js";
import { GPUS } from "../../targets/gpus.js";
import { gpuOf, toTarget } from "../../targets/target.js";
import { locate } from "../../text/diagnostic.js";
import { loadConfig } from "../config.js";
import { forEachFile } from "../inputs.js";
import { configOption, formatOption, INPUTS, repeated, subcommand } from "../options.js";
import { forEachModule } from "../read.js";
import { FINDINGS, raiseStatus } from "../status.js";
import { noteDiagnostics, print, theme } from "../terminal.js";

interface Flags {
  readonly gpu?: string[];
  readonly format: "pretty" | "json";
  readonly config?: string;
}

export function addCompat(program: Command): void {
  subcommand(
    program,
    "compat",
    "say which GPUs, toolkits and drivers load a file",
    "ptx-header compat kernels.ptx --gpu T4 --gpu 'RTX 4090'",
  )
    .argument(...INPUTS)
    .option("--gpu <gpu>", "exit 1 unless this GPU loads each file (repeatable)", repeated)
    .addOption(formatOption("pretty", "json"))
    .addOption(configOption())
    .action(reportCompatibility);
}

async function reportCompatibility(inputs: readonly string[], flags: Flags): Promise<void> {
  const config = loadConfig(flags.config);
  const named = [...new Set((flags.gpu ?? config.gpu).map((name) => gpuOf(toTarget(name))))];
  const entries: unknown[] = [];
  await forEachFile(inputs, config, async (file) => {
    const report = new FileReport(file);
    const reach = new FileReach();
    await forEachModule(file, (module) => {
      const refusals = refusalsOf(module);
      report.add(locate(module, refusals), module);
      reach.add(module, refusals.length > 0);
    });
    const summary = compatSummary(reach, named.length > 0 ? named : GPUS);
    if (report.counts.error > 0 || (named.length > 0 && summary.gpus.some(({ loads }) => !loads))) {
      raiseStatus(FINDINGS);
    }
    entries.push({ ...report.toJSON(), ...summary });
    if (flags.format === "json") return;

    // GPUs from before 2014 get a line only where there is something to say of them.
    const gpus = summary.gpus.filter(
      ({ capability, loads }) => loads || named.length > 0 || Number(capability) >= 5,
    );
    if (reach.newestIsa || reach.isDump) {
      await print(
        (entries.length > 1 ? "\n" : "") + prettyCompat(file, { ...summary, gpus }, theme),
      );
    }
    noteDiagnostics(report);
  });
  if (flags.format === "json") await print(`${toJson(entries)}\n`);
}
