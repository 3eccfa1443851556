import { type Command, Option } from "commander";
import { KernelMerger } from "../../analysis/kernel/merge-kernels.js";
import { ranked, type Ranking, SORT_KEYS } from "../../analysis/kernel/ranking.js";
import { gpusOf } from "../../input/options.js";
import { KernelLister } from "../../queries/bounds.js";
import { countOf, type FileResult } from "../../input/file-result.js";
import { prettyBounds } from "../../report/bounds.js";
import { prettyContainer } from "../../report/container.js";
import { diagnosticList, failureList } from "../../report/diagnostics-markdown.js";
import { type FileKernel, kernelListMarkdown, prettyKernelList } from "../../report/kernel-list.js";
import { markdown } from "../../report/markdown.js";
import { displayName } from "../../report/pretty.js";
import { loadConfig } from "../config.js";
import { forEachFile, type InputOptions } from "../inputs.js";
import { printJsonList } from "../json-list.js";
import { withInput } from "../open.js";
import {
  binariesOption,
  configOption,
  count,
  formatOption,
  INPUTS,
  kernelOption,
  subcommand,
  repeated,
  type With,
} from "../options.js";
import { Terminal } from "../terminal.js";

interface Flags
  extends Ranking, With<"arch" | "gpu" | "kernel" | "binaries" | "format" | "config"> {
  readonly params?: true;
  readonly demangle?: true;
}

export function addBounds(program: Command, terminal: Terminal): void {
  subcommand(
    program,
    "bounds",
    "list kernels with their bounds, parameters and resources",
    "ptx-header bounds libfoo.so --gpu H100 --kernel 'gemm*' --params",
  )
    .argument(...INPUTS)
    .option("--arch <arch>", "give offsets and budgets for this, not for .target")
    .option("--gpu <gpu>", "list only the images that this GPU would load (repeatable)", repeated)
    .addOption(kernelOption())
    .addOption(new Option("--sort <figure>", "put the worst first").choices(SORT_KEYS))
    .option("--top <n>", "list only the first so many", count)
    .option("--params", "show each parameter's offset and size (JSON always does)")
    .option("--demangle", "add demangled names to JSON (the table always has them)")
    .addOption(binariesOption())
    .addOption(formatOption("pretty", "json", "markdown"))
    .addOption(configOption())
    .action(listKernels.bind(null, terminal));
}

async function listKernels(
  terminal: Terminal,
  inputs: readonly string[],
  flags: Flags,
): Promise<void> {
  const options = { config: loadConfig(flags.config), binaries: flags.binaries ?? false };
  const lister = new KernelLister({
    ...flags,
    demangle: flags.format === "json" && flags.demangle === true,
  });
  await (flags.format === "json"
    ? printJsonList(
        terminal,
        inputs,
        { ...options, key: "kernels" },
        lister.listRanked.bind(lister),
      )
    : printTables(terminal, inputs, options, lister, flags));
  if (terminal.failures.length === 0) lister.pattern?.requireMatch();
}

async function printTables(
  terminal: Terminal,
  inputs: readonly string[],
  options: InputOptions,
  lister: KernelLister,
  { params, gpu, sort, top, format }: Flags,
): Promise<void> {
  const { names, pattern } = lister;
  const view = {
    demangle: names.demangle,
    params: params ?? false,
    theme: terminal.theme,
    isForOneGpu: gpusOf(gpu).length === 1,
  };
  let sections = 0;
  const section = (text: string): void => terminal.print(sections++ > 0 ? `\n${text}` : text);
  const listed: FileKernel[][] = [];
  const results: FileResult[] = [];
  let isMerged = false;
  await forEachFile(terminal, inputs, options, async (file) => {
    const isAlone =
      inputs.length === 1 && file === inputs[0] && !sort && !top && format === "pretty";
    const merger = new KernelMerger();
    const result = await withInput(terminal, file, (input) =>
      lister.list(input, terminal.reading(file), async (kernels, inContainer) => {
        await names.prepare(kernels.map(({ name }) => name));
        if (inContainer || !isAlone) merger.add(kernels);
        else section(prettyBounds(file, kernels, view));
      }),
    );
    if (!isAlone) {
      listed.push(merger.rows().map((row) => ({ ...row, file })));
      isMerged ||= merger.hasMerged && !view.isForOneGpu;
    } else if (result.contents && (!pattern || merger.members.size > 0)) {
      section(prettyContainer(file, result.contents, merger, view));
    } else if (sections === 0 && !pattern && countOf(result, "error") === 0) {
      section(`${displayName(file)}: no kernels\n`);
    }
    results.push(result);
    terminal.noteDiagnostics(result);
  });
  const all = listed.flat();
  const list = {
    rows: ranked(all, { sort, top }),
    total: all.length,
    files: listed.length,
    sort,
    isMerged,
  };
  if (format === "markdown") {
    terminal.print(
      markdown([
        failureList(terminal.failures),
        ...kernelListMarkdown(list, names.demangle),
        ...results.map(diagnosticList),
      ]),
    );
  } else if (pattern ? all.length > 0 : listed.length > 0) {
    terminal.print(prettyKernelList(list, { ...view, others: all.map(({ name }) => name) }));
  }
  terminal.noteIfMangled(names);
}
