import { type Command, Option } from "commander";
import {
  CompatChecker,
  type CompatOptions,
  type CompatResult,
  together,
  ACCEPTABLE,
} from "../../queries/compat.js";
import type { ReadFile } from "../../input/reader.js";
import { compatMarkdown, prettyCompat } from "../../report/compat.js";
import { failureList } from "../../report/diagnostics-markdown.js";
import { toJson } from "../../report/json.js";
import { markdown } from "../../report/markdown.js";
import { loadConfig, driverFor } from "../config.js";
import { forEachFile } from "../inputs.js";
import { withInput } from "../open.js";
import {
  binariesOption,
  configOption,
  driverOption,
  formatOption,
  INPUTS,
  repeated,
  subcommand,
  type With,
} from "../options.js";
import { FAILED, FINDINGS } from "../status.js";
import { Terminal } from "../terminal.js";

interface Flags extends With<"gpu" | "driver" | "kernel" | "binaries" | "format" | "config"> {
  readonly except?: string[];
  readonly accept?: CompatOptions["accept"];
  readonly together?: true;
}

const STATUSES = { passes: 0, fails: FINDINGS, unread: FAILED } as const;

export function addCompat(program: Command, terminal: Terminal): void {
  subcommand(
    program,
    "compat",
    "say which kernels load on which GPUs and drivers",
    "ptx-header compat torch.whl --gpu 'RTX 5090' --driver 570.86",
  )
    .argument(...INPUTS)
    .option("--gpu <gpu>", "exit 1 unless every kernel loads on this (repeatable)", repeated)
    .addOption(driverOption())
    .option("--kernel <pattern>", "count only the kernels that match")
    .option("--except <pattern>", "do not count the kernels that match (repeatable)", repeated)
    .addOption(
      new Option("--accept <verdict>", "let this verdict and better ones pass").choices(ACCEPTABLE),
    )
    .option("--together", "count all inputs as one set of kernels")
    .addOption(binariesOption())
    .addOption(formatOption("pretty", "json", "markdown"))
    .addOption(configOption())
    .action(reportCompatibility.bind(null, terminal));
}

async function reportCompatibility(
  terminal: Terminal,
  inputs: readonly string[],
  flags: Flags,
): Promise<void> {
  const config = loadConfig(flags.config);
  const checker = new CompatChecker({
    ...flags,
    gpu: flags.gpu ?? config.gpu,
    driver: driverFor(flags, config),
  });
  const { names, named, pattern } = checker;
  const results: CompatResult[] = [];
  const report = async (file: ReadFile): Promise<void> => {
    const result = await checker.check(file);

    results.push(result);
    terminal.raiseForErrors(result);
    terminal.raiseStatus(STATUSES[checker.outcomeOf(result)]);
    if (flags.format === "json") return;
    await names.prepare(result.gpus.flatMap(({ missingKernels = [] }) => missingKernels));
    if (flags.format === "markdown") return;
    if (
      checker.concerns(result) &&
      (result.cubins.length > 0 ||
        result.modules.some(({ isa }) => isa) ||
        result.gpus.some(({ loads }) => loads))
    ) {
      terminal.print(
        (results.length > 1 ? "\n" : "") +
          prettyCompat(result, named, names.demangle, terminal.theme),
      );
    }
    terminal.noteDiagnostics(result);
  };

  const set: ReadFile[] = [];
  await forEachFile(
    terminal,
    inputs,
    { config, binaries: flags.binaries ?? false },
    async (file) => {
      const read = await withInput(terminal, file, (input) =>
        checker.read(input, terminal.reading(file, flags.format !== "json")),
      );
      if (flags.together) set.push(read);
      else await report(read);
    },
  );
  if (set.length > 0) await report(together(set, terminal.failures.length > 0));
  if (flags.format === "json") terminal.print(`${toJson(results)}\n`);
  else terminal.noteIfMangled(names);
  if (flags.format === "markdown") {
    const blocks = results
      .filter((result) => checker.concerns(result))
      .flatMap((result) => compatMarkdown(result, named, names.demangle));
    terminal.print(markdown([failureList(terminal.failures), ...blocks]));
  }
  if (terminal.failures.length === 0) pattern?.requireMatch();
}
