import { type BigIntStats, fstatSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { ByteSource } from "../../binary/byte-source.js";
import { pageWith } from "../../report/page.js";
import { packSurveys, storedPackage } from "../../report/page-data.js";
import { surveyInput, isPage } from "../../queries/report.js";
import { UsageError } from "../../text/usage-error.js";
import { withFileOrFolder } from "../folder.js";
import { withSource } from "../open.js";
import { subcommand } from "../options.js";
import { Terminal } from "../terminal.js";
import { writeAtomically } from "../write.js";

interface Flags {
  readonly output: string;
}

export function addReport(program: Command, terminal: Terminal): void {
  subcommand(
    program,
    "report",
    "write an HTML page that shows what runs where",
    "ptx-header report torch.whl --output report.html",
  )
    .argument(
      "[file]",
      "a file, a folder, or - for standard input; without it, the page asks for one",
    )
    .requiredOption("--output <file>", "the HTML file to write, or - for standard output")
    .action(writeReport.bind(null, terminal));
}

async function writeReport(
  terminal: Terminal,
  file: string | undefined,
  { output }: Flags,
): Promise<void> {
  const read =
    file === undefined
      ? undefined
      : await terminal.attempt(file, async () => statsOf(terminal, file));
  if (output !== "-") {
    await terminal.attempt(output, () => requireReplaceable(terminal, output, read));
  }
  if (terminal.failures.length > 0) return;
  // The build puts the page beside the command's bundle.
  const emptyPage = readFileSync(join(__dirname, "page.html"), "utf8");
  const page =
    file === undefined
      ? emptyPage
      : await terminal.attempt(file, async () =>
          pageWith(emptyPage, await packedSurveyOf(terminal, file)),
        );
  if (page === undefined) return;
  if (output === "-") return terminal.print(page);
  await terminal.attempt(output, () => writeAtomically(output, ByteSource.of(Buffer.from(page))));
}

async function packedSurveyOf(terminal: Terminal, file: string): Promise<string> {
  const survey = await withFileOrFolder(terminal, file, (input, system) =>
    surveyInput(input, { ...terminal.reading(file), system: system() }, storedPackage),
  );
  const errors = survey.packages
    .flatMap(({ overview }) => overview.diagnostics)
    .filter(({ severity }) => severity === "error");
  terminal.noteDiagnostics({ file, diagnostics: errors });
  return packSurveys(survey);
}

function statsOf(terminal: Terminal, file: string): BigIntStats {
  return file === "-"
    ? fstatSync(terminal.stdin, { bigint: true })
    : statSync(file, { bigint: true });
}

/** A slip of the hand must not cost the user a library. */
async function requireReplaceable(
  terminal: Terminal,
  output: string,
  read: BigIntStats | undefined,
): Promise<void> {
  const stats = statSync(output, { bigint: true, throwIfNoEntry: false });
  // By inode, since a link or another spelling can name the same file.
  if (stats && stats.dev === read?.dev && stats.ino === read.ino) {
    throw new UsageError("the page would replace this input. Give --output another file.");
  }
  if (!stats?.isFile() || stats.size === 0n) return;
  if (await withSource(terminal, output, isPage)) return;
  throw new UsageError(
    "this file is not a page of ptx-header, so it is not replaced. Give --output another file.",
  );
}
