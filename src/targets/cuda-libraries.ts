// The host libraries whose presence `doctor` checks. Sources of the packages' names: the CUDA
// installation guide for Linux, "Pip Wheels", and conda-forge's feedstocks.

export interface KnownLibrary {
  /** Its file's name, between `lib` and `.so`. */
  readonly name: RegExp;
  /** How its symbols start, where an import without a version can be told to be of it. */
  readonly symbols?: RegExp;
  /** Up to CUDA 12 each wheel's name ends in `-cu12` or the like. From CUDA 13 only some do. */
  readonly wheel?: string;
  readonly keepsSuffix?: true;
  readonly conda?: string;
  /** Whether the number in its name is that of its CUDA. */
  readonly followsCuda?: true;
  /** For a framework's own: the package. */
  readonly of?: "torch";
}

// prettier-ignore
const KNOWN: readonly KnownLibrary[] = [
  { name: /^cudart$/, symbols: /^_*cuda[A-Z]/, wheel: "nvidia-cuda-runtime", conda: "cuda-cudart", followsCuda: true },
  { name: /^cublas(?:Lt)?$/, symbols: /^cublas/, wheel: "nvidia-cublas", conda: "libcublas", followsCuda: true },
  { name: /^cudnn(?:_\w+)?$/, symbols: /^cudnn[A-Z]/, wheel: "nvidia-cudnn", keepsSuffix: true, conda: "cudnn" },
  { name: /^cufftw?$/, symbols: /^cufft/, wheel: "nvidia-cufft", conda: "libcufft" },
  { name: /^cufile$/, symbols: /^cuFile/, wheel: "nvidia-cufile", conda: "libcufile" },
  { name: /^cupti$/, symbols: /^cupti/, wheel: "nvidia-cuda-cupti", conda: "cuda-cupti", followsCuda: true },
  { name: /^curand$/, symbols: /^curand/, wheel: "nvidia-curand", conda: "libcurand" },
  { name: /^cusolver(?:Mg)?$/, symbols: /^cusolver/, wheel: "nvidia-cusolver", conda: "libcusolver" },
  { name: /^cusparse$/, symbols: /^cusparse(?!Lt)/, wheel: "nvidia-cusparse", conda: "libcusparse" },
  { name: /^cusparseLt$/, symbols: /^cusparseLt/, wheel: "nvidia-cusparselt", keepsSuffix: true, conda: "cusparselt" },
  { name: /^cutensor(?:Mg)?$/, symbols: /^cutensor/, wheel: "cutensor", keepsSuffix: true, conda: "cutensor" },
  { name: /^nccl$/, symbols: /^nccl[A-Z]/, wheel: "nvidia-nccl", keepsSuffix: true, conda: "nccl" },
  { name: /^npp\w+$/, symbols: /^npp/, wheel: "nvidia-npp", conda: "libnpp", followsCuda: true },
  { name: /^nvJitLink$/, symbols: /^_*nvJitLink/, wheel: "nvidia-nvjitlink", conda: "libnvjitlink", followsCuda: true },
  { name: /^nvjpeg$/, symbols: /^nvjpeg/, wheel: "nvidia-nvjpeg", conda: "libnvjpeg", followsCuda: true },
  { name: /^nvrtc$/, symbols: /^nvrtc/, wheel: "nvidia-cuda-nvrtc", conda: "cuda-nvrtc", followsCuda: true },
  { name: /^nvshmem_host$/, wheel: "nvidia-nvshmem", keepsSuffix: true },
  { name: /^nvToolsExt$/ },
  { name: /^(?:c10|torch)(?:_\w+)?$/, symbols: /^_Z(?:T[VI])?NK?(?:3c10|2at|5torch)/, of: "torch" },
];

/** `cudnn` and 9 for `libcudnn.so.9`, also with the hash that auditwheel puts in a name. */
export function partsOfName(file: string): { stem: string; major: number | undefined } | undefined {
  const [, stem, major] =
    /(?:^|\/)lib([^/]+?)(?:[-.][\da-f]{8})*\.so(?:\.(\d+)[.\d]*)?$/.exec(file) ?? [];
  return stem === undefined ? undefined : { stem, major: major ? Number(major) : undefined };
}

export function knownLibrary(file: string): KnownLibrary | undefined {
  const stem = partsOfName(file)?.stem;
  return stem === undefined ? undefined : KNOWN.find(({ name }) => name.test(stem));
}

/** What is installed with the driver, or is there only to link against. It is no part of a package's code. */
export function standsForDriver(path: string): boolean {
  return /(?:^|\/)(?:stubs\/[^/]*|lib(?:cuda|cudadebugger|nvidia-[\w-]+)\.so[.\d]*)$/.test(path);
}

/** Libraries that only some users of their package open, or that a project's build left behind, so that what they need may be absent. */
export function isPlugIn(path: string): boolean {
  return /^build\/|\/(?:ucx|ucc|hwloc|openmpi)\/|cupy_backends\/cuda\/libs\/(?:cudnn|nccl|cutensor|cusparselt)\.|cupyx?\/(?:cudnn|cutensor)\.|providers_(?:nv_)?tensorrt/.test(
    path,
  );
}

/** A package may have a library for each CUDA or each release of a framework, and load one. These share this name. */
export function withoutVariant(path: string): string {
  return path.replace(/(?:cu(?:da)?|torch|pt)[-_]?\d{2,3}(?:_nocublaslt)?|(?<=\.so)[.\d]+$/g, "");
}

/** These stay installed when a CPU build replaces the framework that brought them. */
export function isNvidiaPackage(name: string): boolean {
  return /^(?:nvidia|cuda(?:toolkit)?$|cuda[-_]|lib(?:cu|nv|npp)|cudnn|nccl|cusparselt|cutensor|(?:pytorch[-_])?triton)/i.test(
    name,
  );
}

/** A static runtime has both of these strings. Measured in CUDA 12.0, 12.9 and 13.0, as the next table is. */
export const SIGNS_OF_RUNTIME = ["cudaErrorInsufficientDriver", "libcuda.so.1"] as const;

/** The functions of the driver that a runtime looks up from each major version on, the newest first. */
export const SIGNS_OF_MAJOR = [
  [13, "cuMemDiscardBatchAsync"],
  [12, "cuLibraryLoadData"],
] as const;
