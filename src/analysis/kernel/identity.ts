import type { KernelDefinition } from "../../model/kernel.js";
import type { Fatbin, KernelCopy } from "../../model/package.js";
import { getOrAdd, groupBy } from "../../text/group.js";

/** Each kernel of each image that was opened. */
export function copiesIn(fatbins: readonly Fatbin[]): KernelCopy[] {
  return fatbins.flatMap((fatbin) =>
    fatbin.images.flatMap(
      (image) => image.contents?.kernels.map((definition) => ({ definition, image, fatbin })) ?? [],
    ),
  );
}

/** One kernel of one library, with each copy that the library has of it. */
export interface DistinctKernel {
  /** Equal for the same kernel in another library. */
  readonly id: string;
  readonly name: string;
  readonly library: string | null;
  readonly copies: readonly KernelCopy[];
}

/**
 * Two kernels are the same if they have one name and the same parameter sizes, and neither is local
 * to its fatbin. Within a fatbin the name is enough, since its images come from one source.
 */
export function distinctKernels(fatbins: readonly Fatbin[]): DistinctKernel[] {
  const kernels: DistinctKernel[] = [];
  const libraries = new Map<
    string | null,
    Map<string, DistinctKernel & { copies: KernelCopy[] }>
  >();
  for (const [index, fatbin] of fatbins.entries()) {
    const { library } = fatbin;
    const known = getOrAdd(libraries, library, () => new Map());
    for (const [name, copies] of groupBy(copiesIn([fatbin]), ({ definition }) => definition.name)) {
      const sizes = copies.some(isLocal)
        ? [`#${index}`]
        : new Set(copies.map(({ definition }) => sizesOf(definition)));
      const ids = [...sizes].map((each) => `${name} ${each}`);
      const earlier = ids.map((id) => known.get(id)).find(Boolean);
      const kernel = earlier ?? { id: ids[0]!, name, library, copies };
      if (earlier) earlier.copies.push(...copies);
      else kernels.push(kernel);
      for (const id of ids) known.set(id, kernel);
    }
  }
  return kernels;
}

/** The sizes of the parameters that a cubin would record, as text to compare. */
export function sizesOf({ params }: Pick<KernelDefinition, "params">): string {
  return params.reduce(
    (text, { hidden, size }) => (hidden || size === 0 ? text : `${text}${size},`),
    "",
  );
}

/** Equal for the copies of a kernel, unless they differ in their parameters. */
export function copyKeyOf(kernel: Pick<KernelDefinition, "name" | "params">): string {
  return `${kernel.name} ${sizesOf(kernel)}`;
}

/**
 * A dump has lost the borders of its fatbins, and so has a run of bare cubins in a program's data.
 * In a set of PTX files, a program looks each kernel up by its name, whatever its linkage.
 * With `-rdc`, a static kernel gets a name of its own, which its linked copy keeps.
 */
function isLocal({ definition: { isLocal: local, name }, fatbin }: KernelCopy): boolean {
  const hasBorders = {
    dump: false,
    text: fatbin.member === null,
    container: !(fatbin.bare && fatbin.role === "data"),
  }[fatbin.origin];
  return local && hasBorders && !name.startsWith("__nv_static_");
}

export function isProbe({ copies }: DistinctKernel): boolean {
  return copies.every(({ definition }) => definition.isProbe);
}

/** The name of each kernel in the images that were opened. */
export function kernelNames(fatbins: readonly Fatbin[]): Set<string> {
  return new Set(copiesIn(fatbins).map(({ definition }) => definition.name));
}
