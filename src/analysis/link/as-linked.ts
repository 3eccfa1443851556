import type { KernelDefinition } from "../../model/kernel.js";
import {
  type Fatbin,
  fatbinsOf,
  type Image,
  type Package,
  withContents,
} from "../../model/package.js";
import type { CompiledSymbol } from "../../model/symbol.js";
import type { GpuArch } from "../../targets/gpu-arch.js";
import { closure } from "../../text/graph.js";
import { getOrAdd, groupBy, sum, largest } from "../../text/group.js";
import { byPreference, fits } from "../load/select-image.js";
import { endOf } from "../module/bodies.js";
import { comesFromDriver } from "../module/symbols.js";

/** An object of `-rdc` that waits for its device link: a file of its own, or a member of an archive. */
export function awaitsLink({ role, bare, host, images: [first] }: Fatbin): boolean {
  return host ? host.kind === "object" && role === "unlinked" : !!bare && !!first?.contents?.object;
}

/** A package whose objects are as nvlink would leave them, given each other and those of `others`. */
export function asLinked<P extends Package>(file: P, others: readonly Package[] = []): P {
  const own = fatbinsOf(file).filter(awaitsLink);
  if (own.length === 0) return file;
  const foreign = others.flatMap(fatbinsOf).filter(awaitsLink);
  const links = new Map<string, ObjectLink>();
  return withContents(file, (contents, image, fatbin) => {
    const { arch } = image;
    if (!arch || !awaitsLink(fatbin)) return contents;
    const link = getOrAdd(links, `${fatbin.library} ${arch.toString()}`, () => {
      const isBeside = ({ library }: Fatbin): boolean => library === fatbin.library;
      const far = [...own.filter((other) => !isBeside(other)), ...foreign];
      return new ObjectLink(own.filter(isBeside), far, arch);
    });
    const kernels = contents.kernels.map((kernel) => link.kernelOf(image, kernel));
    return { ...contents, kernels, unresolved: link.unresolvedIn(image) };
  });
}

/** A symbol, in the image that defines it. PTX has no figures yet. */
interface Definition {
  readonly image: Image;
  readonly symbol: CompiledSymbol | undefined;
}

/** The objects of one architecture. Of a library's own, the first that defines a name counts. Where other files differ on one, its figures are not known. */
class ObjectLink {
  private readonly exported = new Map<string, Definition>();
  private readonly defined = new Map<Image, Map<string, Definition>>();
  private readonly pointers: Map<string, { image: Image; name: string }[]>;
  private readonly depths = new Map<Definition, number>();

  constructor(own: readonly Fatbin[], others: readonly Fatbin[], arch: GpuArch) {
    const imageOf = ({ images }: Fatbin): Image | [] =>
      images
        .filter((image) => image.contents && fits(image, arch))
        .sort(byPreference)
        .at(-1) ?? [];
    const [near, far] = [own.flatMap(imageOf), others.flatMap(imageOf)];
    const exportsOf = (image: Image): [string, Definition][] =>
      [...this.definedIn(image)].filter(([, { symbol }]) => !symbol?.isLocal);
    for (const [name, each] of far.flatMap(exportsOf)) {
      const isSame =
        JSON.stringify((this.exported.get(name) ?? each).symbol) === JSON.stringify(each.symbol);
      this.exported.set(name, isSame ? each : { ...each, symbol: undefined });
    }
    for (const [name, each] of near.toReversed().flatMap(exportsOf)) this.exported.set(name, each);
    const images = [...near, ...far];
    this.pointers = groupBy(
      images.flatMap(
        (image) => image.contents!.object?.pointers.map((each) => ({ ...each, image })) ?? [],
      ),
      ({ prototype }) => prototype,
    );
  }

  /** What no object defines, of all that this one and those that it needs use. */
  unresolvedIn(image: Image): string[] {
    const usedBy = ({ contents }: Image): readonly string[] => contents!.unresolved;
    const needed = closure([image], (each) =>
      usedBy(each).flatMap((name) => this.exported.get(name)?.image ?? []),
    );
    return [...new Set([...needed].flatMap(usedBy))].filter((name) => !this.exported.has(name));
  }

  /** Source of the figures: `nvlink -v`. None is known if the code of a callee is not. */
  kernelOf(image: Image, kernel: KernelDefinition): KernelDefinition {
    const root = this.definedIn(image).get(kernel.name);
    // One that has its stack has been linked already, with fewer objects.
    if (!root || kernel.compiled?.stackBytes !== null || kernel.compiled.isRecursive) return kernel;
    const reached = [...closure<Definition | undefined>([root], (each) => this.calleesOf(each))];
    const symbols = reached.flatMap((each) => each?.symbol ?? []);
    if (symbols.length < reached.length) {
      return { ...kernel, compiled: { ...kernel.compiled, registers: null, spills: null } };
    }
    const most = (figure: "registers" | "barriers"): number =>
      largest([kernel.compiled!, ...symbols].map((each) => each[figure] ?? 0));
    const stack = this.depthOf(root);
    const shared = new Map(
      symbols.flatMap((each) => each.shared.map((variable) => [variable.name, variable])),
    );
    return {
      ...kernel,
      sharedBytes: endOf([{ size: kernel.sharedBytes, align: 1 }, ...shared.values()]),
      compiled: {
        ...kernel.compiled,
        registers: most("registers"),
        barriers: most("barriers"),
        spills: symbols.some(({ spills }) => spills === null)
          ? null
          : sum(symbols.map(({ spills }) => spills!)),
        ...(stack === Infinity ? { isRecursive: true } : { stackBytes: stack }),
      },
    };
  }

  private definedIn(image: Image): Map<string, Definition> {
    const { object, exports } = image.contents!;
    return getOrAdd(
      this.defined,
      image,
      () =>
        new Map<string, Definition>([
          ...exports.map(({ name }) => [name, { image, symbol: undefined }] as const),
          ...(object?.symbols ?? []).map((symbol) => [symbol.name, { image, symbol }] as const),
        ]),
    );
  }

  /** A callee that no object defines is `undefined`. */
  private calleesOf(caller: Definition | undefined): (Definition | undefined)[] {
    if (!caller?.symbol) return [];
    const { image, symbol } = caller;
    return [
      ...symbol.calls.filter((name) => !comesFromDriver(name)).map((name) => ({ image, name })),
      ...symbol.callsAny.flatMap((prototype) => this.pointers.get(prototype) ?? []),
    ].map((use) => this.definedIn(use.image).get(use.name) ?? this.exported.get(use.name));
  }

  /** The frames on the deepest path, or Infinity with recursion. It does not recurse itself, so a chain can be any length. */
  private depthOf(root: Definition): number {
    const { depths } = this;
    const path = depths.has(root) ? [] : [root];
    for (let caller; (caller = path.at(-1));) {
      // A callee that is still on the path closes a cycle.
      depths.set(caller, Infinity);
      const callees = this.calleesOf(caller) as Definition[];
      const next = callees.find((callee) => !depths.has(callee));
      if (next) path.push(next);
      else {
        const deepest = largest(callees.map((callee) => depths.get(callee)!));
        depths.set(path.pop()!, caller.symbol!.frameBytes + deepest);
      }
    }
    return depths.get(root)!;
  }
}
