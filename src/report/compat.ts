import { CUDA_ERRORS } from "./sentences/failure.js";
import { isForOtherGpus, type Verdict } from "../analysis/load/verdict.js";
import type { Demangle } from "../names/demangler.js";
import { plainName } from "../names/shorten.js";
import type { CompatResult, GpuCompat, LoadProblem } from "../queries/compat.js";
import { NEWEST_DRIVER } from "../targets/drivers.js";
import { groupBy, sum, addAt } from "../text/group.js";
import { counted, listed, listedBriefly, printable } from "../text/phrase.js";
import { diagnosticList } from "./diagnostics-markdown.js";
import { type Block, bullets, code, markdownTable, prose } from "./markdown.js";
import { displayName } from "./pretty.js";
import { type Column, table } from "./table.js";
import { paragraph, sectionsOf, type Style, type Theme, wrap } from "./theme.js";

/** The JSON has them all. */
const MAX_MEMBERS = 10;
const MAX_LISTED = 5;

export const VERDICT_STYLES: Readonly<Record<Verdict, Style>> = {
  yes: "green",
  likely: "green",
  unknown: "yellow",
  partly: "red",
  no: "red",
};

/** `named` is whether the user chose the GPUs. Each then gets its reasons in full. */
export function prettyCompat(
  result: CompatResult,
  named: boolean,
  demangle: Demangle,
  theme: Theme,
): string {
  const gpus = shownGpus(result, named);
  const listing = result.cubins.map(({ arch, count }) => `${arch}\u00a0(${count})`).join(", ");
  return sectionsOf([
    [theme.paint("bold", compatTitle(result)), ...table(gpus, gpuColumns(named), theme)],
    ...(named ? gpus.flatMap((gpu) => problemSections(gpu, demangle, theme)) : []),
    compatNotes(gpus, named).map((note) => paragraph(note, theme, "")),
    [
      ...(listing ? [wrap(`cubins: ${listing}`, theme.width).replaceAll("\u00a0", " ")] : []),
      ...(result.modules.length > 0
        ? table(result.modules, MODULE_COLUMNS, theme)
        : gpus.some(({ jit }) => jit)
          ? []
          : ["no PTX"]),
    ],
  ]);
}

function compatTitle({ file, files, driver }: CompatResult): string {
  return (
    (files ? `${counted(files.length, "file")} together` : displayName(file)) +
    (driver ? `, with driver ${driver}` : "")
  );
}

/** GPUs from before 2014 get a line only where there is something to say of them. */
function shownGpus({ gpus }: CompatResult, named: boolean): GpuCompat[] {
  return gpus.filter(({ capability, loads }) => loads || named || Number(capability) >= 5);
}

function gpuColumns(named: boolean): Column<GpuCompat>[] {
  return [
    { title: "GPU", cell: ({ capability }) => capability, alignRight: true },
    {
      title: named ? "name" : "such as",
      cell: ({ name, names, generation }) => name ?? names[0] ?? generation,
    },
    {
      title: "verdict",
      cell: ({ verdict }) => verdict,
      style: ({ verdict }) => VERDICT_STYLES[verdict],
    },
    { title: "loads", cell: showKernels },
    { title: "drivers", cell: showDrivers },
    { title: "why", cell: ({ summary }) => summary },
  ];
}

const MODULE_COLUMNS: readonly Column<CompatResult["modules"][number]>[] = [
  { title: "modules", cell: ({ count }) => count, alignRight: true },
  { title: "PTX", cell: ({ isa }) => isa },
  { title: "target", cell: ({ target }) => target },
  { title: "oldest toolkit", cell: ({ cuda }) => cuda && `CUDA ${cuda}` },
];

function compatNotes(gpus: readonly GpuCompat[], named: boolean): string[] {
  const caveats = [...new Set(gpus.flatMap(({ caveat }) => caveat ?? []))];
  if (!named) {
    const advice = "Name a GPU with --gpu to see its error, its missing kernels and the fix.";
    return [
      ...noteLines(gpus.filter(({ kernels }) => kernels === "unknown")),
      ...caveats,
      ...(gpus.some(({ problems }) => problems.length > 0) ? [advice] : []),
    ];
  }
  const quiet = gpus.flatMap(({ capability, problems, verdict }) => {
    const count = sum(
      problems.filter(({ cause }) => isForOtherGpus(cause, verdict)).map(({ missing }) => missing),
    );
    return count > 0
      ? `${capability}: ${counted(count, "kernel")} ${count === 1 ? "is" : "are"} meant for other GPUs.`
      : [];
  });
  const advice = gpus.some(({ verdict, passes }) => verdict === "likely" && !passes)
    ? ["With --accept likely, that verdict passes."]
    : [];
  return [...quiet, ...advice, ...noteLines(gpus), ...caveats];
}

/** Each note once, with its GPUs unless it is for all of them. */
export function noteLines(gpus: readonly Pick<GpuCompat, "capability" | "notes">[]): string[] {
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
function problemSections(
  { capability, name, problems, verdict }: GpuCompat,
  demangle: Demangle,
  theme: Theme,
): string[][] {
  const gpu = name ? `${capability} (${name})` : capability;
  const members = [
    ...groupBy(
      problems.filter(({ cause }) => !isForOtherGpus(cause, verdict)),
      ({ member }) => member,
    ).values(),
  ];
  const sections = members
    .slice(0, MAX_MEMBERS)
    .map((own) => memberLines(gpu, own, demangle, theme));
  const rest = members.length - MAX_MEMBERS;
  return rest > 0
    ? [...sections, [`On ${gpu}, ${rest} more files lack kernels. --format json lists all.`]]
    : sections;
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
    ...kernelLines(kernels, demangle),
    ...field(
      "error",
      problems
        .filter(({ cause }) => cause !== "unread")
        .map(({ error }) => `"${CUDA_ERRORS[error]}" (${error})`),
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
function kernelLines(kernels: readonly string[], demangle: Demangle): string[] {
  const counts = new Map<string, number>();
  for (const kernel of kernels) addAt(counts, printable(plainName(demangle(kernel))), 1);
  const shown = [...counts].sort(([, a], [, b]) => b - a).slice(0, MAX_LISTED);
  const rest = kernels.length - sum(shown.map(([, count]) => count));
  return [
    ...shown.map(([name, count]) => `    ${name}${count > 1 ? ` (${count})` : ""}`),
    ...(rest > 0 ? [`    and ${rest} more`] : []),
  ];
}

export function compatMarkdown(result: CompatResult, named: boolean, demangle: Demangle): Block[] {
  const gpus = shownGpus(result, named);
  const problems = gpus.flatMap(({ capability, problems: own, verdict }) =>
    own
      .filter(({ cause }) => named && !isForOtherGpus(cause, verdict))
      .map((problem) => ({ ...problem, capability })),
  );
  const verdicts = [...groupBy(gpus, ({ verdict }) => verdict)].map(
    ([verdict, own]) => `${verdict} on ${listed(own.map(({ capability }) => capability))}`,
  );
  const templatesOf = (kernels: readonly string[] = []): string =>
    listedBriefly([...new Set(kernels.map((kernel) => plainName(demangle(kernel))))], MAX_LISTED);
  return [
    `### ${code(compatTitle(result))}: ${verdicts.join("; ")}`,
    markdownTable(gpus, gpuColumns(named)),
    markdownTable(problems, [
      { title: "GPU", cell: ({ capability }) => capability },
      { title: "library", cell: ({ member }) => member, isName: true },
      { title: "missing", cell: ({ missing }) => missing || null, alignRight: true },
      { title: "kernels", cell: ({ kernels }) => templatesOf(kernels), isName: true },
      { title: "why", cell: ({ why }) => why },
      { title: "fix", cell: ({ fix }) => fix },
    ]),
    bullets(compatNotes(gpus, named).map(prose)),
    diagnosticList(result),
  ];
}
