import { compareVersions } from "../syntax/version.js";
import { requireArgument, requireString } from "../text/argument.js";
import { listed, quote } from "../text/phrase.js";
import { UsageError } from "../text/usage-error.js";
import { ARCHITECTURES, currentBase, RENAMED, targetMismatch } from "./architectures.js";
import { GpuArch, toArch } from "./gpu-arch.js";

export interface Toolkit {
  readonly cuda: string;
  /** The newest ISA that it reads. */
  readonly isa: string;
  /** The oldest architecture that it assembles for. It reads older targets too. */
  readonly oldestSm: number;
}

// Source: PTX ISA, "Release History". A row is an ISA, and the toolkit and driver branch that brought it.
// prettier-ignore
export const ISAS: readonly (readonly [isa: string, cuda: string, driver?: number])[] = [
  ["1.0", "1.0"], ["1.1", "1.1"], ["1.2", "2.0"], ["1.3", "2.1"], ["1.4", "2.2"], ["1.5", "3.0", 190],
  ["2.0", "3.0", 195], ["2.1", "3.1", 256], ["2.2", "3.2", 260], ["2.3", "4.0", 270],
  ["3.0", "4.1", 285], ["3.1", "5.0", 302], ["3.2", "5.5", 319],
  ["4.0", "6.0", 331], ["4.1", "6.5", 340], ["4.2", "7.0", 346], ["4.3", "7.5", 352],
  // ptxas reads 5.1, which the manual does not list. It is given the next release.
  ["5.0", "8.0", 361], ["5.1", "9.0", 384],
  ["6.0", "9.0", 384], ["6.1", "9.1", 387], ["6.2", "9.2", 396],
  ["6.3", "10.0", 400], ["6.4", "10.1", 418], ["6.5", "10.2", 440],
  ["7.0", "11.0", 445], ["7.1", "11.1", 455], ["7.2", "11.2", 460], ["7.3", "11.3", 465], ["7.4", "11.4", 470],
  ["7.5", "11.5", 495], ["7.6", "11.6", 510], ["7.7", "11.7", 515], ["7.8", "11.8", 520],
  ["8.0", "12.0", 525], ["8.1", "12.1", 530], ["8.2", "12.2", 535], ["8.3", "12.3", 545], ["8.4", "12.4", 550],
  ["8.5", "12.5", 555], ["8.6", "12.7", 565], ["8.7", "12.8", 570], ["8.8", "12.9", 575],
  ["9.0", "13.0", 580], ["9.1", "13.1", 590], ["9.2", "13.2", 595], ["9.3", "13.3", 610], ["9.4", "13.4", 615],
  // From the release notes of CUDA 13.5. Its driver branch is not confirmed.
  ["9.5", "13.5"],
];

/**
 * Each major release that can judge a module: its last minor release, and its oldest architecture.
 */
const MAJOR_RELEASES: readonly (readonly [major: number, lastMinor: number, oldestSm: number])[] = [
  [9, 2, 30],
  [10, 2, 30],
  [11, 8, 35],
  [12, 9, 50],
  [13, 5, 75],
];

/** The manual lists CUDA 12.7, but it was never published. It is accepted, and never advised. */
const UNPUBLISHED: Readonly<Record<string, string>> = { "12.7": "12.8" };

/** From the oldest to the newest. */
export const TOOLKITS: readonly Toolkit[] = MAJOR_RELEASES.flatMap(([major, lastMinor, oldestSm]) =>
  Array.from({ length: lastMinor + 1 }, (_, minor) => {
    const cuda = `${major}.${minor}`;
    const [isa] = ISAS.findLast(([, since]) => compareVersions(since, cuda) <= 0)!;
    return { cuda, isa, oldestSm };
  }),
);

/**
 * What toolkits refuse that others take: from the first release seen to refuse it, up to the first
 * seen to take it again. Source: ptxas 12.0, 12.4, 12.6, 12.8, 12.9, 13.0, 13.1 and 13.2.
 */
const REJECTED_BY_TOOLKIT = {
  "32-bit addresses": { from: "12.4" },
  "non-ASCII in a string": { from: "12.8" },
  "non-ASCII in a comment": { from: "12.8", until: "13.1" },
  "a trailing NUL": { from: "13.0" },
} as const;

export type ToolkitQuirk = keyof typeof REJECTED_BY_TOOLKIT;

export function rejects({ cuda }: Toolkit, what: ToolkitQuirk): boolean {
  const { from, until }: { from: string; until?: string } = REJECTED_BY_TOOLKIT[what];
  return compareVersions(cuda, from) >= 0 && !(until && compareVersions(cuda, until) >= 0);
}

/** The first published toolkit and driver branch that read an ISA. */
export function releaseOf(
  isa: string,
): { readonly cuda: string; readonly driver: number | undefined } | undefined {
  const row = ISAS.find(([known]) => known === isa);
  return row && { cuda: UNPUBLISHED[row[1]] ?? row[1], driver: row[2] };
}

/** Takes `12.9` or `12.9.1`. Throws a UsageError that names the nearest releases. */
export function toolkitNamed(name: string): Toolkit {
  requireArgument(typeof name === "string", "cuda", 'a string such as "12.9"', name);
  const cuda = name.trim().replace(/^(\d+\.\d+)\.\d+$/, "$1");
  const toolkit = TOOLKITS.find((known) => known.cuda === cuda);
  if (toolkit) return toolkit;
  const apart = (known: Toolkit): number =>
    Math.abs(compareVersions(known.cuda, cuda.includes(".") ? cuda : `${cuda}.0`)) || 0;
  const near = TOOLKITS.toReversed()
    .filter((known) => !(known.cuda in UNPUBLISHED))
    .sort((a, b) => apart(a) - apart(b))
    .slice(0, 3)
    .map((known) => known.cuda);
  throw new UsageError(`unknown CUDA toolkit ${quote(name)}. The nearest are ${listed(near)}.`);
}

export function hasArch(toolkit: Toolkit, arch: GpuArch): boolean {
  const firstIsa = ARCHITECTURES.get(arch.toNvccArch())?.firstIsa;
  if (!firstIsa || compareVersions(firstIsa, toolkit.isa) > 0 || arch.base < toolkit.oldestSm) {
    return false;
  }
  // sm_82 is a name that `.target` takes, and no GPU.
  return (
    arch.base !== 82 &&
    !(arch.base === RENAMED.from && compareVersions(toolkit.cuda, RENAMED.since) >= 0)
  );
}

/**
 * The architecture, if the toolkit has it, or with none given, if any does. Throws a UsageError
 * that names the nearest.
 */
export function existingArch(name: GpuArch | string, toolkit?: Toolkit): GpuArch {
  const arch = toArch(name);
  const toolkits = toolkit ? [toolkit] : TOOLKITS;
  if (toolkits.some((candidate) => hasArch(candidate, arch))) return arch;
  if (toolkit && arch.base === RENAMED.from && compareVersions(toolkit.cuda, RENAMED.since) >= 0) {
    const renamed = new GpuArch(RENAMED.to, arch.suffix).toNvccArch();
    throw new UsageError(
      `${arch.toNvccArch()} became ${renamed} in CUDA ${RENAMED.since}. Use that name.`,
    );
  }
  const near = [...new Set(toolkits.flatMap(archsOf))].sort(
    (a, b) => Math.abs(a.base - arch.base) - Math.abs(b.base - arch.base),
  );
  const cause = toolkit ? `CUDA ${toolkit.cuda} does not assemble` : "no known toolkit assembles";
  throw new UsageError(
    `${cause} for ${arch.toNvccArch()}. The nearest are ${listed(near.slice(0, 3).map((other) => other.toNvccArch()))}.`,
  );
}

/** The first and last published toolkits that build for an architecture. */
export function toolkitRange(arch: GpuArch): readonly [first: Toolkit, last: Toolkit] | undefined {
  const all = TOOLKITS.filter(
    (toolkit) => hasArch(toolkit, arch) && !(toolkit.cuda in UNPUBLISHED),
  );
  return all[0] && [all[0], all.at(-1)!];
}

export function archsOf(toolkit: Toolkit): GpuArch[] {
  return [...ARCHITECTURES.values()]
    .map(({ arch }) => arch)
    .filter((arch) => hasArch(toolkit, arch));
}

/** The newest toolkit that has the architecture and reads the ISA, or else the newest of all. */
export function toolkitFor(arch: GpuArch | undefined, isa = "1.0"): Toolkit {
  const fits = (toolkit: Toolkit): boolean =>
    !!arch && hasArch(toolkit, arch) && compareVersions(isa, toolkit.isa) <= 0;
  return TOOLKITS.findLast(fits) ?? TOOLKITS.at(-1)!;
}

/**
 * What a toolkit assembles a `.target` for when nothing is asked: itself, or else the first that
 * takes it.
 */
export function ownArch(target: GpuArch, toolkit: Toolkit): GpuArch {
  if (hasArch(toolkit, target)) return target;
  const renamed = new GpuArch(currentBase(target), target.suffix);
  if (hasArch(toolkit, renamed)) return renamed;
  const known = ARCHITECTURES.has(target.toNvccArch());
  return (known && archsOf(toolkit).find((arch) => !targetMismatch(target, arch))) || target;
}

/** Throws a UsageError unless PTX has had this version. */
export function existingIsa(argument: string, isa: string): string {
  requireString(argument, isa);
  if (ISAS.some(([known]) => known === isa)) return isa;
  throw new UsageError(`there is no PTX ISA ${quote(isa)}. The newest is ${ISAS.at(-1)![0]}.`);
}
