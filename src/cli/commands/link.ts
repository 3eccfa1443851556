import type { Command } from "commander";
import { Linker } from "../../queries/link.js";
import { INSTRUCTIONS_UNCHECKED } from "../../text/caveat.js";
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
  ruleOption,
  subcommand,
  type With,
} from "../options.js";
import { Terminal } from "../terminal.js";

type Flags = DiagnosticFlags & With<"arch" | "rule" | "binaries" | "config">;

export function addLink(program: Command, terminal: Terminal): void {
  subcommand(
    program,
    "link",
    "say whether PTX modules link, as nvlink would",
    "ptx-header link main.ptx helpers.ptx --arch sm_90",
  )
    .argument(...INPUTS)
    .option("--arch <arch>", "link for this, not for the newest .target")
    .addOption(ruleOption())
    .addOption(maxWarningsOption())
    .addOption(binariesOption())
    .addOption(formatOption(...DIAGNOSTIC_FORMATS))
    .addOption(configOption())
    .action(linkFiles.bind(null, terminal));
}

async function linkFiles(
  terminal: Terminal,
  inputs: readonly string[],
  flags: Flags,
): Promise<void> {
  const config = loadConfig(flags.config);
  const linker = new Linker({ arch: flags.arch, rules: config.rules, rule: flags.rule });
  const options = { config, binaries: flags.binaries ?? false };
  await forEachFile(terminal, inputs, options, (file) =>
    withInput(terminal, file, (input) =>
      linker.add(input, terminal.reading(file, flags.format !== "json")),
    ),
  );
  const printer = new DiagnosticPrinter(terminal, flags);
  // Every name that a missing file defines would be reported as undefined.
  if (terminal.failures.length > 0) {
    terminal.fail("the link is not checked, because an input could not be read");
  } else for (const result of await linker.link()) printer.add(result);
  printer.finish();
  if (terminal.status === 0 && flags.format === "pretty") {
    terminal.print(`The modules link. ${INSTRUCTIONS_UNCHECKED}\n`);
  }
}
