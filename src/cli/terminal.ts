import { styleText } from "node:util";
import type { ReadOptions } from "../input/options.js";
import { Names } from "../names/names.js";
import { countOf, type FileResult, InputError } from "../input/file-result.js";
import { displayName, prettyDiagnostics } from "../report/pretty.js";
import { paragraph, printableLines, type Theme } from "../report/theme.js";
import { asUtf8 } from "../text/latin1.js";
import { clip, printable } from "../text/phrase.js";
import { Output } from "./output.js";
import { recordBeside } from "./paths.js";
import { WorkerPool } from "./pool.js";
import { causeOf, FAILED, FINDINGS, type Status } from "./status.js";

/** The descriptors of standard input, output and error. */
export type Streams = readonly [input: number, output: number, error: number];

/** One run of the command: where it reads and prints, and its exit status so far. */
export class Terminal {
  readonly stdin: number;
  readonly theme: Theme;
  readonly errorTheme: Theme;
  /** Why work was not done in this run, for the formats that record it. */
  readonly failures: string[] = [];
  /** The files of the user's own code that this run has loaded. */
  readonly plugins: string[] = [];
  /** The worst that anything has asked for. */
  status = 0;
  readonly pool = new WorkerPool();
  private readonly stdout: Output;
  private readonly stderr: Output;
  private nextProgressAt = performance.now() + 500;
  private showsProgress = false;

  constructor([input, output, error]: Streams) {
    this.stdin = input;
    this.stdout = new Output(output, (failure) =>
      this.fail(failure, "cannot write to standard output"),
    );
    this.stderr = new Output(error, () => this.raiseStatus(FAILED));
    this.theme = themeOf(this.stdout);
    this.errorTheme = themeOf(this.stderr);
  }

  raiseStatus(status: Status): void {
    this.status = Math.max(this.status, status);
  }

  readonly print = (text: string | Uint8Array): void => {
    this.clearProgress();
    this.stdout.write(text);
  };

  readonly printError = (text: string): void => {
    this.clearProgress();
    this.stderr.write(text);
  };

  /** Prints PTX byte for byte, unless a terminal would obey what is in it. */
  printPtx(bytes: string): void {
    this.print(
      this.stdout.isTerminal ? printableLines(asUtf8(bytes)) : Buffer.from(bytes, "latin1"),
    );
  }

  /** A line on standard error, beside the result. */
  note(message: string): void {
    this.printError(`${paragraph(printable(message), this.errorTheme)}\n`);
  }

  /** Reports why some work was not done: an error, or only its words. */
  fail(failure: unknown, subject?: string): void {
    this.raiseStatus(FAILED);
    if (failure instanceof InputError) this.noteDiagnostics(failure.result);
    const about = failure instanceof InputError ? displayName(failure.result.file) : subject;
    this.failures.push(`${about ? `${about}: ` : ""}${causeOf(failure)}`);
    this.note(`ptx-header: ${this.failures.at(-1)}`);
  }

  /** Does some work on a file. If that fails, it says why and gives nothing. */
  async attempt<T>(file: string, work: () => Promise<T>): Promise<T | undefined> {
    try {
      return await work();
    } catch (failure) {
      this.fail(failure, displayName(file));
      return undefined;
    }
  }

  /** An error in a file is a finding. */
  raiseForErrors(result: FileResult): void {
    if (countOf(result, "error") > 0) this.raiseStatus(FINDINGS);
  }

  /** Shows a file's diagnostics on standard error, beside the result. */
  readonly noteDiagnostics = (result: FileResult): void => {
    this.printError(prettyDiagnostics(result, this.errorTheme));
    this.raiseForErrors(result);
  };

  noteIfMangled({ failure }: Names): void {
    if (failure) this.note(`ptx-header: names stay mangled: ${failure.message}`);
  }

  /** The options for reading a file. Formats that show source lines need `excerpts`. */
  reading(file: string, excerpts = true): ReadOptions {
    return {
      file,
      excerpts,
      record: recordBeside(file),
      pool: this.pool.size > 1 ? this.pool : undefined,
      onProgress: (done, total) => this.showProgress(file, done, total),
    };
  }

  clearProgress(): void {
    if (this.showsProgress) this.stderr.write("\r\x1b[K");
    this.showsProgress = false;
  }

  /** Says how far the reading is, once the run is long enough to wonder and only on a terminal. */
  private showProgress(file: string, done: number, total: number | undefined): void {
    if (!this.stderr.isTerminal || performance.now() < this.nextProgressAt) return;
    this.nextProgressAt = performance.now() + 100;
    this.showsProgress = true;
    const [read, size] = [done, total ?? 0].map((bytes) => Math.round(bytes / 2 ** 20));
    const line = `${read}${size ? ` of ${size}` : ""} MB read: ${displayName(file)}`;
    this.stderr.write(`\r${clip(line, this.stderr.width - 1)}\x1b[K`);
  }
}

function themeOf({ isTerminal, width }: Output): Theme {
  const coloured = isTerminal && !process.env["NO_COLOR"] && process.env["TERM"] !== "dumb";
  return {
    width,
    wraps: isTerminal,
    paint: (style, text) => (coloured ? styleText(style, text, { validateStream: false }) : text),
  };
}
