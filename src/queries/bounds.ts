import { listKernel } from "../analysis/kernel/kernels.js";
import { ranked, type Ranking, SORT_KEYS } from "../analysis/kernel/ranking.js";
import { bestOccupancy } from "../analysis/launch/block-sizes.js";
import { Reader } from "../input/reader.js";
import { nothingLoads } from "../report/sentences/failure.js";
import { copiesOf } from "../analysis/load/loaded-kernel.js";
import { resolve } from "../analysis/load/resolve.js";
import { ARCH_RULES, type Destination } from "../analysis/module/compatibility.js";
import type { AnyInput } from "../input/folder.js";
import type { ListedKernel } from "../model/kernel.js";
import type { Fatbin, KernelCopy } from "../model/package.js";
import type { KernelPattern } from "../names/kernel-pattern.js";
import { Names } from "../names/names.js";
import { GpuArch } from "../targets/gpu-arch.js";
import { capabilityOf } from "../targets/gpus.js";
import { type Target } from "../targets/target.js";
import { requireCount, type Some, requireChoice } from "../text/argument.js";
import { warning } from "../text/diagnostic.js";
import { UsageError } from "../text/usage-error.js";
import { ContentsSummary, type ImageGroup } from "../analysis/size/contents-summary.js";
import { type FileResult } from "../input/file-result.js";
import {
  flagOf,
  optionalArch,
  optionalPattern,
  gpusOf,
  driverOf,
  type ReadOptions,
} from "../input/options.js";

export interface BoundsOptions extends Ranking {
  /** Gives the offsets and budgets of PTX for this, and lists only the images of a binary for it. */
  readonly arch?: GpuArch | string | undefined;
  /** Lists only the images that these GPUs would load. */
  readonly gpu?: Some<Target | string>;
  /** A name, mangled or not, with `*` as the wildcard. */
  readonly kernel?: string | undefined;
  /** Adds `demangled` to each kernel. */
  readonly demangle?: boolean | undefined;
}

export interface BoundsResult extends FileResult {
  readonly kernels: readonly ListedKernel[];
  /** For a binary: all that it holds, listed or not. */
  readonly contents?: readonly ImageGroup[];
}

/** Gets kernels of one image. `inContainer` is false for the modules of a text file. */
export type KernelSink = (
  kernels: readonly ListedKernel[],
  inContainer: boolean,
) => void | Promise<void>;

/** Lists the kernels of any number of files. It hands them on as it reads: a library has too many to hold. */
export class KernelLister {
  readonly names = new Names();
  readonly pattern: KernelPattern | undefined;
  private readonly destinations: readonly Destination[];
  private readonly driver: number | undefined;
  private readonly demangles: boolean;
  private readonly ranking: Ranking;

  constructor({ arch, gpu, kernel, demangle, sort, top }: BoundsOptions) {
    if (sort !== undefined) requireChoice("sort", sort, SORT_KEYS);
    if (top !== undefined) requireCount("top", top, 1);
    if (sort === "occupancy" && gpu === undefined) {
      throw new UsageError("occupancy depends on the GPU. Name one with --gpu.");
    }
    this.ranking = { sort, top };
    if (arch !== undefined && gpu !== undefined) {
      throw new UsageError("give an architecture or a GPU, not both");
    }
    this.destinations = gpu === undefined ? [optionalArch(arch) ?? []].flat() : gpusOf(gpu);
    this.driver = driverOf({ gpu });
    this.pattern = optionalPattern(kernel, this.names);
    this.demangles = flagOf("demangle", demangle);
  }

  /** As `list`, in the order and the number that were asked for. */
  async listRanked(
    input: AnyInput,
    options: ReadOptions,
    sink: (kernels: readonly ListedKernel[]) => void,
  ): Promise<Omit<BoundsResult, "kernels">> {
    const { sort, top = Infinity } = this.ranking;
    if (!sort && top === Infinity) return this.list(input, options, sink);
    let kept: ListedKernel[] = [];
    const result = await this.list(input, options, (kernels) => {
      for (const kernel of kernels) kept.push(kernel);
      if (kept.length > 2 * top) kept = ranked(kept, this.ranking);
    });
    sink(ranked(kept, this.ranking));
    return result;
  }

  async list(
    input: AnyInput,
    options: ReadOptions,
    sink: KernelSink,
  ): Promise<Omit<BoundsResult, "kernels">> {
    const { destinations, driver } = this;
    const about = destinations.length > 0 ? "loaded" : "linked";
    const reader = new Reader({ about, destinations, driver }, options);
    const summary = new ContentsSummary();
    /** Kernels that match only by a short name, and so count only if the file has nothing better. */
    const deferred: Parameters<KernelSink>[] = [];
    let hasFullMatch = false;
    for await (const [copies, to] of this.copiesOf(input, reader, summary)) {
      const { full, short } = await this.matching(copies, to);
      const inContainer = copies[0]?.fatbin.origin === "container";
      hasFullMatch ||= full.length > 0;
      if (full.length > 0) await sink(full, inContainer);
      if (short.length > 0 && !hasFullMatch) deferred.push([short, inContainer]);
    }
    for (const batch of hasFullMatch ? [] : deferred) await sink(...batch);
    const contents = summary.result();
    return { ...reader.diagnostics.result(), ...(contents.length > 0 && { contents }) };
  }

  /** The kernels of one image at a time. For text, an architecture only sets the layout. */
  private async *copiesOf(
    input: AnyInput,
    reader: Reader,
    summary: ContentsSummary,
  ): AsyncGenerator<[KernelCopy[], Destination | undefined]> {
    const { destinations, driver } = this;
    const [first] = destinations;
    const alternatives: Fatbin[] = [];
    for await (const fatbin of reader.read(input)) {
      const { origin, images, isLeftOver } = fatbin;
      if (origin === "container") summary.add(fatbin);
      if (first && (origin === "container" || !(first instanceof GpuArch))) {
        alternatives.push(fatbin);
      } else {
        for (const image of isLeftOver ? [] : images) {
          yield [copiesOf({ fatbin, image, kernels: image.contents?.kernels ?? [] }), first];
        }
      }
    }
    const file = { libraries: reader.librariesWith(alternatives) };
    for (const to of alternatives.length > 0 ? destinations : []) {
      const loads = resolve(file, to, driver);
      for (const load of loads) yield [copiesOf(load), to];
      if (loads.some(({ image }) => image)) continue;
      reader.diagnostics.add([warning(ARCH_RULES.incompatibleTarget, nothingLoads(file, to))]);
    }
  }

  private async matching(
    copies: readonly KernelCopy[],
    to: Destination | undefined,
  ): Promise<Record<"full" | "short", ListedKernel[]>> {
    const { pattern, names, demangles, destinations } = this;
    if (pattern || demangles) await names.prepare(copies.map(({ definition }) => definition.name));
    const groups: Record<"full" | "short", ListedKernel[]> = { full: [], short: [] };
    for (const copy of copies) {
      const { name } = copy.definition;
      const match = pattern ? pattern.match(name) : "full";
      if (!match) continue;
      const gpu = to instanceof GpuArch ? undefined : to;
      const listing = listKernel(
        copy,
        gpu ? new GpuArch(gpu.sm, copy.image.arch?.suffix) : (to as GpuArch | undefined),
      );
      const kernel = gpu
        ? Object.assign(listing, {
            occupancy: bestOccupancy(listing, gpu),
            ...(destinations.length > 1 && { gpu: capabilityOf(gpu.sm) }),
          })
        : listing;
      groups[match].push(
        demangles
          ? Object.assign({ name, demangled: names.demangleOrThrow(name) }, kernel)
          : kernel,
      );
    }
    return groups;
  }
}
