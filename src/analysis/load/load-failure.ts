import type { KernelDefinition } from "../../model/kernel.js";
import type { CudaError, DriverNeed, LoadFailure } from "../../model/load.js";
import type { Fatbin, Image, KernelCopy } from "../../model/package.js";
import { driversOf, LARGE_PARAMETERS } from "../../targets/drivers.js";
import { GpuArch } from "../../targets/gpu-arch.js";
import { archOf, type Destination } from "../module/compatibility.js";
import { byArch, byPreference, driverNeed, fits, isCode } from "./select-image.js";

/** Why the driver selects none of these images. */
export function whyNoneSelected(
  fatbin: Pick<Fatbin, "origin" | "images" | "bare" | "host">,
  to: Destination,
  driver: number | undefined,
): LoadFailure {
  const { images, origin, bare, host } = fatbin;
  if (driver !== undefined && !(to instanceof GpuArch)) {
    const { first, last } = driversOf(to);
    if (driver < first || driver > last) {
      return { kind: "gpu-unsupported", error: "CUDA_ERROR_NO_DEVICE", driver };
    }
  }
  const [tooNew] = images
    .filter((image) => fits(image, to))
    .map((image) => ({ image, need: driverNeed(image, to) }))
    .sort((a, b) => a.need.branch - b.need.branch || byPreference(b.image, a.image));
  if (tooNew) {
    // Only the runtime library, which is in a host binary, blames the driver's version.
    const hasRuntime = !bare && (host !== undefined || origin === "dump");
    const { because } = tooNew.need;
    const error =
      because === "toolkit" && hasRuntime ? "cudaErrorInsufficientDriver" : OLD_DRIVER[because];
    return { kind: "driver-too-old", error, ...tooNew, driver };
  }
  const nearest = nearestImage(images, archOf(to).base);
  const error =
    bare && nearest?.kind === "ptx" ? "CUDA_ERROR_INVALID_PTX" : "CUDA_ERROR_NO_BINARY_FOR_GPU";
  return { kind: "no-image", error, nearest };
}

const OLD_DRIVER: Readonly<Record<DriverNeed["because"], CudaError>> = {
  isa: "CUDA_ERROR_UNSUPPORTED_PTX_VERSION",
  toolkit: "CUDA_ERROR_INVALID_IMAGE",
  orin: "CUDA_ERROR_NO_BINARY_FOR_GPU",
  zstd: "CUDA_ERROR_INVALID_IMAGE",
  parameters: "CUDA_ERROR_NOT_SUPPORTED",
};

function nearestImage(images: readonly Image[], sm: number): Image | undefined {
  const code = images.filter((image) => isCode(image) && image.arch).sort(byArch);
  const bases = code.map(({ arch }) => arch!.base);
  // The first of a capability has no suffix, or the one that serves most GPUs.
  const nearest = code[bases.indexOf(bases.findLast((base) => base <= sm) ?? bases[0]!)];
  return nearest ?? images.find(({ kind }) => kind === "lto");
}

/** Why an image that the driver selects does not load after all. */
export function whyImageFails(image: Image): LoadFailure | undefined {
  const { errors = [], unresolved = [], sharedPointerIn } = image.contents ?? {};
  const error = image.kind === "ptx" ? "CUDA_ERROR_INVALID_PTX" : "CUDA_ERROR_INVALID_IMAGE";
  if (image.state === "unreadable") return { kind: "unread", error };
  if (errors.length > 0) return { kind: "refused", error, image };
  if (sharedPointerIn) return { kind: "shared-pointer", error: "CUDA_ERROR_INVALID_IMAGE", image };
  return unresolved.length > 0 ? { kind: "unlinked", error, image } : undefined;
}

/** The first driver that launches a kernel of a cubin. PTX with large parameters says so by its ISA. */
export function driverForKernel({ compiled }: KernelDefinition): number {
  return (compiled?.paramBytes ?? 0) > LARGE_PARAMETERS.above ? LARGE_PARAMETERS.firstDriver : 0;
}

/** Why a kernel of an image that loads cannot be launched. */
export function whyKernelFails(
  { definition, image }: KernelCopy,
  driver: number | undefined,
): LoadFailure | undefined {
  const need = { branch: driverForKernel(definition), because: "parameters" } as const;
  if (driver === undefined || driver >= need.branch) return undefined;
  return { kind: "driver-too-old", error: OLD_DRIVER.parameters, image, need, driver };
}

export function notInImage(image: Image): LoadFailure {
  return { kind: "not-in-image", error: "CUDA_ERROR_NOT_FOUND", image };
}

export const LEFT_OUT_OF_LINK = {
  kind: "left-out-of-link",
  error: "CUDA_ERROR_NOT_FOUND",
} as const;
