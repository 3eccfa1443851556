import type { Command } from "commander";
import { parseFile } from "../../queries/parse.js";
import { modulePtx } from "../../report/skeleton.js";
import { loadConfig } from "../config.js";
import { forEachFile } from "../inputs.js";
import { printJsonList } from "../json-list.js";
import { withInput } from "../open.js";
import {
  binariesOption,
  configOption,
  formatOption,
  INPUTS,
  subcommand,
  type With,
} from "../options.js";
import { Terminal } from "../terminal.js";

interface Flags extends With<"binaries" | "config"> {
  readonly spans?: true;
  readonly format: "json" | "ptx";
}

export function addParse(program: Command, terminal: Terminal): void {
  subcommand(
    program,
    "parse",
    "print the AST, or the canonical headers alone",
    "ptx-header parse kernels.ptx --format ptx > kernels.golden.ptx",
  )
    .argument(...INPUTS)
    .option("--spans", "add each node's offsets in its module to JSON")
    .addOption(binariesOption())
    .addOption(formatOption("json", "ptx"))
    .addOption(configOption())
    .action(printTrees.bind(null, terminal));
}

async function printTrees(
  terminal: Terminal,
  inputs: readonly string[],
  flags: Flags,
): Promise<void> {
  const options = { config: loadConfig(flags.config), binaries: flags.binaries ?? false };
  if (flags.format === "json") {
    return printJsonList(terminal, inputs, { ...options, key: "modules" }, (input, reading, add) =>
      parseFile(input, flags.spans ?? false, reading, (module) => add([module])),
    );
  }
  let gap = "";
  return forEachFile(terminal, inputs, options, async (file) => {
    // With spans, which tell the printer that each node is as it was written.
    const result = await withInput(terminal, file, (input) =>
      parseFile(input, true, terminal.reading(file), (module) => {
        const text = modulePtx(module);
        if (text) terminal.printPtx(gap + text);
        gap ||= text && "\n";
      }),
    );
    terminal.noteDiagnostics(result);
  });
}
