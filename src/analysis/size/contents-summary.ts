import { byArch, describeImage } from "../load/select-image.js";
import type { Fatbin, ImageKind, ImageLabel } from "../../model/package.js";

/** The images of one kind and architecture. */
export interface ImageGroup {
  readonly image: ImageKind;
  readonly arch: string | null;
  readonly count: number;
  /** As stored, so perhaps compressed. */
  readonly bytes: number;
  /** Distinct names in the images that were opened. Null if none was. */
  readonly kernels: number | null;
}

const KINDS: readonly ImageKind[] = ["cubin", "ptx", "lto", "unknown"];

interface Tally {
  readonly label: ImageLabel;
  count: number;
  bytes: number;
  names?: Set<string>;
}

/** What a binary holds, added up a fatbin at a time. */
export class ContentsSummary {
  private readonly groups = new Map<string, Tally>();

  add({ images, isLeftOver }: Fatbin): void {
    for (const { contents, ...label } of isLeftOver ? [] : images) {
      const key = describeImage(label);
      const group: Tally = this.groups.get(key) ?? { label, count: 0, bytes: 0 };
      this.groups.set(key, group);
      group.count++;
      group.bytes += label.bytes;
      if (contents) group.names ??= new Set();
      for (const { name } of contents?.kernels ?? []) group.names!.add(name);
    }
  }

  result(): ImageGroup[] {
    return [...this.groups.values()]
      .sort(
        ({ label: a }, { label: b }) =>
          KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) || byArch(a, b),
      )
      .map(({ label, count, bytes, names }) => ({
        image: label.kind,
        arch: label.arch?.toNvccArch() ?? null,
        count,
        bytes,
        kernels: names?.size ?? null,
      }));
  }
}
