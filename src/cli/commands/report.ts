import { closeSync, fstatSync, openSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { ByteSource } from "../../binary/byte-source.js";
import { isPage, pageWith } from "../../report/page.js";
import { packSurvey } from "../../survey/packed.js";
import { surveyFile } from "../../survey/survey.js";
import { UsageError } from "../../text/usage-error.js";
import { readFully } from "../descriptor.js";
import { withInput } from "../open.js";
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
    .argument("[file]", "a file, or - for standard input; without it, the page asks for one")
    .requiredOption("--output <file>", "the HTML file to write, or - for standard output")
    .action(writeReport.bind(null, terminal));
}

async function writeReport(
  terminal: Terminal,
  file: string | undefined,
  { output }: Flags,
): Promise<void> {
  if (output !== "-") {
    if (file !== undefined)
      await terminal.attempt(file, async () => refuseOverwrite(terminal, file, output));
    if (terminal.failures.length > 0) return;
    requireReplaceable(output);
  }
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
  const survey = await withInput(terminal, file, (input) =>
    surveyFile(input, terminal.reading(file)),
  );
  const errors = survey.result.diagnostics.filter(({ severity }) => severity === "error");
  terminal.noteDiagnostics({ file, diagnostics: errors });
  return packSurvey(survey);
}

/** By inode, since a link or another spelling can name the same file. */
function refuseOverwrite(terminal: Terminal, file: string, output: string): void {
  const read =
    file === "-" ? fstatSync(terminal.stdin, { bigint: true }) : statSync(file, { bigint: true });
  const written = statSync(output, { bigint: true, throwIfNoEntry: false });
  if (written?.dev === read.dev && written.ino === read.ino) {
    throw new UsageError("the page would replace this input. Give --output another file.");
  }
}

/** A slip of the hand must not cost the user a library. */
function requireReplaceable(output: string): void {
  const stats = statSync(output, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size === 0) return;
  const [start, descriptor] = [Buffer.alloc(Math.min(stats.size, 2 ** 10)), openSync(output, "r")];
  readFully(descriptor, start, 0);
  closeSync(descriptor);
  if (isPage(start.toString("latin1"))) return;
  throw new UsageError(
    `${output}: this file is not a page of ptx-header, so it is not replaced. Give --output another file, or remove this one.`,
  );
}
