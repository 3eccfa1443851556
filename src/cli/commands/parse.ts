import { Command } from "commander";
import { moduleJson, modulePtx } from "../../report/ast.js";
import { FileReport } from "../../report/file-report.js";
import { loadConfig } from "../config.js";
import { forEachFile } from "../inputs.js";
import { printJsonByModule } from "../list-modules.js";
import { configOption, formatOption, INPUTS, subcommand } from "../options.js";
import { forEachModule } from "../read.js";
import { noteDiagnostics, printPtx } from "../terminal.js";

interface Flags {
  readonly spans?: true;
  readonly format: "json" | "ptx";
  readonly config?: string;
}

export function addParse(program: Command): void {
  subcommand(
    program,
    "parse",
    "print the AST, or the canonical headers alone",
    "ptx-header parse kernels.ptx --format ptx > kernels.golden.ptx",
  )
    .argument(...INPUTS)
    .option("--spans", "add each node's offsets in its module to JSON")
    .addOption(formatOption("json", "ptx"))
    .addOption(configOption())
    .action(printTrees);
}

async function printTrees(inputs: readonly string[], flags: Flags): Promise<void> {
  const config = loadConfig(flags.config);
  if (flags.format === "json") {
    return printJsonByModule(inputs, config, "modules", (module) => [
      moduleJson(module, flags.spans ?? false),
    ]);
  }
  let gap = "";
  return forEachFile(inputs, config, async (file) => {
    const report = new FileReport(file);
    await forEachModule(file, async (module) => {
      report.addReadingFaults(module);
      const text = modulePtx(module);
      if (text) await printPtx(gap + text);
      gap ||= text && "\n";
    });
    noteDiagnostics(report);
  });
}
