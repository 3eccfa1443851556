import { describeImage } from "../analysis/load/describe-failure.js";
import { resolveFatbin } from "../analysis/load/resolve.js";
import { expandedBytes, toolkitOf } from "../analysis/load/select-image.js";
import type { Fatbin } from "../model/package.js";
import { DRIVER_FOR_ANY_CUBIN, LARGE_PARAMETERS } from "../targets/drivers.js";
import type { Gpu } from "../targets/gpus.js";
import { imagesFor, type Reading } from "./read-package.js";

/** In expanded bytes. Most extensions are read whole within this. */
const ALLOWANCE = 2 ** 19;
/** In expanded bytes. An image with nothing in it is smaller, and must not count as code. */
const SMALL_IMAGE = 2 ** 12;

/**
 * Chooses the few images that confirm what the headers of a library's fatbins say. Opening all that
 * a GPU loads would take several times as long. Each reading needs a choice of its own.
 */
export function samplesFor(gpus: readonly Gpu[], driver: number | undefined): Reading["opens"] {
  const all = imagesFor(gpus, driver);
  // Only an opened cubin shows the large parameters that such a driver refuses.
  if ((driver ?? Infinity) < LARGE_PARAMETERS.firstDriver) return all;
  // A sample shows the toolkit, which with a new driver is not worth the time of a large image.
  const largestSample = (driver ?? Infinity) < DRIVER_FOR_ANY_CUBIN ? Infinity : ALLOWANCE;
  const used = new Map<string | null, number>();
  const samples = new Map<string, Fatbin>();
  const whole = new WeakSet<Fatbin>();
  return (fatbin) => {
    const { library, bare } = fatbin;
    const wanted = all(fatbin);
    if (wanted.length === 0) return wanted;
    const total = [...new Set(wanted)].reduce(
      (sum, image) => sum + expandedBytes(image),
      used.get(library) ?? 0,
    );
    if (!whole.has(fatbin) && total <= ALLOWANCE) {
      used.set(library, total);
      whole.add(fatbin);
    }
    if (whole.has(fatbin) || bare) return wanted;
    const first = wanted[0]!;
    const build = buildOf(fatbin);
    if (!samples.has(build) && expandedBytes(first) <= largestSample) samples.set(build, fatbin);
    if (samples.get(build) !== fatbin) return expandedBytes(first) <= SMALL_IMAGE ? [first] : [];
    return gpus.map((gpu) => resolveFatbin(fatbin, gpu, driver).image ?? first);
  };
}

/** Gives each cubin that was not opened the toolkit of its sample, which decides its driver. */
export function withToolkits(fatbins: readonly Fatbin[]): Fatbin[] {
  const toolkits = new Map<string, string | undefined>();
  const builds = fatbins.map(buildOf);
  for (const [index, { images }] of fatbins.entries()) {
    if (!toolkits.get(builds[index]!)) {
      toolkits.set(builds[index]!, images.map(toolkitOf).find(Boolean));
    }
  }
  return fatbins.map((fatbin, index) => {
    const cuda = toolkits.get(builds[index]!);
    const images = fatbin.images.map((image) =>
      image.kind === "cubin" ? { ...image, cuda } : image,
    );
    return cuda ? { ...fatbin, images } : fatbin;
  });
}

/** Fatbins of one library with the same images are taken to come from one command line. */
function buildOf({ library, role, images }: Fatbin): string {
  return `${library} ${role} ${images.map((image) => `${describeImage(image)} ${image.isa}`).join()}`;
}
