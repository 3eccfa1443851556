import { Command, CommanderError } from "commander";
import { printableLines } from "../report/theme.js";
import { addBindings } from "./commands/bindings.js";
import { addBounds } from "./commands/bounds.js";
import { addCompat } from "./commands/compat.js";
import { addDiff } from "./commands/diff.js";
import { addDoctor } from "./commands/doctor.js";
import { addEdit } from "./commands/edit.js";
import { addExplain } from "./commands/explain.js";
import { addFormat } from "./commands/format.js";
import { addLaunch } from "./commands/launch.js";
import { addLink } from "./commands/link.js";
import { addLint } from "./commands/lint.js";
import { addLsp } from "./commands/lsp.js";
import { addParse } from "./commands/parse.js";
import { addReport } from "./commands/report.js";
import { addSize } from "./commands/size.js";
import { expandAuto } from "./nvidia-smi.js";
import { FAILED } from "./status.js";
import { Terminal } from "./terminal.js";
import manifest from "../../package.json" with { type: "json" };

const COMMANDS = [
  addLint,
  addBounds,
  addParse,
  addCompat,
  addDoctor,
  addSize,
  addLaunch,
  addLink,
  addBindings,
  addReport,
  addFormat,
  addEdit,
  addDiff,
  addExplain,
  addLsp,
];

/** Runs the command, and gives its exit status. */
export async function run(args: readonly string[], terminal: Terminal): Promise<number> {
  const program = new Command("ptx-header")
    .description(
      "Read, lint and edit the function headers of NVIDIA PTX, as text or inside cubins, libraries and wheels. Of instructions, only `call` is checked.",
    )
    .version(manifest.version)
    .configureOutput({
      writeOut: terminal.print,
      writeErr: terminal.printError,
      getOutHelpWidth: () => terminal.theme.width,
      getErrHelpWidth: () => terminal.errorTheme.width,
      getOutHasColors: () => false,
      getErrHasColors: () => false,
      outputError: (text, write) => write(printableLines(text)),
    })
    .showHelpAfterError("Run with --help for the options and an example.")
    .addHelpText(
      "after",
      "\nExit status: 0 when all is well, 1 for findings, 2 when the work was not done.\n\nExample:\n  ptx-header lint kernels/ --gpu A100 --gpu H100",
    )
    .hook("preAction", (_, command) => expandAuto(command, terminal))
    .exitOverride();
  for (const add of COMMANDS) add(program, terminal);
  try {
    await program.parseAsync(args, { from: "user" });
  } catch (failure) {
    // Commander has printed its own.
    if (!(failure instanceof CommanderError)) terminal.fail(failure);
    else if (failure.exitCode !== 0) terminal.raiseStatus(FAILED);
  }
  terminal.clearProgress();
  await terminal.pool.close();
  return terminal.status;
}
