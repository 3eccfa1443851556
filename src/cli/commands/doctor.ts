import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Command, Option } from "commander";
import { type Verdict, worstOf } from "../../analysis/load/verdict.js";
import { Doctor, type DoctorOptions, HOSTS } from "../../queries/doctor.js";
import { doctorMarkdown, prettyDoctor } from "../../report/doctor.js";
import { toJson } from "../../report/json.js";
import { markdown } from "../../report/markdown.js";
import { prettyDiagnostics } from "../../report/pretty.js";
import { needsArmHost } from "../../targets/gpus.js";
import { allGpus } from "../../targets/target.js";
import { uniqueBy } from "../../text/group.js";
import { UsageError } from "../../text/usage-error.js";
import { withFileOrFolder } from "../folder.js";
import { localGpus } from "../nvidia-smi.js";
import { driverOption, formatOption, repeated, subcommand } from "../options.js";
import { FAILED, FINDINGS, type Status } from "../status.js";
import { Terminal } from "../terminal.js";

interface Flags extends Partial<DoctorOptions> {
  readonly libraryPath?: string[];
  readonly format: "pretty" | "json" | "markdown";
}

const STATUSES: Readonly<Record<Verdict, Status>> = {
  yes: 0,
  likely: 0,
  unknown: FAILED,
  partly: FINDINGS,
  no: FINDINGS,
};

const OWN_HOST: Readonly<Record<string, DoctorOptions["host"]>> = {
  x64: "x86_64",
  arm64: "aarch64",
};

export function addDoctor(program: Command, terminal: Terminal): void {
  subcommand(
    program,
    "doctor",
    "say whether an environment works on a GPU",
    "ptx-header doctor .venv --gpu 'RTX 5090' --driver 570.86",
  )
    .argument("[path]", "an environment, a folder or a package; without it, the active environment")
    .option("--gpu <gpu>", "such as H100 or 9.0 (repeatable); without it, this machine's", repeated)
    .addOption(driverOption())
    .addOption(new Option("--host <processor>", "without it, this machine's").choices(HOSTS))
    .option(
      "--library-path <folder>",
      "where the loader looks, in the place of this machine's folders (repeatable)",
      repeated,
    )
    .addOption(formatOption("pretty", "json", "markdown"))
    .action(examine.bind(null, terminal));
}

async function examine(terminal: Terminal, given: string | undefined, flags: Flags): Promise<void> {
  const path = given ?? activeEnvironment();
  const gpu = flags.gpu ?? (await localGpus(terminal));
  // A Mac has no CUDA, so an environment that is examined there is for another machine.
  const isElsewhere =
    process.platform === "darwin" || allGpus(gpu).some((each) => each.given && needsArmHost(each));
  const doctor = new Doctor({
    ...flags,
    gpu,
    host: flags.host ?? (isElsewhere ? undefined : OWN_HOST[process.arch]),
  });
  const result = await terminal.attempt(path, () =>
    withFileOrFolder(
      terminal,
      path,
      (input, system) =>
        doctor.examine(input, { ...terminal.reading(path, false), system: system() }),
      flags,
    ),
  );
  if (!result) return;
  terminal.raiseStatus(STATUSES[worstOf(result.gpus.map(({ verdict }) => verdict))]);
  if (flags.format === "json") return terminal.print(`${toJson([result])}\n`);
  if (flags.format === "markdown") return terminal.print(markdown(doctorMarkdown(result)));
  terminal.print(prettyDoctor(result, terminal.theme));
  // A damaged library can have hundreds, and one shows what is wrong.
  const diagnostics = uniqueBy(result.diagnostics, ({ member }) => member).slice(0, 5);
  terminal.printError(prettyDiagnostics({ file: path, diagnostics }, terminal.errorTheme));
}

function activeEnvironment(): string {
  const { VIRTUAL_ENV: venv, CONDA_PREFIX: conda, CONDA_DEFAULT_ENV: name } = process.env;
  // Many shells have conda's base active, whatever the project uses.
  const isBase = !!conda && (name === "base" || existsSync(join(conda, "condabin")));
  const path = venv || (!isBase && conda) || (existsSync(".venv") && ".venv") || conda;
  if (path) return path;
  throw new UsageError(
    "no environment is active, and there is no .venv here. Give its folder, as in `ptx-header doctor PATH`.",
  );
}
