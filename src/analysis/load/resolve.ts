import type { Load, LoadFailure, DriverNeed } from "../../model/load.js";
import type { Fatbin, Image, Machine, Package, Library } from "../../model/package.js";
import { driversOf, driverForCubin } from "../../targets/drivers.js";
import { GpuArch } from "../../targets/gpu-arch.js";
import type { Destination } from "../module/compatibility.js";
import { withDeviceLink } from "./device-link.js";
import { whyImageFails, whyNoneSelected } from "./load-failure.js";
import { byArch, byPreference, selectImage, newestBuilt, toolkitOf } from "./select-image.js";

/**
 * The one answer to "what does this GPU get": for each fatbin, an image or a failure. An object of
 * `-rdc` is left out where the driver loads the result of its device link instead.
 */
export function resolve(
  { libraries }: Package,
  to: Destination,
  driver?: number,
  machine?: Machine,
): Load[] {
  return libraries.flatMap((library) => {
    const loads = library.fatbins.map((fatbin) => resolveFatbin(fatbin, to, driver));
    if (library.fatbins.some(isDumped)) return withinDump(loads, to, driver);
    const unopened = whyNotOpened(library, machine);
    if (unopened) return loads.map((load) => ({ ...load, failure: unopened }));
    const runtime = runtimeNeed(library);
    const newest = driver ?? (to instanceof GpuArch ? Infinity : driversOf(to).last);
    if (!runtime || runtime.need.branch <= newest) return withDeviceLink(loads);
    const failure = {
      kind: "driver-too-old",
      error: "cudaErrorInsufficientDriver",
      ...runtime,
      driver,
    } as const;
    return withDeviceLink(loads).map((load) =>
      load.failure && load.failure.kind !== failure.kind ? load : { ...load, failure },
    );
  });
}

/** A host file calls the runtime of its toolkit, which refuses an old driver whatever the image. */
export function runtimeNeed({
  host,
  fatbins,
}: Library): { image: Image; need: DriverNeed } | undefined {
  // A program may also hold bare cubins, which it gives to the driver itself.
  const image = host && newestBuilt(imagesOf(fatbins.filter(({ bare }) => !bare)));
  return (
    image && { image, need: { branch: driverForCubin(toolkitOf(image)!), because: "toolkit" } }
  );
}

function whyNotOpened(
  { host, lacksDeviceLink }: Library,
  wanted: Machine | undefined,
): LoadFailure | undefined {
  if (wanted && host?.machine && host.machine !== wanted) {
    return { kind: "other-machine", error: "LOADER_WRONG_MACHINE", built: host.machine, wanted };
  }
  return lacksDeviceLink ? { kind: "no-device-link", error: "LOADER_UNDEFINED_SYMBOL" } : undefined;
}

/** A fatbin by itself, for a reader that must choose an image before it has seen the next fatbin. */
export function resolveFatbin<I extends Image>(
  fatbin: Fatbin<I>,
  to: Destination,
  driver?: number,
): Load<I> {
  const { images } = fatbin;
  // PTX with no target is not for some other GPU: it is invalid.
  const image =
    selectImage(images, to, driver) ?? images.find(({ kind, arch }) => kind === "ptx" && !arch);
  const failure = image ? whyImageFails(image) : whyNoneSelected(fatbin, to, driver);
  return { fatbin, image, failure, kernels: image?.contents?.kernels ?? [] };
}

export function imagesOf(fatbins: readonly Fatbin[]): Image[] {
  return fatbins.flatMap(({ images }) => images);
}

/** A part of a `cuobjdump -ptx` dump, which does not show the part's alternatives. */
export function isDumped({ origin }: Fatbin): boolean {
  return origin === "dump";
}

/** Any part of a dump may be an alternative to any other, and its cubins may hold any kernel. */
function withinDump(loads: readonly Load[], to: Destination, driver: number | undefined): Load[] {
  const parts = loads.filter(({ fatbin }) => isDumped(fatbin));
  const selected = parts.filter(({ image }) => image);
  const best = new Map<string, Image>();
  for (const { image, kernels } of selected.sort((a, b) => byPreference(a.image!, b.image!))) {
    for (const { name } of kernels) best.set(name, image!);
  }
  const mayBeServed = selected.some(({ image }) => !image!.contents);
  const images = imagesOf(parts.map(({ fatbin }) => fatbin));
  const failure = selected.length === 0 && whyNoneSelected({ origin: "dump", images }, to, driver);
  return loads.map((load) => {
    if (!isDumped(load.fatbin)) return load;
    const kernels = load.kernels.filter(({ name }) => byArch(best.get(name)!, load.image!) === 0);
    return { ...load, kernels, ...(failure && { failure }), ...(mayBeServed && { mayBeServed }) };
  });
}
