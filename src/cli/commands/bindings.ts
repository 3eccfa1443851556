import { Option, type Command } from "commander";
import { kernelsToBind } from "../../queries/bindings.js";
import { optionalArch } from "../../input/options.js";
import {
  BINDING_LANGUAGES,
  printBindings,
  type BindingLanguage,
} from "../../report/bindings/index.js";
import { withInput } from "../open.js";
import { kernelOption, memberOption, subcommand, type With } from "../options.js";
import { Terminal } from "../terminal.js";

interface Flags extends With<"arch" | "kernel"> {
  readonly lang: BindingLanguage;
  readonly member?: string;
}

export function addBindings(program: Command, terminal: Terminal): void {
  subcommand(
    program,
    "bindings",
    "write each kernel's argument struct in C, Python or Rust",
    "ptx-header bindings kernels.ptx --lang c > kernels.h",
  )
    .argument("<file>", "a file, or - for standard input")
    .addOption(
      new Option("--lang <language>", "what to write")
        .choices(BINDING_LANGUAGES)
        .makeOptionMandatory(),
    )
    .option("--arch <arch>", "needed where offsets depend on the architecture")
    .addOption(kernelOption())
    .addOption(memberOption())
    .action(writeBindings.bind(null, terminal));
}

async function writeBindings(
  terminal: Terminal,
  file: string,
  { lang, arch, kernel, member }: Flags,
): Promise<void> {
  const options = {
    arch: optionalArch(arch),
    kernel,
    member,
    ...terminal.reading(file),
  };
  await terminal.attempt(file, async () => {
    const result = await withInput(terminal, file, (input) => kernelsToBind(input, options));
    terminal.print(printBindings(result.kernels, lang));
    terminal.noteDiagnostics(result);
    for (const text of result.notes) terminal.note(`ptx-header: ${text}`);
  });
}
