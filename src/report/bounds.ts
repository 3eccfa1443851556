import { showType } from "../analysis/args/argument-layout.js";
import type { ListedKernel, ListedParameter } from "../model/kernel.js";
import type { Demangle } from "../names/demangler.js";
import { counted } from "../text/phrase.js";
import { showBlock, showBytes, showCluster } from "./figures.js";
import { displayName } from "./pretty.js";
import { type Column, table } from "./table.js";
import { asLines, paragraph, type Theme } from "./theme.js";

export interface KernelView {
  readonly demangle: Demangle;
  /** Whether each kernel is followed by its parameters. */
  readonly params: boolean;
  readonly theme: Theme;
  /** The names of kernels that are not shown, which a label must not mean either. */
  readonly others?: readonly string[];
}

/** One module's kernels, for people. */
export function prettyBounds(
  file: string,
  kernels: readonly ListedKernel[],
  view: KernelView,
): string {
  const { isa, target, arch } = kernels[0]!;
  const facts = [
    counted(kernels.length, "kernel"),
    isa && `PTX ${isa}`,
    target && `target ${target}`,
    arch !== target && `figures for ${arch}`,
  ];
  const heading = `${view.theme.paint("bold", displayName(file))}: ${facts.filter(Boolean).join(", ")}`;
  const lines = kernelTable(kernels, view, (name) => [
    { title: "line", cell: ({ line }) => line, alignRight: true },
    name,
    { title: "block", cell: showBlock },
    { title: "min/SM", cell: ({ minnctapersm }) => minnctapersm, alignRight: true },
    { title: "cluster", cell: showCluster },
    { title: "regs\nbudget", cell: ({ registerBudget }) => registerBudget, alignRight: true },
    {
      title: "shared",
      cell: ({ sharedBytes }) => (sharedBytes ? showBytes(sharedBytes) : null),
      alignRight: true,
    },
    { title: "params", cell: ({ paramBytes }) => `${paramBytes ?? "?"} B`, alignRight: true },
  ]);
  return asLines([paragraph(heading, view.theme), ...lines]);
}

/** `columns` gets the column of names, to put it among the others. */
export function kernelTable<Row extends ListedKernel>(
  kernels: readonly Row[],
  { demangle, params, theme, others = [] }: KernelView,
  columns: (name: Column<Row>) => Column<Row>[],
): string[] {
  const name: Column<Row> = {
    title: "kernel",
    cell: (kernel) => demangle(kernel.name),
    isName: true,
    labelledAmong: others.map(demangle),
  };
  const lines = table(kernels, columns(name), theme);
  const titles = lines.splice(0, lines.length - kernels.length);
  return [
    ...titles,
    ...(params
      ? lines.flatMap((row, index) => [row, ...parameterLines(kernels[index]!, theme)])
      : lines),
  ];
}

function parameterLines({ name: kernel, params }: ListedKernel, theme: Theme): string[] {
  if (params.length === 0) return [];
  const indent = " ".repeat(8);
  const lines = table<ListedParameter>(
    params,
    [
      { title: "offset", cell: ({ offset }) => offset ?? "?", alignRight: true },
      { title: "size", cell: ({ size }) => size, alignRight: true },
      { title: "align", cell: ({ align }) => align, alignRight: true },
      {
        title: "type",
        cell: (param) => [showType(param), param.hidden && "hidden"].filter(Boolean).join(", "),
      },
      // Compilers start each name with the kernel's.
      {
        title: "name",
        cell: ({ name }) =>
          name?.startsWith(`${kernel}_`) && kernel.length > 20
            ? `...${name.slice(kernel.length)}`
            : name,
        labelledAmong: [],
      },
    ],
    { ...theme, width: theme.width - indent.length },
  );
  return lines.map((line) => indent + line);
}
