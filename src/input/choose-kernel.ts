import { type DistinctKernel, kernelNames, distinctKernels } from "../analysis/kernel/identity.js";
import { type Fatbin, type KernelCopy, type Package, fatbinsOf } from "../model/package.js";
import { fitsPattern, KernelPattern } from "../names/kernel-pattern.js";
import { Names } from "../names/names.js";
import { groupBy } from "../text/group.js";
import { listedBriefly, printable, quote } from "../text/phrase.js";
import { UsageError } from "../text/usage-error.js";
import { optionalString } from "./options.js";

export interface MemberOption {
  /** Only kernels from the members that match, where a name means several. `*` is the wildcard. */
  readonly member?: string | undefined;
}

/** Each place of a kernel as `--member` takes it. `#2` is the second fatbin of a file. */
export class KernelPlaces {
  private readonly numbers = new Map<Fatbin, number>();

  constructor(private readonly fatbins: readonly Fatbin[]) {
    for (const own of groupBy(fatbins, ({ member }) => member).values()) {
      for (const [index, fatbin] of own.entries()) this.numbers.set(fatbin, index + 1);
    }
  }

  /** The kernels with these names. Throws a UsageError if the member has none of them. */
  select(names: ReadonlySet<string>, member: string | undefined): readonly DistinctKernel[] {
    const kernels = distinctKernels(this.fatbins).filter(({ name }) => names.has(name));
    if (optionalString("member", member) === undefined) return kernels;
    const matches = ({ fatbin }: KernelCopy): boolean =>
      [fatbin.member ?? "", this.numbered(fatbin)].some(
        (path) => fitsPattern(member!, path) || fitsPattern(`*/${member}`, path),
      );
    const chosen = kernels
      .map((kernel) => ({ ...kernel, copies: kernel.copies.filter(matches) }))
      .filter(({ copies }) => copies.length > 0);
    if (chosen.length > 0 || kernels.length === 0) return chosen;
    throw new UsageError(
      `no member that matches ${quote(member!)} has the kernel. It is in ${this.list(kernels)}.`,
    );
  }

  /** For kernels of one name that would give different answers. */
  ambiguity(name: string, kernels: readonly DistinctKernel[]): UsageError {
    return new UsageError(
      `${name} means ${kernels.length} different kernels, in ${this.list(kernels)}. Choose one with --member.`,
    );
  }

  private list(kernels: readonly DistinctKernel[]): string {
    const byMember = groupBy(
      kernels.map(({ copies }) => copies[0]!.fatbin),
      ({ member }) => member,
    );
    const places = [...byMember].flatMap(([member, own]) =>
      member !== null && own.length === 1 ? member : own.map((fatbin) => this.numbered(fatbin)),
    );
    return listedBriefly(places.map((place) => `\`${printable(place)}\``).sort(), 8);
  }

  private numbered(fatbin: Fatbin): string {
    return `${fatbin.member ?? ""}#${this.numbers.get(fatbin)}`;
  }
}

/** The names of a file's kernels that a pattern means, or all. They can then be demangled. */
export async function namesMeant(
  file: Package,
  names: Names,
  pattern: KernelPattern | undefined,
): Promise<Set<string>> {
  const all = kernelNames(fatbinsOf(file));
  await names.prepare(all);
  return pattern?.select(all) ?? all;
}
