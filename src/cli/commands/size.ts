import { type Command, Option } from "commander";
import { SIZE_VIEWS } from "../../analysis/size/views.js";
import { type Measured, type SizeOptions, Sizer, type SizeResult } from "../../queries/size.js";
import { failureList } from "../../report/diagnostics-markdown.js";
import { toJson } from "../../report/json.js";
import { markdown } from "../../report/markdown.js";
import { prettySize, sizeMarkdown } from "../../report/size.js";
import { UsageError } from "../../text/usage-error.js";
import { loadConfig, ignoredBelow } from "../config.js";
import { withFileOrFolder } from "../folder.js";
import { forEachFile } from "../inputs.js";
import {
  configOption,
  count,
  formatOption,
  INPUTS,
  kernelOption,
  repeated,
  subcommand,
} from "../options.js";
import { Terminal } from "../terminal.js";

interface Flags extends SizeOptions {
  readonly gpu?: string[];
  readonly against?: string;
  readonly format: "pretty" | "json" | "markdown";
  readonly config?: string;
}

export function addSize(program: Command, terminal: Terminal): void {
  subcommand(
    program,
    "size",
    "show where the bytes of device code go, and what can go",
    "ptx-header size dist/*.whl --gpu A100 --gpu H100",
  )
    .argument(...INPUTS)
    .addOption(new Option("--by <view>", "what the rows are").choices(SIZE_VIEWS))
    .option("--gpu <gpu>", "a GPU that the advice must keep (repeatable)", repeated)
    .addOption(kernelOption())
    .option("--top <n>", "add all rows but so many to (other)", count)
    .option("--against <old>", "show the growth since this file")
    .addOption(formatOption("pretty", "json", "markdown"))
    .addOption(configOption())
    .action(measureFiles.bind(null, terminal));
}

async function measureFiles(
  terminal: Terminal,
  inputs: readonly string[],
  flags: Flags,
): Promise<void> {
  const { against, format } = flags;
  if (against === "-" && inputs.includes("-")) {
    throw new UsageError("only one of the two files can be standard input");
  }
  const config = loadConfig(flags.config);
  const gpu = flags.gpu ?? config.gpu;
  const sizer = new Sizer({ ...flags, gpu });
  const measure = async (file: string): Promise<Measured> =>
    withFileOrFolder(
      terminal,
      file,
      (input) => sizer.measure(input, terminal.reading(file, format === "pretty")),
      {
        isIgnored: await ignoredBelow(
          config,
          against === undefined ? [file] : [against, ...inputs],
        ),
      },
    );

  const old =
    against === undefined ? undefined : await terminal.attempt(against, () => measure(against));
  if (terminal.failures.length > 0) return;
  if (old && format === "pretty") terminal.noteDiagnostics(old.result);
  else if (old) terminal.raiseForErrors(old.result);
  const results: SizeResult[] = [];
  await forEachFile(terminal, inputs, { config, wholeFolders: true }, async (file) => {
    const result = await sizer.report(await measure(file), old);
    terminal.raiseForErrors(result);
    if (results.push(result) > 1 && format === "pretty") terminal.print("\n");
    if (format !== "pretty") return;
    terminal.print(prettySize(result, gpu.length > 0, terminal.theme));
    terminal.noteDiagnostics(result);
  });
  if (format === "json") terminal.print(`${toJson(results)}\n`);
  if (format === "markdown") {
    terminal.print(markdown([failureList(terminal.failures), ...results.flatMap(sizeMarkdown)]));
  }
  if (terminal.failures.length === 0) sizer.pattern?.requireMatch();
}
