import { isAbsolute, resolve } from "node:path";
import { RULES } from "../lint/rules.js";
import { allRules } from "../queries/explain.js";
import { type FileResult, totalOf } from "../input/file-result.js";
import { lintMarkdown } from "../report/diagnostics-markdown.js";
import { githubAnnotations } from "../report/github.js";
import { toJson } from "../report/json.js";
import { markdown } from "../report/markdown.js";
import { prettyDiagnostics } from "../report/pretty.js";
import { sarifLog } from "../report/sarif.js";
import { counted } from "../text/phrase.js";
import { findUpward, slashPath } from "./paths.js";
import { FINDINGS } from "./status.js";
import { Terminal } from "./terminal.js";
import manifest from "../../package.json" with { type: "json" };

export const DIAGNOSTIC_FORMATS = ["pretty", "json", "sarif", "github", "markdown"] as const;

export interface DiagnosticFlags {
  readonly format: (typeof DIAGNOSTIC_FORMATS)[number];
  readonly maxWarnings?: number;
  readonly sourceRoot?: string;
}

/** Prints the results of `lint` and `link`, and sets the exit status. */
export class DiagnosticPrinter {
  private readonly print: (text: string) => void;
  private readonly files: FileResult[] = [];
  private readonly root = findUpward(".git") ?? ".";

  constructor(
    private readonly terminal: Terminal,
    private readonly flags: DiagnosticFlags,
    private readonly registry = RULES,
    isOutputTaken = false,
  ) {
    this.print = isOutputTaken ? terminal.printError : terminal.print;
  }

  add(result: FileResult): void {
    this.files.push(result);
    this.terminal.raiseForErrors(result);
    if (this.flags.format === "pretty") {
      this.print(prettyDiagnostics(result, this.terminal.theme));
    }
    if (this.flags.format === "github") {
      this.print(githubAnnotations(this.inSources(result), this.pathOf));
    }
  }

  finish(): void {
    const {
      files,
      pathOf,
      flags: { format, maxWarnings = Infinity },
    } = this;
    if (format === "json") this.print(`${toJson(files)}\n`);
    if (format === "sarif") {
      this.print(
        `${toJson(sarifLog({ files: files.map((file) => this.inSources(file)), rules: allRules(this.registry), failures: this.terminal.failures, pathOf, version: manifest.version }))}\n`,
      );
    }

    if (format === "markdown") {
      this.print(markdown(lintMarkdown(files, this.terminal.failures, maxWarnings)));
    }
    const [errors, warnings] = [totalOf(files, "error"), totalOf(files, "warning")];
    const all = errors + warnings;
    // One diagnostic is its own summary, and silence is how to tell a script that all is well.
    if (
      format === "pretty" &&
      (all > 1 || (all === 0 && files.length > 0 && this.terminal.theme.wraps))
    ) {
      this.print(
        `${all > 0 ? "\n" : ""}${counted(errors, "error")} and ${counted(warnings, "warning")} in ${counted(files.length, "file")}\n`,
      );
    }
    if (warnings > maxWarnings) {
      this.terminal.note(
        `ptx-header: ${counted(warnings, "warning")}, and --max-warnings allows ${maxWarnings}`,
      );
      this.terminal.raiseStatus(FINDINGS);
    }
  }

  /** Keeps only the sources that are below `--source-root`, with their paths from there. */
  private inSources(result: FileResult): FileResult {
    const { sourceRoot: root } = this.flags;
    const diagnostics = result.diagnostics.map(({ source, ...rest }) => {
      const file = source && root !== undefined && slashPath(root, resolve(root, source.file));
      return file && !file.startsWith("../") && !isAbsolute(file)
        ? { ...rest, source: { ...source, file } }
        : rest;
    });
    return { ...result, diagnostics };
  }

  private readonly pathOf = (file: string): string =>
    file === "-" ? "stdin" : slashPath(this.root, file);
}
