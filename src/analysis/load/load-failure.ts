import type { Image } from "../../model/package.js";
import { driversOf } from "../../targets/drivers.js";
import { GpuArch } from "../../targets/gpu-arch.js";
import { archOf, type Destination } from "../module/compatibility.js";
import { byArch, byPreference, driverNeed, fits, isCode, type DriverNeed } from "./select-image.js";

/** What the user's program prints for each error. */
export const CUDA_ERRORS = {
  CUDA_ERROR_NO_BINARY_FOR_GPU: "no kernel image is available for execution on the device",
  CUDA_ERROR_UNSUPPORTED_PTX_VERSION: "the provided PTX was compiled with an unsupported toolchain",
  CUDA_ERROR_INVALID_PTX: "a PTX JIT compilation failed",
  CUDA_ERROR_INVALID_IMAGE: "device kernel image is invalid",
  CUDA_ERROR_NOT_FOUND: "named symbol not found",
  CUDA_ERROR_NO_DEVICE: "no CUDA-capable device is detected",
  cudaErrorInsufficientDriver: "CUDA driver version is insufficient for CUDA runtime version",
} as const;

export type CudaError = keyof typeof CUDA_ERRORS;

/** Why a GPU gets no code from a fatbin, or not some kernel. `describeFailure` words it. */
export type LoadFailure = { readonly error: CudaError } & (
  | { readonly kind: "gpu-unsupported"; readonly driver: number }
  | {
      readonly kind: "driver-too-old";
      readonly image: Image;
      readonly need: DriverNeed;
      readonly driver: number | undefined;
    }
  | { readonly kind: "no-image"; readonly nearest: Image | undefined }
  | { readonly kind: "not-in-image" | "damaged" | "refused" | "unlinked"; readonly image: Image }
);

/** Why the driver selects none of these images. */
export function whyNoneSelected(
  images: readonly Image[],
  to: Destination,
  driver: number | undefined,
): LoadFailure {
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
    return { kind: "driver-too-old", error: OLD_DRIVER[tooNew.need.because], ...tooNew, driver };
  }
  const nearest = nearestImage(images, archOf(to).base);
  return { kind: "no-image", error: "CUDA_ERROR_NO_BINARY_FOR_GPU", nearest };
}

const OLD_DRIVER: Readonly<Record<DriverNeed["because"], CudaError>> = {
  isa: "CUDA_ERROR_UNSUPPORTED_PTX_VERSION",
  toolkit: "cudaErrorInsufficientDriver",
  orin: "CUDA_ERROR_NO_BINARY_FOR_GPU",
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
  const { errors = [], unresolved = [] } = image.contents ?? {};
  const kind = image.damaged
    ? "damaged"
    : errors.length > 0
      ? "refused"
      : unresolved.length > 0 && "unlinked";
  const error = image.kind === "ptx" ? "CUDA_ERROR_INVALID_PTX" : "CUDA_ERROR_INVALID_IMAGE";
  return kind ? { kind, error, image } : undefined;
}

export function notInImage(image: Image): LoadFailure {
  return { kind: "not-in-image", error: "CUDA_ERROR_NOT_FOUND", image };
}
