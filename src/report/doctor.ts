import { isAtLeast, type Verdict, VERDICTS } from "../analysis/load/verdict.js";
import type { DoctorGpu, DoctorResult, PackageVerdict } from "../queries/doctor.js";
import { groupBy, largest } from "../text/group.js";
import { listedBriefly, printable } from "../text/phrase.js";
import { noteLines, VERDICT_STYLES } from "./compat.js";
import { diagnosticList } from "./diagnostics-markdown.js";
import { type Block, bullets, code, markdownTable, prose } from "./markdown.js";
import { displayName } from "./pretty.js";
import type { Column } from "./table.js";
import { paragraph, sectionsOf, type Theme } from "./theme.js";

/** What a verdict means for an environment. */
export const ENVIRONMENT_VERDICTS: Readonly<Record<Verdict, string>> = {
  yes: "works",
  likely: "should work",
  unknown: "cannot tell",
  partly: "works only in part",
  no: "does not work",
};

const MARKS: Readonly<Record<Verdict, string>> = {
  yes: "[ok]",
  likely: "[ok]",
  unknown: "[??]",
  partly: "[!!]",
  no: "[!!]",
};

const LIKELY = "likely: built for this GPU; what does not load is meant for other GPUs.";

const NOT_CHECKED = "Not checked: permissions, containers and hardware.";

/** "7.5 (Tesla T4) with driver 580.65" */
export function describeDevice({ capability, name, driver }: DoctorGpu): string {
  return (
    (name ? `${capability} (${name})` : capability) +
    (driver ? ` with driver ${printable(driver)}` : "")
  );
}

/** The packages that fail, in a group for each reason, the worst first. */
export function failureGroups({ packages }: DoctorGpu): PackageVerdict[][] {
  const failed = packages
    .filter(({ why }) => why)
    .sort((a, b) => VERDICTS.indexOf(b.verdict) - VERDICTS.indexOf(a.verdict));
  return [...groupBy(failed, ({ why, fix }) => `${why} ${fix}`).values()];
}

/** "lib/liba.so and 2 more" */
export function failedLibraries({ libraries }: PackageVerdict): string {
  return listedBriefly(
    libraries
      .filter(({ verdict }) => !isAtLeast(verdict, "likely"))
      .map(({ path }) => printable(path)),
    1,
  );
}

export function packageTitle({ name, version }: Pick<PackageVerdict, "name" | "version">): string {
  return printable(version === null ? name : `${name} ${version}`);
}

function inOrder(gpu: DoctorGpu): PackageVerdict[] {
  return [...failureGroups(gpu).flat(), ...gpu.packages.filter(({ why }) => !why)];
}

export function doctorNotes(gpus: readonly DoctorGpu[]): string[] {
  const hasLikely = gpus.some(({ packages }) =>
    packages.some(({ verdict }) => verdict === "likely"),
  );
  return [...(hasLikely ? [LIKELY] : []), ...noteLines(gpus), NOT_CHECKED];
}

export function prettyDoctor({ file, gpus }: DoctorResult, theme: Theme): string {
  return sectionsOf([
    ...gpus.map((gpu) => gpuLines(file, gpu, theme)),
    doctorNotes(gpus).map((note) => paragraph(note, theme)),
  ]);
}

function gpuLines(file: string, gpu: DoctorGpu, theme: Theme): string[] {
  const { paint } = theme;
  const width = largest(gpu.packages.map((each) => packageTitle(each).length));
  const line = (each: PackageVerdict): string => {
    const style = VERDICT_STYLES[each.verdict];
    return `${paint(style, MARKS[each.verdict])} ${packageTitle(each).padEnd(width)}  ${paint(style, each.verdict)}`;
  };
  const field = (label: string, text: string): string =>
    `     ${paragraph(`${paint("dim", `${label}:`)} ${text}`, { ...theme, width: theme.width - 5 }, " ".repeat(10))}`;
  const verdict = paint(VERDICT_STYLES[gpu.verdict], ENVIRONMENT_VERDICTS[gpu.verdict]);
  return [
    paragraph(`${paint("bold", displayName(file))} on ${describeDevice(gpu)}: ${verdict}`, theme),
    ...failureGroups(gpu).flatMap((group) => [
      // Where nothing of several packages loads, no one library is to blame.
      ...group.flatMap((each) =>
        (each.verdict === "no" && group.length > 1) || !failedLibraries(each)
          ? line(each)
          : [line(each), field("in", ` ${failedLibraries(each)}`)],
      ),
      field("why", `${group.length > 1 ? `in these ${group.length}, ` : ""}${group[0]!.why}.`),
      field("fix", group[0]!.fix!),
    ]),
    ...gpu.packages.filter(({ why }) => !why).map(line),
  ];
}

const COLUMNS: readonly Column<PackageVerdict>[] = [
  { title: "package", cell: ({ name }) => name, isName: true },
  { title: "version", cell: ({ version }) => version, isName: true },
  { title: "CUDA", cell: ({ cuda }) => cuda },
  { title: "verdict", cell: ({ verdict }) => verdict },
  { title: "library", cell: failedLibraries, isName: true },
];

export function doctorMarkdown({ file, gpus, ...result }: DoctorResult): Block[] {
  return [
    ...gpus.flatMap((gpu) => [
      `### ${code(file)} on ${prose(describeDevice(gpu))}: ${ENVIRONMENT_VERDICTS[gpu.verdict]}`,
      bullets(
        failureGroups(gpu).map(
          (group) =>
            `${listedBriefly(
              group.map(({ name }) => code(name)),
              3,
            )}: ${prose(`${group[0]!.why}. ${group[0]!.fix}`)}`,
        ),
      ),
      markdownTable(inOrder(gpu), COLUMNS),
    ]),
    bullets(doctorNotes(gpus).map(prose)),
    diagnosticList({ file, ...result }),
  ];
}
