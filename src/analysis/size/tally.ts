import { FATBIN_HEADER_BYTES } from "../../binary/fatbin.js";
import type { Fatbin, Image, Part } from "../../model/package.js";
import { getOrAdd, sum, addAt } from "../../text/group.js";
import { expandedBytes, describeImage } from "../load/select-image.js";

export interface Amount {
  /** As stored in the library. */
  bytes: number;
  expandedBytes: number;
  count: number;
}

export type Section = Part | "metadata";

/** The images of one kind and architecture in one library. */
export interface ImageTally extends Amount {
  readonly library: string | null;
  /** Such as "sm_90 cubin". */
  readonly image: string;
  readonly isPtx: boolean;
  readonly sections: Map<Section, Amount>;
  /** By their names in the file, each with the part of its bytes that is code. */
  readonly kernels: Map<string, Amount & { codeBytes: number }>;
}

/** Where the bytes of device code go, added up a fatbin at a time. */
export class SizeTally {
  readonly images = new Map<string, ImageTally>();
  /** For each library, the bytes that are in no image: the headers of fatbins, and damage. */
  readonly loose = new Map<string | null, number>();

  add({ library, images, origin, bare, isPart }: Fatbin): void {
    addAt(
      this.loose,
      library,
      origin === "container" && !bare && !isPart ? FATBIN_HEADER_BYTES : 0,
    );
    for (const image of images) {
      // Any text is read as a module, and a dump only names its cubins.
      if (
        image.bytes === 0 ||
        (image.kind === "ptx" && image.isa === null && !image.contents?.kernels.length)
      ) {
        addAt(this.loose, library, origin === "text" ? 0 : storedBytes(image));
      } else this.addImage(library, image);
    }
  }

  get kernelNames(): string[] {
    return [...new Set([...this.images.values()].flatMap(({ kernels }) => [...kernels.keys()]))];
  }

  private addImage(library: string | null, image: Image): void {
    const label = describeImage(image);
    const tally = getOrAdd(this.images, `${label} ${library}`, () => ({
      library,
      image: label,
      isPtx: image.kind === "ptx",
      ...nothing(),
      sections: new Map(),
      kernels: new Map(),
    }));
    const header = storedBytes(image) - image.bytes;
    addTo(tally, {
      bytes: storedBytes(image),
      expandedBytes: header + expandedBytes(image),
      count: 1,
    });
    const { sizes, kernels = [] } = image.contents ?? {};
    if (!sizes) return;

    const metadata = { bytes: image.bytes, expandedBytes: expandedBytes(image), count: 1 };
    const parts = Object.keys(sizes.parts) as Part[];
    const shares = sharesOf(
      image,
      image.kind === "ptx"
        ? parts.map((part) => (part === "ptx" ? metadata.expandedBytes : 0))
        : Object.values(sizes.parts),
    );
    for (const [index, share] of shares.entries()) {
      metadata.bytes -= share.bytes;
      metadata.expandedBytes -= share.expandedBytes;
      if (share.expandedBytes > 0) addTo(getOrAdd(tally.sections, parts[index]!, nothing), share);
    }
    if (metadata.expandedBytes > 0) addTo(getOrAdd(tally.sections, "metadata", nothing), metadata);

    for (const [index, share] of sharesOf(image, sizes.kernelBytes).entries()) {
      const { name, compiled } = kernels[index]!;
      const own = getOrAdd(tally.kernels, name, () => ({ ...nothing(), codeBytes: 0 }));
      addTo(own, share);
      own.codeBytes += Math.min(compiled?.codeBytes ?? 0, share.expandedBytes);
    }
  }
}

/** With its header and its padding. */
export function storedBytes({ entryBytes, bytes }: Image): number {
  return entryBytes ?? bytes;
}

/** Of a compressed image, each part has a share in proportion to its expanded bytes. */
export function sharesOf(image: Image, parts: readonly number[]): Amount[] {
  const whole = expandedBytes(image);
  // The sections of a damaged cubin may overlap.
  const scale = whole / Math.max(whole, sum(parts), 1);
  return parts.map((part) => ({
    bytes: Math.floor((scale * part * image.bytes) / (whole || 1)),
    expandedBytes: Math.floor(scale * part),
    count: 1,
  }));
}

export function nothing(): Amount {
  return { bytes: 0, expandedBytes: 0, count: 0 };
}

export function addTo(total: Amount, more: Amount): void {
  total.bytes += more.bytes;
  total.expandedBytes += more.expandedBytes;
  total.count += more.count;
}
