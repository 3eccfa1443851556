import { type Command, Option } from "commander";
import { subcommand } from "../options.js";

export function addLsp(program: Command): void {
  subcommand(program, "lsp", "be a language server for an editor", "ptx-header lsp --stdio")
    .requiredOption("--stdio", "speak the protocol on standard input and output")
    // Some editors add it, and the protocol's library reads it.
    .addOption(new Option("--clientProcessId <id>").hideHelp())
    .action(async () => (await import("../../lsp/server.js")).serve());
}
