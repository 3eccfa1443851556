import type { KernelRow } from "../analysis/kernel/merge-kernels.js";
import type { SortKey } from "../analysis/kernel/ranking.js";
import type { Demangle } from "../names/demangler.js";
import { counted } from "../text/phrase.js";
import { kernelTable, type KernelView } from "./bounds.js";
import { figureColumns } from "./container.js";
import { type Block, markdownTable } from "./markdown.js";
import { displayName } from "./pretty.js";
import type { Column } from "./table.js";
import { sectionsOf, wrap } from "./theme.js";

/** The kernels of any number of files, for one table. */
export interface KernelList {
  readonly rows: readonly FileKernel[];
  /** How many there were before `--top`. */
  readonly total: number;
  readonly files: number;
  readonly sort: SortKey | undefined;
  /** Whether some rows stand for several images. */
  readonly isMerged: boolean;
}

export type FileKernel = KernelRow & { readonly file: string };

function listColumns(
  { rows, files, sort }: KernelList,
  name: Column<FileKernel>,
): Column<FileKernel>[] {
  const placeOf = ({ file, member }: FileKernel): string =>
    files > 1 ? displayName(file) + (member ? `(${member})` : "") : (member ?? "");
  const hasPlaces = files > 1 || rows.some(({ member }) => member !== rows[0]!.member);
  return [
    { title: "file", cell: (row) => (hasPlaces ? placeOf(row) : null), isName: true },
    name,
    ...figureColumns(sort),
  ];
}

function listTitle({ rows, total, files, sort }: KernelList): string {
  const cut = rows.length < total ? `${rows.length} of ` : "";
  return `${cut}${counted(total, "kernel")} in ${counted(files, "file")}${sort ? `, the worst ${sort === "code" || sort === "shared" ? `${sort} size` : sort} first` : ""}`;
}

const MERGED =
  "Each figure is the worst of the kernel's images. Use --gpu for the figures on one GPU.";

export function prettyKernelList(list: KernelList, view: KernelView): string {
  return sectionsOf([
    [
      view.theme.paint("bold", listTitle(list)),
      ...(list.rows.length > 0
        ? kernelTable(list.rows, view, (name) => listColumns(list, name))
        : []),
    ],
    list.isMerged ? [wrap(MERGED, view.theme.width, "")] : [],
  ]);
}

export function kernelListMarkdown(list: KernelList, demangle: Demangle): Block[] {
  const name: Column<FileKernel> = {
    title: "kernel",
    cell: (kernel) => demangle(kernel.name),
    isName: true,
  };
  return [
    `### ${listTitle(list)}`,
    markdownTable(list.rows, listColumns(list, name)),
    list.isMerged && MERGED,
  ];
}
