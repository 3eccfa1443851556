import type { Load } from "../../model/load.js";
import type { Fatbin } from "../../model/package.js";
import { GpuArch } from "../../targets/gpu-arch.js";
import { uniqueBy } from "../../text/group.js";
import { copiesIn } from "../kernel/identity.js";
import { LEFT_OUT_OF_LINK } from "./load-failure.js";
import { fits } from "./select-image.js";

// Source: the nvcc manual, "JIT Linking Support". If no linked cubin suits the GPU, the driver
// takes an image of each object, and links again.

/** The loads of one library, with what its device link does to them. */
export function withDeviceLink(loads: readonly Load[]): readonly Load[] {
  const objects = loads.filter(({ fatbin }) => isObject(fatbin));
  if (objects.length === 0) return loads;
  const linked = loads.filter(({ fatbin }) => !fatbin.role);
  const results = sharingKernels(linked, objects);
  // In a static archive, only its kernels show that the link took an object.
  const shown = new Set(sharingKernels(objects, results));
  const inputs = new Set(
    objects.filter(
      (load) =>
        load.fatbin.role === "relinked" ||
        shown.has(load) ||
        (results.length > 0 && namesIn(load).length === 0),
    ),
  );
  const isLinkLoaded = results.some(({ failure }) => !failure);
  const linkedArchs = linked.flatMap(({ fatbin }) =>
    fatbin.images.flatMap(({ kind, arch }) => (kind === "cubin" ? arch! : [])),
  );
  const archs = uniqueBy(linkedArchs, String);
  const blocker = [...inputs].find(
    (load) => !load.image && !isLeftOut(load, archs) && !isEmpty(load.fatbin),
  );
  return loads.flatMap((load): Load | [] => {
    if (!inputs.has(load)) return load;
    if (!load.image && isLeftOut(load, archs)) return { ...load, failure: LEFT_OUT_OF_LINK };
    if (isLinkLoaded) return [];
    const own = load.failure?.kind === "unlinked" ? undefined : load.failure;
    return { ...load, failure: own ?? blocker?.failure };
  });
}

export function isObject({ role }: Fatbin): boolean {
  return role === "unlinked" || role === "relinked";
}

/** Whether it has no kernel, function or variable, as far as its opened images show. */
export function isEmpty({ images }: Fatbin): boolean {
  const opened = images.flatMap(({ contents }) => contents ?? []);
  return (
    images.length === 0 ||
    (opened.length > 0 && opened.every(({ defines }) => defines === "nothing"))
  );
}

/** nvlink only warns of an object that has no code for any architecture of the link. */
function isLeftOut({ fatbin: { images } }: Load, archs: readonly GpuArch[]): boolean {
  return (
    archs.length > 0 &&
    images.every((image) => image.kind !== "lto" && !archs.some((arch) => fits(image, arch)))
  );
}

function sharingKernels(loads: readonly Load[], others: readonly Load[]): Load[] {
  const names = new Set(others.flatMap(namesIn));
  return loads.filter((load) => namesIn(load).some((name) => names.has(name)));
}

function namesIn({ fatbin }: Load): string[] {
  return copiesIn([fatbin]).map(({ definition }) => definition.name);
}
