import type { Command } from "commander";
import { parseFile } from "../../queries/parse.js";
import { itemJson, JsonStream } from "../../report/json.js";
import { modulePtx } from "../../report/skeleton.js";
import { loadConfig } from "../config.js";
import { forEachFile } from "../inputs.js";
import { withInput } from "../open.js";
import { binariesOption, configOption, formatOption, INPUTS, subcommand } from "../options.js";
import { Terminal } from "../terminal.js";

interface Flags {
  readonly spans?: true;
  readonly binaries?: true;
  readonly format: "json" | "ptx";
  readonly config?: string;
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
    const json = new JsonStream("modules", terminal.print);
    await forEachFile(terminal, inputs, options, async (file) => {
      const result = await json.entry(file, (add) =>
        withInput(terminal, file, (input) =>
          parseFile(input, flags.spans ?? false, terminal.reading(file, false), (module) =>
            add([itemJson(module)]),
          ),
        ),
      );
      terminal.raiseForErrors(result);
    });
    return json.end();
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
