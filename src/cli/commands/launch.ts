import type { Command } from "commander";
import { parseHostArguments } from "../../analysis/args/host-arguments.js";
import { Names } from "../../names/names.js";
import type { LaunchOptions } from "../../queries/judge-launch.js";
import { launchFile } from "../../queries/launch.js";
import { driverOf, gpusOf } from "../../input/options.js";
import { toJson } from "../../report/json.js";
import { prettyLaunch } from "../../report/launch.js";
import { loadConfig } from "../config.js";
import { withFileOrFolder } from "../folder.js";
import {
  byteSize,
  configOption,
  count,
  driverOption,
  formatOption,
  kernelOption,
  memberOption,
  repeated,
  shape,
  subcommand,
} from "../options.js";
import { FAILED, FINDINGS } from "../status.js";
import { Terminal } from "../terminal.js";

interface Flags extends LaunchOptions {
  readonly gpu: string[];
  readonly format: "pretty" | "json";
  readonly config?: string;
}

export function addLaunch(program: Command, terminal: Terminal): void {
  subcommand(
    program,
    "launch",
    "say whether a launch works, and how full an SM gets",
    "ptx-header launch kernels.ptx --kernel saxpy --gpu H100 --block 16x16",
  )
    .argument("<file>", "a file, a folder, or - for standard input")
    .requiredOption("--gpu <gpu>", "the device, such as H100 or 9.0 (repeatable)", repeated)
    .addOption(driverOption())
    .addOption(kernelOption())
    .addOption(memberOption())
    .option(
      "--block <x,y,z>",
      "threads in a block, such as 128 or 16x16; without it, .reqntid or the best block",
      shape,
    )
    .option("--grid <x,y,z>", "blocks in the grid; not checked if left out", shape)
    .option("--cluster <x,y,z>", "blocks in a cluster", shape)
    .option("--dynamic-shared <bytes>", "dynamic shared memory for a block, such as 32K", byteSize)
    .option("--shared <bytes>", "all shared memory, instead of the file's figure", byteSize)
    .option("--registers <n>", "registers per thread, instead of the file's figure", count)
    .option("--cooperative", "all blocks must be on the GPU at once")
    .option("--sms <n>", "how many SMs the GPU has, for --cooperative", count)
    .option("--tile <n>", "the N of a tiled_partition<N> in the kernel", count)
    .option("--args <types>", "what the host passes, such as ptr,f32,i32,bytes24")
    .addOption(formatOption("pretty", "json"))
    .addOption(configOption())
    .action(judgeLaunch.bind(null, terminal));
}

async function judgeLaunch(terminal: Terminal, file: string, flags: Flags): Promise<void> {
  const options = {
    ...flags,
    driver: flags.driver ?? loadConfig(flags.config).driver,
    ...terminal.reading(file),
  };
  // A wrong flag is reported before a large file is read, and without the file's name.
  gpusOf(flags.gpu);
  driverOf(options);
  parseHostArguments(flags.args ?? []);
  const results = await terminal.attempt(file, () =>
    withFileOrFolder(terminal, file, (input) => launchFile(input, flags.gpu, options)),
  );
  if (!results) return;
  for (const { launches } of results) {
    if (!launches) terminal.raiseStatus(launches === null ? FAILED : FINDINGS);
  }
  if (flags.format === "json") return terminal.print(`${toJson(results)}\n`);
  const [names, name] = [new Names(), results[0]!.kernel];
  await names.prepare([name]);
  terminal.print(
    results.map((result) => prettyLaunch(result, names.demangle(name), terminal.theme)).join("\n"),
  );
  terminal.noteIfMangled(names);
}
