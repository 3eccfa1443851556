import { Command } from "commander";
import { kernelsOf, type Kernel } from "../../analysis/kernels.js";
import { prettyBounds } from "../../report/bounds.js";
import { FileReport } from "../../report/file-report.js";
import { displayName } from "../../report/pretty.js";
import type { PtxModule } from "../../syntax/ast.js";
import { existingArch } from "../../targets/toolkits.js";
import { loadConfig } from "../config.js";
import { demangle } from "../demangle.js";
import { forEachFile } from "../inputs.js";
import { KernelPattern } from "../kernel-pattern.js";
import { printJsonByModule } from "../list-modules.js";
import { configOption, formatOption, INPUTS, kernelOption, subcommand } from "../options.js";
import { forEachModule } from "../read.js";
import { noteDiagnostics, print, theme } from "../terminal.js";

interface Flags {
  readonly arch?: string;
  readonly kernel?: string;
  readonly params?: true;
  readonly demangle?: true;
  readonly format: "pretty" | "json";
  readonly config?: string;
}

export function addBounds(program: Command): void {
  subcommand(
    program,
    "bounds",
    "list kernels with their launch bounds and parameters",
    "cuobjdump -ptx libfoo.so | ptx-header bounds - --kernel 'gemm*' --params",
  )
    .argument(...INPUTS)
    .option("--arch <arch>", "give offsets and budgets for this, not for .target")
    .addOption(kernelOption())
    .option("--params", "show each parameter's offset and size (JSON always does)")
    .option("--demangle", "add demangled names to JSON (the table always has them)")
    .addOption(formatOption("pretty", "json"))
    .addOption(configOption())
    .action(listKernels);
}

async function listKernels(inputs: readonly string[], flags: Flags): Promise<void> {
  const config = loadConfig(flags.config);
  const arch = flags.arch === undefined ? undefined : existingArch(flags.arch);
  const pattern = new KernelPattern(flags.kernel);
  const chosenIn = (module: PtxModule): Kernel[] =>
    kernelsOf(module, arch).filter(({ name }) => pattern.matches(name));

  if (flags.format === "json") {
    const withDemangled = ({ name, ...rest }: Kernel): unknown => ({
      name,
      demangled: demangle(name),
      ...rest,
    });
    await printJsonByModule(inputs, config, "kernels", (module) =>
      flags.demangle ? chosenIn(module).map(withDemangled) : chosenIn(module),
    );
  } else {
    let gap = "";
    await forEachFile(inputs, config, async (file) => {
      const report = new FileReport(file);
      let hasKernels = false;
      await forEachModule(file, async (module) => {
        report.addReadingFaults(module);
        const kernels = chosenIn(module);
        if (kernels.length === 0) return;
        await print(gap + prettyBounds(file, kernels, demangle, flags.params ?? false, theme));
        [gap, hasKernels] = ["\n", true];
      });
      if (!hasKernels && flags.kernel === undefined && report.counts.error === 0) {
        await print(`${gap}${displayName(file)}: no kernels\n`);
      }
      noteDiagnostics(report);
    });
  }
  if (flags.kernel !== undefined) pattern.requireMatch();
}
