import type { Fatbin, Image, Library } from "../../model/package.js";
import { driverForCubin } from "../../targets/drivers.js";
import { type Gpu, GPUS } from "../../targets/gpus.js";
import { getOrAdd, sum, addAt, groupBy } from "../../text/group.js";
import { isObject } from "../load/device-link.js";
import { byPreference, isCode, withoutContents, describeImage } from "../load/select-image.js";
import { type Drop, unneededCubins, unusedPtx, withOwnKernels } from "./droppable.js";
import { sharesOf, storedBytes } from "./tally.js";

export type AdviceKind =
  "unneeded-cubins" | "unused-ptx" | "uncompressed" | "repeated-kernels" | "debug-info";

/** What one change to the build would save, and what it would cost. */
export interface Saving {
  readonly kind: AdviceKind;
  readonly bytes: number;
  /** An estimate for the package, if that is compressed. */
  readonly downloadBytes: number | null;
  /** The images that would go, and those that would stay, each kind once, with how many fatbins have it. */
  readonly gone: readonly Image[];
  readonly kept: readonly { readonly image: Image; readonly count: number }[];
  readonly gpus: Omit<Drop, "indexes">;
  /** The kernels with needless copies, the most costly first. */
  readonly kernels: readonly string[];
  /** The driver that the file's cubins already need. */
  readonly driver: number;
}

/**
 * What `--compress-mode size` leaves of an image, by how it is stored now.
 * Source: `npm run test:size`, with nvcc 13.0.
 */
const LEFT_BY_ZSTD = { stored: 0.2, lz4: 0.6, zstd: 0.7 } as const;

/** What that mode leaves of stored images, against what a wheel's deflate leaves. The source is the same. */
const ZSTD_AGAINST_DEFLATE = 0.65;

const FATES = ["lost", "jit", "older"] as const;

/** The bytes of one library, by how they are stored: a wheel's own compression shrinks only the plain ones. */
interface Stored {
  plain: number;
  compressed: number;
}

class Total {
  readonly libraries = new Map<string | null, Stored>();
  readonly gone = new Map<string, Image>();
  readonly kept = new Map<string, { image: Image; count: number }>();
  readonly drops = new Set<Drop>();
  readonly kernels = new Map<string, number>();

  add(library: string | null, { compressed }: Pick<Image, "compressed">, bytes: number): void {
    getOrAdd(this.libraries, library, () => ({ plain: 0, compressed: 0 }))[
      compressed ? "compressed" : "plain"
    ] += bytes;
  }
}

/** Finds what could go, a fatbin at a time. The savings overlap. */
export class Savings {
  private readonly totals = new Map<AdviceKind, Total>();
  /** For each library, the bytes of the images that are compressed already. */
  private readonly compressedBytes = new Map<string | null, number>();
  /** The driver that the cubins need as they are. PTX beside them is for later GPUs. */
  private driver = 0;
  /** A library has few different lists of images, and many fatbins. */
  private readonly drops = new Map<string, readonly [cubins: Drop, ptx: Drop]>();
  /** For the current library: each kernel's name, and the images and sizes that it was seen with. */
  private seen = { library: null as string | null, copies: new Map<string, Set<string>>() };

  constructor(private readonly gpus: readonly Gpu[]) {}

  add(fatbin: Fatbin): void {
    // PTX text has no build flags, and a dump does not show the sizes in its library.
    if (fatbin.origin !== "container") return;
    this.addDrops(fatbin);
    // No header gives zstd's level. But that mode leaves no cubin stored, so beside one, the level is the default.
    const hasStored = fatbin.images.some(({ kind, compressed }) => kind === "cubin" && !compressed);
    for (const image of fatbin.images) {
      const { library } = fatbin;
      const { entryBytes, compressed, bytes, contents } = image;
      const cuda = contents?.cuda;
      if (cuda) this.driver = Math.max(this.driver, driverForCubin(cuda));
      if (compressed) addAt(this.compressedBytes, library, storedBytes(image));
      const isReadable = entryBytes && isCode(image) && image.state !== "unreadable";
      if (isReadable && (hasStored || compressed?.with !== "zstd")) {
        const total = this.totalOf("uncompressed");
        const left = Math.round(bytes * LEFT_BY_ZSTD[compressed?.with ?? "stored"]);
        total.add(library, image, bytes);
        total.add(library, { compressed: { with: "zstd", from: bytes } }, -left);
      }
      if (!contents?.sizes) continue;
      const [debug] = sharesOf(image, [contents.sizes.parts.debug]);
      this.totalOf("debug-info").add(library, image, debug!.bytes);
      // The objects of `-rdc` repeat what their device link has.
      if (!isObject(fatbin)) this.addRepeats(library, image);
    }
  }

  /** The largest first. */
  result(all: readonly Library[]): Saving[] {
    const packed = new Map(all.map((library) => [library.path, library.packed]));
    const savings = [...this.totals].map(([kind, total]) => this.savingOf(kind, total, packed));
    // Dropping all the code is no advice.
    return savings
      .filter(
        ({ kind, bytes, kept }) => bytes > 0 && (kind !== "unneeded-cubins" || kept.length > 0),
      )
      .sort((a, b) => b.bytes - a.bytes);
  }

  private savingOf(
    kind: AdviceKind,
    total: Total,
    packed: Map<string | null, Library["packed"]>,
  ): Saving {
    const { libraries, gone, kept, drops, kernels } = total;
    // A GPU counts under the worst that any fatbin does to it.
    const fates = groupBy(GPUS, (gpu) =>
      FATES.find((fate) => [...drops].some((drop) => drop[fate].includes(gpu))),
    );
    const [lost = [], jit = [], older = []] = FATES.map((fate) => fates.get(fate));
    const downloads = [...libraries].map(([library, { plain, compressed }]) => {
      const asPacked = plain * this.packingOf(library, packed.get(library));
      return kind === "uncompressed"
        ? asPacked * (1 - ZSTD_AGAINST_DEFLATE) + compressed + plain * LEFT_BY_ZSTD.stored
        : asPacked + compressed;
    });
    const isPacked = [...libraries.keys()].some((library) => packed.get(library));
    return {
      kind,
      bytes: sum([...libraries.values()].map(({ plain, compressed }) => plain + compressed)),
      downloadBytes: isPacked ? Math.max(Math.round(sum(downloads)), 0) : null,
      gone: [...gone.values()].sort(byPreference),
      kept: [...kept.values()],
      gpus: { lost, jit, older },
      driver: this.driver,
      kernels: [...kernels].sort(([, a], [, b]) => b - a).map(([name]) => name),
    };
  }

  /** What the package's compression leaves of a library's bytes that are not yet compressed. */
  private packingOf(library: string | null, packed: Library["packed"]): number {
    const compressed = this.compressedBytes.get(library) ?? 0;
    return packed
      ? Math.min(Math.max((packed.packedBytes - compressed) / (packed.bytes - compressed), 0), 1)
      : 1;
  }

  private totalOf(kind: AdviceKind): Total {
    return getOrAdd(this.totals, kind, () => new Total());
  }

  private addDrops(fatbin: Fatbin): void {
    const { library, images } = fatbin;
    const key = images
      .map((image) => `${describeImage(image)} ${image.isa} ${image.compressed?.with}`)
      .join();
    const special = this.gpus.length > 0 ? [] : withOwnKernels(fatbin);
    const drops = getOrAdd(this.drops, `${key} ${special.join()}`, () => {
      const labels = { ...fatbin, images: images.map(withoutContents) };
      return [unneededCubins(labels, this.gpus, special), unusedPtx(labels, this.gpus)] as const;
    });
    for (const [at, drop] of drops.entries()) {
      const total = this.totalOf(at === 0 ? "unneeded-cubins" : "unused-ptx");
      total.drops.add(drop);
      for (const [index, image] of images.entries()) {
        const label = isCode(image) && image.arch && describeImage(image);
        if (!label) continue;
        if (drop.indexes.includes(index)) {
          total.add(library, image, storedBytes(image));
          getOrAdd(total.gone, label, () => withoutContents(image));
        } else {
          getOrAdd(total.kept, label, () => ({ image: withoutContents(image), count: 0 })).count++;
        }
      }
    }
  }

  /** Two copies are taken for one kernel if they have one name and as much code. */
  private addRepeats(library: string | null, image: Image): void {
    if (this.seen.library !== library) this.seen = { library, copies: new Map() };
    const { kernels, sizes } = image.contents!;
    const [label, total] = [describeImage(image), this.totalOf("repeated-kernels")];
    for (const [index, { bytes }] of sharesOf(image, sizes!.kernelBytes).entries()) {
      const { name, compiled, isLocal, params } = kernels[index]!;
      const copies = getOrAdd(this.seen.copies, name, () => new Set());
      const copy = `${label} ${params.length} ${compiled?.codeBytes ?? (isLocal && Math.round(sizes!.kernelBytes[index]! / 256))}`;
      if (copies.size < copies.add(copy).size) continue;
      total.add(library, image, bytes);
      addAt(total.kernels, name, bytes);
    }
  }
}
