import type { Command } from "commander";
import type { ByteSource } from "../../binary/byte-source.js";
import { editFile, editOf, type EditResult } from "../../queries/edit.js";
import { countOf } from "../../input/file-result.js";
import type { TextSink } from "../../queries/rewrite.js";
import { decodeLatin1 } from "../../text/latin1.js";
import { counted } from "../../text/phrase.js";
import { loadConfig } from "../config.js";
import { withSource } from "../open.js";
import { configOption, kernelOption, repeated, subcommand, type With } from "../options.js";
import { Terminal } from "../terminal.js";
import { collected, refuseStdin, rewriteFile } from "../write.js";

interface Flags extends With<"kernel" | "write" | "config"> {
  readonly set?: string[];
  readonly unset?: string[];
}

export function addEdit(program: Command, terminal: Terminal): void {
  subcommand(
    program,
    "edit",
    "set or remove directives, and change no other byte",
    "ptx-header edit kernels.ptx --kernel 'gemm*' --set '.maxnreg 64' --write",
  )
    .argument("<file>", "a file, or - for standard input")
    .addOption(kernelOption())
    .option("--set <directive>", "add or replace, such as '.maxnreg 64' (repeatable)", repeated)
    .option("--unset <name>", "remove, such as maxntid (repeatable)", repeated)
    .option("--write", "change the file, and print nothing")
    .addOption(configOption())
    .action(applyEdit.bind(null, terminal));
}

async function applyEdit(terminal: Terminal, file: string, flags: Flags): Promise<void> {
  const edit = editOf({ ...loadConfig(flags.config), ...flags });
  if (flags.write) refuseStdin([file], "--write");
  const run = (sink: TextSink): Promise<EditResult> =>
    withSource(terminal, file, (source) => editFile(source, edit, terminal.reading(file), sink));
  const result = await terminal.attempt(file, async () =>
    flags.write ? rewriteFile(file, run) : collected(run, (output) => printAll(terminal, output)),
  );
  if (!result) return;
  terminal.noteDiagnostics(result);
  if (!result.refused) return;
  const reason =
    result.refused === "adds errors"
      ? `it would add ${counted(countOf(result, "error"), "error")}`
      : "not all of the file could be read";
  terminal.note(`ptx-header: the edit is refused, because ${reason}; nothing was changed`);
}

async function printAll(terminal: Terminal, output: ByteSource): Promise<void> {
  for await (const chunk of output.chunks()) terminal.printPtx(decodeLatin1(chunk));
}
