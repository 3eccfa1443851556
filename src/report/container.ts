import type { KernelMerger, KernelRow } from "../analysis/kernel/merge-kernels.js";
import type { SortKey } from "../analysis/kernel/ranking.js";
import type { ImageGroup } from "../analysis/size/contents-summary.js";
import { sum } from "../text/group.js";
import { counted, printable } from "../text/phrase.js";
import { kernelTable, type KernelView } from "./bounds.js";
import { showBlock, showBytes, showCluster } from "./figures.js";
import { displayName } from "./pretty.js";
import { type Column, table } from "./table.js";
import { asLines, wrap } from "./theme.js";

const KINDS = {
  cubin: "cubin",
  ptx: "PTX",
  lto: "LTO IR (cannot be read)",
  unknown: "unknown (cannot be read)",
} as const;

/** What a binary holds, and then each of its kernels once. */
export function prettyContainer(
  file: string,
  contents: readonly ImageGroup[],
  { members }: KernelMerger,
  view: KernelView & { readonly isForOneGpu: boolean },
): string {
  const { theme } = view;
  const all = [...members.values()].flatMap((kernels) => [...kernels.values()]);
  const images = sum(contents.map(({ count }) => count));
  const names = new Set(all.map(({ name }) => name)).size;
  const opened = contents.filter(({ kernels }) => kernels !== null);
  const hasSeveral = all.length > 0 && opened.length > 1 && !view.isForOneGpu;
  const boundsDiffer = all.some((kernel) => kernel.boundsDiffer);
  const notes = [
    (hasSeveral || boundsDiffer) && "Each figure is the highest of the kernel's images.",
    boundsDiffer && "A * marks bounds that differ between them.",
    hasSeveral && "Use --gpu for the figures on one GPU.",
    all.some(({ image, stackBytes }) => image === "cubin" && stackBytes === null) &&
      "A cubin shows no stack with recursion, or before it is linked. An object's figures here leave out its callees, which `lint` and `launch` add.",
  ].filter(Boolean);
  return asLines([
    `${theme.paint("bold", displayName(file))}: ${counted(images, "image")}, ${counted(names, "kernel")} listed`,
    ...table(
      contents,
      [
        { title: "image", cell: ({ image }) => KINDS[image] },
        { title: "arch", cell: ({ arch }) => arch },
        { title: "count", cell: ({ count }) => count, alignRight: true },
        { title: "stored", cell: ({ bytes }) => showBytes(bytes), alignRight: true },
        { title: "kernels", cell: ({ kernels }) => kernels, alignRight: true },
      ],
      theme,
    ),
    ...[...members].flatMap(([member, kernels]) => [
      "",
      ...(member === null
        ? []
        : [`${theme.paint("bold", printable(member))}: ${counted(kernels.size, "kernel")}`]),
      ...memberTable([...kernels.values()].sort(byName), view),
    ]),
    ...(notes.length > 0 ? ["", wrap(notes.join(" "), theme.width, "")] : []),
  ]);
}

function byName(a: KernelRow, b: KernelRow): number {
  return a.name < b.name ? -1 : 1;
}

function memberTable(kernels: readonly KernelRow[], view: KernelView): string[] {
  return kernelTable(kernels, view, (name) => [name, ...figureColumns()]);
}

export function figureColumns(sort?: SortKey): Column<KernelRow>[] {
  const bytes = (value: number | null | undefined): string | null =>
    value ? showBytes(value) : null;
  return [
    {
      title: "block",
      cell: (kernel) => (showBlock(kernel) ?? "") + (kernel.boundsDiffer ? "*" : ""),
    },
    { title: "cluster", cell: showCluster },
    { title: "regs\nused", cell: ({ registers }) => registers, alignRight: true },
    { title: "regs\nbudget", cell: ({ registerBudget }) => registerBudget, alignRight: true },
    { title: "shared", cell: ({ sharedBytes }) => bytes(sharedBytes), alignRight: true },
    {
      title: "dynamic\nshared",
      cell: ({ dynamicSharedBytes }) => bytes(dynamicSharedBytes),
      alignRight: true,
    },
    { title: "stack", cell: ({ stackBytes }) => bytes(stackBytes), alignRight: true },
    // A stack with no spills is a local array or a call.
    {
      title: "spills",
      cell: ({ stackBytes, spills }) => (stackBytes || spills ? (spills ?? "?") : null),
      alignRight: true,
    },
    {
      title: "occu-\npancy",
      cell: ({ occupancy }) => (typeof occupancy === "number" ? `${Math.round(occupancy)}%` : null),
      alignRight: true,
    },
    sort === "code"
      ? { title: "code", cell: ({ codeBytes }) => bytes(codeBytes), alignRight: true }
      : { title: "params", cell: ({ paramBytes }) => `${paramBytes ?? "?"} B`, alignRight: true },
  ];
}
