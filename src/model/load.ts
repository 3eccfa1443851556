import type { KernelDefinition } from "./kernel.js";
import type { Fatbin, Image, Machine } from "./package.js";

/** The two that start with `LOADER_` come from the host's loader, before any call of CUDA. */
export type CudaError =
  | "CUDA_ERROR_NO_BINARY_FOR_GPU"
  | "CUDA_ERROR_UNSUPPORTED_PTX_VERSION"
  | "CUDA_ERROR_INVALID_PTX"
  | "CUDA_ERROR_INVALID_IMAGE"
  | "CUDA_ERROR_NOT_FOUND"
  | "CUDA_ERROR_NO_DEVICE"
  | "CUDA_ERROR_NOT_SUPPORTED"
  | "cudaErrorInsufficientDriver"
  | "LOADER_UNDEFINED_SYMBOL"
  | "LOADER_WRONG_MACHINE";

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
  | { readonly kind: "other-machine"; readonly built: Machine; readonly wanted: Machine }
  | { readonly kind: "no-device-link" | "left-out-of-link" | "unread" }
  | {
      readonly kind: "not-in-image" | "refused" | "unlinked" | "shared-pointer";
      readonly image: Image;
    }
);

/** Why an image needs a driver that is newer than its GPU does. */
export interface DriverNeed {
  readonly branch: number;
  readonly because: "isa" | "toolkit" | "orin" | "zstd" | "parameters";
}

/** What a GPU gets from one fatbin. */
export interface Load<I extends Image = Image> {
  readonly fatbin: Fatbin<I>;
  /** The image that the driver selects. */
  readonly image: I | undefined;
  /** Why it selects none, or why that one does not load after all. */
  readonly failure: LoadFailure | undefined;
  /** The kernels that the image gives, if it was opened. */
  readonly kernels: readonly KernelDefinition[];
  /** Set if the GPU loads other code that cannot be listed, and may get the kernels from that. */
  readonly mayBeServed?: true;
}
