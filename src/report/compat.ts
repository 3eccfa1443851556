import { CUDA_ERRORS } from "../analysis/load/load-failure.js";
import type { Demangle } from "../names/demangler.js";
import { plainName, shortenName } from "../names/shorten.js";
import type { CompatResult, GpuCompat, LoadProblem } from "../queries/compat.js";
import { NEWEST_DRIVER } from "../targets/drivers.js";
import { counted, printable } from "../text/phrase.js";
import { displayName } from "./pretty.js";
import { table } from "./table.js";
import { asLines, paragraph, wrap, type Style, type Theme } from "./theme.js";

const STYLES: Readonly<Record<GpuCompat["kernels"], Style>> = {
  all: "green",
  some: "yellow",
  none: "red",
  unknown: "cyan",
};
/** The JSON has them all. */
const MAX_MEMBERS = 10;
const MAX_LISTED = 5;

/** `named` is whether the user chose the GPUs. Each then gets its reasons in full. */
export function prettyCompat(
  result: CompatResult,
  named: boolean,
  demangle: Demangle,
  theme: Theme,
): string {
  const { file, files, modules, cubins, driver } = result;
  // GPUs from before 2014 get a line only where there is something to say of them.
  const gpus = result.gpus.filter(
    ({ capability, loads }) => loads || named || Number(capability) >= 5,
  );
  const ofModules = table(
    modules,
    [
      { title: "modules", cell: ({ count }) => count, alignRight: true },
      { title: "PTX", cell: ({ isa }) => isa },
      { title: "target", cell: ({ target }) => target },
      { title: "oldest toolkit", cell: ({ cuda }) => cuda && `CUDA ${cuda}` },
    ],
    theme,
  );
  const ofGpus = table(
    gpus,
    [
      { title: "GPU", cell: ({ capability }) => capability, alignRight: true },
      {
        title: named ? "name" : "such as",
        cell: ({ name, names, generation }) => name ?? names[0] ?? generation,
      },
      { title: "loads", cell: showKernels, style: ({ kernels }) => STYLES[kernels] },
      { title: "drivers", cell: showDrivers },
      {
        title: "why",
        cell: ({ reason, jit, served }) => reason + (jit && jit === served ? ", by JIT" : ""),
      },
    ],
    theme,
  );
  const listing = cubins.map(({ arch, count }) => `${arch}\u00a0(${count})`).join(", ");
  const hasProblems = gpus.some(({ problems }) => problems.length > 0);
  const notes = [
    ...noteLines(named ? gpus : gpus.filter(({ kernels }) => kernels === "unknown")),
    ...(!named && hasProblems
      ? ["Name a GPU with --gpu to see its error, its missing kernels and the fix."]
      : []),
  ];
  return asLines([
    theme.paint("bold", files ? `${counted(files.length, "file")} together` : displayName(file)) +
      (driver ? `, with driver ${driver}` : ""),
    ...(modules.length > 0 ? ofModules : ["no PTX"]),
    ...(listing ? ["", wrap(`cubins: ${listing}`, theme.width).replaceAll("\u00a0", " ")] : []),
    "",
    ...ofGpus,
    ...(named ? gpus.flatMap((gpu) => problemLines(gpu, demangle, theme)) : []),
    ...(notes.length > 0 ? ["", ...notes.map((note) => paragraph(note, theme, ""))] : []),
  ]);
}

/** Each note once, with its GPUs unless it is for all of them. */
function noteLines(gpus: readonly GpuCompat[]): string[] {
  return [...new Set(gpus.flatMap(({ notes }) => notes))].map((note) => {
    const own = gpus
      .filter(({ notes }) => notes.includes(note))
      .map(({ capability }) => capability);
    return own.length < gpus.length ? `${own.join(", ")}: ${note}` : note;
  });
}

/** "all", "some (56 of 5031)", "none" */
export function showKernels({ kernels, served, missing }: GpuCompat): string {
  if (kernels === "unknown") return "some or all";
  return kernels === "some" && missing !== null
    ? `some (${served} of ${served! + missing})`
    : kernels;
}

/** "r570+", "r525 to r580" */
export function showDrivers({ drivers }: GpuCompat): string | null {
  if (!drivers) return null;
  const { oldest, newest } = drivers;
  if (!oldest) return `after r${NEWEST_DRIVER}`;
  return !newest ? `${oldest}+` : oldest === newest ? oldest : `${oldest} to ${newest}`;
}

/** One block for each library that lacks something. */
function problemLines(
  { capability, name, problems }: GpuCompat,
  demangle: Demangle,
  theme: Theme,
): string[] {
  const gpu = name ? `${capability} (${name})` : capability;
  const members = [...new Set(problems.map(({ member }) => member))];
  const lines = members.slice(0, MAX_MEMBERS).flatMap((member) => [
    "",
    ...memberLines(
      gpu,
      problems.filter((problem) => problem.member === member),
      demangle,
      theme,
    ),
  ]);
  const rest = members.length - MAX_MEMBERS;
  return rest > 0
    ? [...lines, "", `On ${gpu}, ${rest} more files lack kernels. --format json lists all.`]
    : lines;
}

function memberLines(
  gpu: string,
  problems: readonly LoadProblem[],
  demangle: Demangle,
  theme: Theme,
): string[] {
  const { member } = problems[0]!;
  const kernels = problems.flatMap((problem) => problem.kernels ?? []);
  const where = member === null ? "" : ` in ${printable(member)}`;
  const what =
    kernels.length === 0
      ? `the code${where} does not load`
      : `${counted(kernels.length, "kernel")}${where} ${kernels.length === 1 ? "is" : "are"} missing`;
  const field = (label: string, texts: readonly string[]): string[] =>
    [...new Set(texts)]
      .slice(0, MAX_LISTED)
      .map((text) => paragraph(`  ${theme.paint("dim", `${label}:`)} ${text}`, theme, "    "));
  const share = (missing: number): string =>
    problems.length > 1 ? ` (${counted(missing, "kernel")})` : "";
  return [
    paragraph(theme.paint("bold", `On ${gpu}, ${what}.`), theme),
    ...kernelLines(kernels, demangle, theme),
    ...field(
      "error",
      problems.map(({ error }) => `"${CUDA_ERRORS[error]}" (${error})`),
    ),
    ...field(
      "why",
      problems.map(({ why, missing }) => `${why}${share(missing)}.`),
    ),
    ...field(
      "fix",
      problems.map(({ fix }) => fix),
    ),
  ];
}

/** The instances of one template share a line, which `--except` takes as it is. */
function kernelLines(kernels: readonly string[], demangle: Demangle, { width }: Theme): string[] {
  const counts = new Map<string, number>();
  for (const kernel of kernels) {
    const name = printable(plainName(demangle(kernel)));
    counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  const shown = [...counts].sort(([, a], [, b]) => b - a).slice(0, MAX_LISTED);
  const rest = kernels.length - shown.reduce((sum, [, count]) => sum + count, 0);
  return [
    ...shown.map(
      ([name, count]) => `    ${shortenName(name, width - 12)}${count > 1 ? ` (${count})` : ""}`,
    ),
    ...(rest > 0 ? [`    and ${rest} more`] : []),
  ];
}
