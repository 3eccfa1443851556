import type { CudaError, LoadFailure } from "../../model/load.js";
import { type Fatbin, type Image, type Package, fatbinsOf } from "../../model/package.js";
import { isForeignOnOrin } from "../../targets/cubin-reach.js";
import {
  cudaOfDriver,
  describeUpdate,
  driversOf,
  LARGE_PARAMETERS,
} from "../../targets/drivers.js";
import { GpuArch } from "../../targets/gpu-arch.js";
import { capabilityOf, describeGpu, type Gpu, GPUS } from "../../targets/gpus.js";
import { toolkitRange, TOOLKITS } from "../../targets/toolkits.js";
import { type HowToGive, withFlag } from "../../text/how-to-give.js";
import { listed, listedBriefly, quote } from "../../text/phrase.js";
import {
  archOf,
  describeDestination,
  type Destination,
  targetLimit,
} from "../../analysis/module/compatibility.js";
import { isLibdevice } from "../../analysis/module/symbols.js";
import { whyNoneSelected } from "../../analysis/load/load-failure.js";
import { imagesOf } from "../../analysis/load/resolve.js";
import { fits, toolkitOf, describeImage } from "../../analysis/load/select-image.js";

/** What the user's program prints for each error. */
export const CUDA_ERRORS: Readonly<Record<CudaError, string>> = {
  CUDA_ERROR_NO_BINARY_FOR_GPU: "no kernel image is available for execution on the device",
  CUDA_ERROR_UNSUPPORTED_PTX_VERSION: "the provided PTX was compiled with an unsupported toolchain",
  CUDA_ERROR_INVALID_PTX: "a PTX JIT compilation failed",
  CUDA_ERROR_INVALID_IMAGE: "device kernel image is invalid",
  CUDA_ERROR_NOT_FOUND: "named symbol not found",
  CUDA_ERROR_NO_DEVICE: "no CUDA-capable device is detected",
  CUDA_ERROR_NOT_SUPPORTED: "operation not supported",
  cudaErrorInsufficientDriver: "CUDA driver version is insufficient for CUDA runtime version",
  LOADER_UNDEFINED_SYMBOL: "undefined symbol: __cudaRegisterLinkedBinary_...",
  LOADER_WRONG_MACHINE: "cannot open shared object file",
};

/** Where a failure is, and who reads of it. */
export interface Circumstances {
  readonly gpu: Gpu;
  readonly fatbin?: Fatbin;
  readonly howToGive?: HowToGive;
  /** The oldest driver on which the whole input works, so that a fix is one step. */
  readonly needed?: number;
}

/** The nearest image and why it does not load, and what whoever builds the file can do. */
export function describeFailure(
  failure: LoadFailure,
  at: Circumstances,
): { readonly why: string; readonly fix: string } {
  const { gpu } = at;
  const subject = "image" in failure ? `the ${describeImage(failure.image)}` : "";
  switch (failure.kind) {
    case "gpu-unsupported": {
      const { first, last } = driversOf(gpu);
      const [verb, fix] =
        failure.driver < first
          ? ["is older than", `Install ${describeUpdate(Math.max(first, at.needed ?? 0), gpu)}.`]
          : ["no longer supports", `Install driver r${last}, the last for ${gpu.generation} GPUs.`];
      return { why: `driver r${failure.driver} ${verb} ${describeGpu(gpu)}`, fix };
    }
    case "driver-too-old":
      return describeOldDriver(failure, at);
    case "no-image": {
      const { nearest } = failure;
      if (nearest?.kind === "lto") {
        const fix = "Link it with `nvcc -dlto` or nvJitLink.";
        return { why: "there is only LTO IR, which needs linking first", fix };
      }
      const why = nearest
        ? `the ${describeImage(nearest)} ${whereItRuns(nearest, gpu)}`
        : "there is no cubin or PTX that can be read";
      return { why, fix: buildAdvice(at) };
    }
    case "not-in-image":
      return {
        why: `${subject} loads, but only the images for other GPUs have the kernel`,
        fix: "Check the `__CUDA_ARCH__` conditions around it in the source.",
      };
    case "unread":
      return {
        why: "a part of the file is damaged or cannot be read, and may have had the code",
        fix: "Download or build the file again.",
      };
    case "other-machine":
      return {
        why: `the library is for ${failure.built}, and the host is ${failure.wanted}`,
        fix: `Use a build for ${failure.wanted}.`,
      };
    case "no-device-link":
      return {
        why: "the library has code of `-rdc` that was never device-linked, so it cannot be opened",
        fix: "Link it with nvcc, or add the object that `nvcc -dlink` makes. In CMake, set CUDA_RESOLVE_DEVICE_SYMBOLS.",
      };
    case "left-out-of-link":
      return {
        why: "the device link left the kernel out: it was for other architectures than the object, or nothing used the kernel",
        fix: "Give the link step the same `-gencode` flags as the compile step.",
      };
    case "shared-pointer":
      return {
        why: `the driver refuses ${subject}, because ${quote(failure.image.contents!.sharedPointerIn!)} has a \`.ptr .shared\` parameter, which only OpenCL takes`,
        fix: "Remove that parameter, and use dynamic shared memory.",
      };
    case "refused": {
      const fix = "Run `ptx-header lint` on it, and fix the errors.";
      return { why: `ptxas refuses ${subject}`, fix };
    }
    case "unlinked": {
      const { unresolved } = failure.image.contents!;
      const names = listedBriefly(unresolved.slice(0, 3).map(quote), 3, unresolved.length);
      return {
        why: `${subject} needs linking first: it uses ${names}, which it does not define`,
        fix: unresolved.some(isLibdevice)
          ? "Link it with libdevice, which defines the `__nv_*` functions, before it becomes PTX."
          : `Link it with the code that defines ${unresolved.length > 1 ? "them" : "that function"}, with nvlink or nvJitLink.`,
      };
    }
  }
}

/** A message for a file in which the driver selects nothing. */
export function nothingLoads(file: Package, to: Destination): string {
  const fatbins = fatbinsOf(file);
  const noun = fatbins.every(({ origin }) => origin === "dump") ? "dump" : "file";
  const start = `nothing in this ${noun} loads on ${describeDestination(to)}`;
  if (to instanceof GpuArch) return `${start}. Build for sm_${to.base} too.`;
  const { why, fix } = describeFailure(
    whyNoneSelected({ ...fatbins[0]!, images: imagesOf(fatbins) }, to, undefined),
    { gpu: to, fatbin: fatbins[0]! },
  );
  return `${start}: ${why}. ${fix}`;
}

function describeOldDriver(
  { image, need, driver }: LoadFailure & { kind: "driver-too-old" },
  at: Circumstances,
): { why: string; fix: string } {
  const { gpu, howToGive = withFlag } = at;
  const [subject, needed] = [`the ${describeImage(image)}`, describeUpdate(need.branch, gpu)];
  const rebuild = lowerFirst(buildAdvice(at));
  if (need.because === "orin") {
    return {
      why: `whether ${subject} runs on ${describeGpu(gpu)} depends on the driver: it needs ${needed}`,
      fix: `${driver ? "Install that" : `If you have that, name its driver ${howToGive("driver")}`}. Or ${rebuild}`,
    };
  }
  const [what, instead] = {
    isa: [`has ISA ${image.isa}`, rebuild],
    toolkit: [
      `was built by CUDA ${toolkitOf(image)}`,
      "build with a toolkit of the driver's major version.",
    ],
    zstd: ["is compressed with zstd", "build with `--compress-mode speed`."],
    parameters: [
      `has a kernel with over ${LARGE_PARAMETERS.above} bytes of parameters`,
      "pass the large ones through a pointer.",
    ],
  }[need.because];
  const { last } = driversOf(gpu);
  const [limit, fix] =
    need.branch > last
      ? [`r${last} is the last for ${gpu.generation} GPUs`, buildAdvice(at)]
      : [
          gpu.tegra ? `this one has CUDA ${cudaOfDriver(driver!)}` : `this is r${driver}`,
          `Install ${describeUpdate(Math.max(need.branch, at.needed ?? 0), gpu)}. Or ${instead}`,
        ];
  return { why: `${subject} ${what}, which needs ${needed}, and ${limit}`, fix };
}

function whereItRuns(image: Image, gpu: Gpu): string {
  if (image.kind === "ptx") return targetLimit(image.arch!, gpu)!;
  const served = GPUS.filter(
    (other) => fits(image, other) && !isForeignOnOrin(image.arch!, archOf(other)),
  );
  return served.length > 0
    ? `runs on ${listed(served.map(({ sm }) => capabilityOf(sm)))} only`
    : "is for a GPU that is not known here";
}

/** How to add a cubin for the GPU, with nvcc and with PyTorch's build. */
function buildAdvice({ gpu, fatbin }: Circumstances): string {
  if (fatbin?.record || fatbin?.images.some(({ contents }) => contents?.isFromPython)) {
    return "Run the program on this GPU: it compiles its kernels for the GPU that it finds, and this file is for another.";
  }
  const arch = new GpuArch(gpu.sm);
  const [first, last] = toolkitRange(arch) ?? [];
  const toolkits = !last
    ? `older than ${TOOLKITS[0]!.cuda}`
    : last === TOOLKITS.at(-1)
      ? `${first!.cuda} or newer`
      : `${last.cuda} or older`;
  return `Build with \`${arch.toGencodeArg()}\` (CUDA ${toolkits}); for PyTorch, add \`${capabilityOf(gpu.sm)}\` to TORCH_CUDA_ARCH_LIST.`;
}

function lowerFirst(sentence: string): string {
  return sentence[0]!.toLowerCase() + sentence.slice(1);
}
