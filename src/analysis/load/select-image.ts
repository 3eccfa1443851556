import type { DriverNeed } from "../../model/load.js";
import type { Image } from "../../model/package.js";
import { compareVersions } from "../../syntax/version.js";
import { targetMismatch } from "../../targets/architectures.js";
import { cubinRunsOn, isForeignOnOrin, ORIN } from "../../targets/cubin-reach.js";
import {
  driverForCubin,
  driverForIsa,
  driversOf,
  FIRST_DRIVER_FOR_ZSTD,
} from "../../targets/drivers.js";
import { GpuArch } from "../../targets/gpu-arch.js";
import { releaseOf } from "../../targets/toolkits.js";
import { archOf, type Destination } from "../module/compatibility.js";

/**
 * The image that the driver loads: the newest cubin that runs on the GPU, or else the newest PTX
 * that the GPU and the driver take. With no driver given, any driver that supports the GPU counts.
 */
export function selectImage<I extends Image>(
  images: readonly I[],
  to: Destination,
  driver?: number,
): I | undefined {
  const { first, last } = to instanceof GpuArch ? { first: 0, last: Infinity } : driversOf(to);
  if (driver !== undefined && (driver < first || driver > last)) return undefined;
  const usable = images.filter((image) => {
    const need = fits(image, to) && driverNeed(image, to);
    // Most Orins have an older driver, so "yes" needs the user to name theirs.
    return need && need.branch <= (driver ?? (need.because === "orin" ? 0 : last));
  });
  return usable.sort(byPreference).at(-1);
}

/** Whether the image is for this GPU, given a driver that is new enough. */
export function fits({ kind, arch }: Image, to: Destination): boolean {
  const wanted = archOf(to);
  if (!arch || targetMismatch(arch, wanted)) return false;
  return kind === "cubin" ? cubinRunsOn(arch, wanted) : kind === "ptx";
}

/** The oldest driver that takes an image that fits, as far as the image tells. */
export function driverNeed(image: Image, to: Destination): DriverNeed {
  const need = needOfCode(image, to);
  const isZstd = image.compressed?.with === "zstd" && need.branch < FIRST_DRIVER_FOR_ZSTD;
  return isZstd ? { branch: FIRST_DRIVER_FOR_ZSTD, because: "zstd" } : need;
}

function needOfCode(image: Image, to: Destination): DriverNeed {
  const { kind, arch, isa } = image;
  if (kind === "ptx") return { branch: isa ? driverForIsa(isa) : 0, because: "isa" };
  if (isForeignOnOrin(arch!, archOf(to))) return { branch: ORIN.driver, because: "orin" };
  const cuda = toolkitOf(image);
  return { branch: cuda ? driverForCubin(cuda) : 0, because: "toolkit" };
}

/** The toolkit that built an image, if that is known. That of PTX is the first with its ISA. */
export function toolkitOf({ contents, isa }: Image): string | undefined {
  return contents?.cuda ?? (isa === null ? undefined : releaseOf(isa)?.cuda);
}

/** The image with the newest toolkit. That is its library's: others may be prebuilt by older ones. */
export function newestBuilt(images: readonly Image[]): Image | undefined {
  const rank = (image: Image | undefined): string => (image && toolkitOf(image)) ?? "0.0";
  return images.reduce<Image | undefined>(
    (newest, image) => (compareVersions(rank(image), rank(newest)) > 0 ? image : newest),
    undefined,
  );
}

/** From the least preferred to the most. Of two equal images, the later one comes last. */
export function byPreference(a: Image, b: Image): number {
  return (
    Number(a.kind === "cubin") - Number(b.kind === "cubin") ||
    byArch(a, b) ||
    compareVersions(a.isa ?? "0.0", b.isa ?? "0.0")
  );
}

/** By number, and then from the most general to the most specific: plain, `f`, `a`. */
export function byArch(a: Pick<Image, "arch">, b: Pick<Image, "arch">): number {
  const rank = (arch: GpuArch | undefined): number =>
    arch ? arch.base * 3 + [undefined, "f", "a"].indexOf(arch.suffix) : 0;
  return rank(a.arch) - rank(b.arch);
}

const IMAGE_NOUNS = {
  ptx: "PTX",
  cubin: "cubin",
  lto: "LTO IR",
  unknown: "entry of an unknown kind",
};

/** "sm_90a cubin" */
export function describeImage({
  kind,
  arch,
}: Pick<Image, "kind"> & { readonly arch: Image["arch"] | string | null }): string {
  const name = arch instanceof GpuArch ? arch.toNvccArch() : arch;
  return name ? `${name} ${IMAGE_NOUNS[kind]}` : IMAGE_NOUNS[kind];
}

export function isCode({ kind }: Image): boolean {
  return kind === "ptx" || kind === "cubin";
}

export function expandedBytes({ bytes, compressed }: Image): number {
  return compressed?.from ?? bytes;
}

export function withoutContents(image: Image): Image {
  return image.contents ? { ...image, state: "listed", contents: undefined } : image;
}
