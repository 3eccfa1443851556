import { describeImage } from "../analysis/load/describe-failure.js";
import { byArch } from "../analysis/load/select-image.js";
import type { Fatbin, Image, ImageKind } from "../model/package.js";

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
  readonly label: Image;
  count: number;
  bytes: number;
  names?: Set<string>;
}

/** What a binary holds, added up a fatbin at a time. */
export class ContentsSummary {
  private readonly groups = new Map<string, Tally>();
  /** So that a name is held once, and not once for each architecture. */
  private readonly names = new Map<string, string>();

  add({ images }: Fatbin): void {
    for (const { contents, ...label } of images) {
      const key = describeImage(label);
      const group: Tally = this.groups.get(key) ?? { label, count: 0, bytes: 0 };
      this.groups.set(key, group);
      group.count++;
      group.bytes += label.bytes;
      if (contents) group.names ??= new Set();
      for (const { name } of contents?.kernels ?? []) {
        if (!this.names.has(name)) this.names.set(name, name);
        group.names!.add(this.names.get(name)!);
      }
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
