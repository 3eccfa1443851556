import { withTypesFromName } from "../analysis/args/types-from-name.js";
import { type DistinctKernel } from "../analysis/kernel/identity.js";
import { defaultArch, listKernel, placesOf, withTypes } from "../analysis/kernel/kernels.js";
import { boundsOf } from "../analysis/kernel/merge-kernels.js";
import { resolveFatbin } from "../analysis/load/resolve.js";
import { byArch, fits } from "../analysis/load/select-image.js";
import type { AnyInput } from "../input/folder.js";
import type { ListedKernel } from "../model/kernel.js";
import { type KernelCopy, fatbinsOf } from "../model/package.js";
import { Names } from "../names/names.js";
import { shortenName } from "../names/shorten.js";
import { ARCHS_BY_LAYOUT } from "../targets/allocation.js";
import type { GpuArch } from "../targets/gpu-arch.js";
import { groupBy } from "../text/group.js";
import { quote } from "../text/phrase.js";
import { UsageError } from "../text/usage-error.js";
import { KernelPlaces, type MemberOption, namesMeant } from "../input/choose-kernel.js";
import { countOf, type FileResult, aboutFile } from "../input/file-result.js";
import { optionalArch, optionalPattern, type ReadOptions } from "../input/options.js";
import { readPackage } from "../input/reader.js";

export interface BindingsOptions extends MemberOption {
  /** Needed where the offsets or the bounds depend on the architecture. */
  readonly arch?: GpuArch | string | undefined;
  readonly kernel?: string | undefined;
}

/** Each kernel once, with the layout that a host must use. Throws an InputError if there is none. */
export async function kernelsToBind(
  input: AnyInput,
  options: BindingsOptions & ReadOptions,
): Promise<
  FileResult & { readonly kernels: readonly ListedKernel[]; readonly notes: readonly string[] }
> {
  const arch = optionalArch(options.arch);
  const names = new Names();
  const pattern = optionalPattern(options.kernel, names);
  const file = await readPackage(input, { about: "all", reports: "layout" }, options);
  const [{ result }, meant] = [file, await namesMeant(file, names, pattern)];
  return aboutFile(result, () => {
    if (countOf(result, "error") > 0) {
      throw new UsageError("cannot write bindings for a file with errors");
    }
    pattern?.requireMatch();
    const places = new KernelPlaces(fatbinsOf(file));
    const byName = groupBy(places.select(meant, options.member), ({ name }) => name);
    if (byName.size === 0) throw new UsageError("no kernel is defined here");

    const notes: string[] = [];
    const kernels = [...byName.keys()].map((name) => {
      const shown = quote(shortenName(names.demangle(name), 60));
      const candidates = byName
        .get(name)!
        .map((each) => ({ ...each, copies: copiesFor(each, arch) }))
        .filter(({ copies }) => copies.length > 0);
      if (candidates.length === 0) {
        throw new UsageError(`${shown} has no image for ${arch!.toNvccArch()}`);
      }
      const agreed = candidates.map(({ copies }) => agreedKernel(copies, arch));
      if (new Set(agreed.map((each) => placesOf(each.kernel) + boundsOf(each.kernel))).size > 1) {
        throw places.ambiguity(shown, candidates);
      }
      const { kernel, varies } = agreed[0]!;
      const message = `the ${varies} of ${shown} depend on the architecture`;
      if (varies === "parameter offsets") throw new UsageError(`${message}. Name one with --arch.`);
      if (varies) notes.push(`${message}. These are for ${kernel.arch}; name another with --arch.`);
      const demangled = names.demangleOrThrow(name);
      return { ...withTypesFromName(kernel, demangled), demangled };
    });
    return { ...result, kernels, notes };
  });
}

/** For an architecture: of each fatbin, the image that is loaded, and the PTX, which has the types. */
function copiesFor({ copies }: DistinctKernel, arch: GpuArch | undefined): KernelCopy[] {
  const linked = copies.filter(({ fatbin }) => !fatbin.isLeftOver);
  return (linked.length > 0 ? linked : copies).filter(({ fatbin, image }) => {
    if (!arch || fatbin.origin === "text") return true;
    const ptx = { ...fatbin, images: fatbin.images.filter(({ kind }) => kind === "ptx") };
    return [fatbin, ptx].some((choices) => resolveFatbin(choices, arch).image === image);
  });
}

/** One kernel for all its copies, on every architecture that loads them. */
function agreedKernel(
  copies: readonly KernelCopy[],
  arch: GpuArch | undefined,
): { kernel: ListedKernel; varies: "parameter offsets" | "launch bounds" | false } {
  const layoutsOf = (copy: KernelCopy): ListedKernel[] => {
    const { image } = copy;
    const later =
      image.kind === "ptx"
        ? ARCHS_BY_LAYOUT.filter((other) => !image.arch || fits(image, other))
        : [];
    const archs = arch ? [arch] : [defaultArch(image.arch) ?? later[0], ...later];
    return archs.map((each) => listKernel(copy, each));
  };
  const all = copies.toSorted((a, b) => byArch(b.image, a.image)).flatMap(layoutsOf);
  const [loaded = all[0]!] = all.filter(({ image }) => image === "cubin");

  const differs = (fields: (kernel: ListedKernel) => string): boolean =>
    all.some((kernel) => fields(kernel) !== fields(loaded));
  const varies = differs(placesOf) ? "parameter offsets" : differs(boundsOf) && "launch bounds";
  // With an architecture, only a cubin and its PTX can differ, and the cubin is what runs.
  return { kernel: withTypes(loaded, all), varies: !arch && varies };
}
