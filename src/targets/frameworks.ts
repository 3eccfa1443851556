export type FrameworkName = "torch" | "tensorflow" | "jax" | "onnxruntime" | "conda";

/** What a sign may look at. */
export interface InstalledFacts {
  readonly name: string;
  /** The `build` of conda's record. */
  readonly build: string | undefined;
  readonly paths: readonly string[];
  /** The text of the framework's `file`, if the package has it. */
  readonly text: string;
  /** The names of all packages of the environment. */
  readonly others: readonly string[];
}

export interface Framework {
  readonly name: FrameworkName;
  /** The packages that are a part of it, and so are no other user of the GPU. */
  readonly packages?: RegExp;
  /** Where it says how it was built. */
  readonly file?: RegExp;
  readonly isCpuBuild: (facts: InstalledFacts) => boolean;
  readonly isForOtherGpus?: (facts: InstalledFacts) => boolean;
  /** Whether its CUDA build may load the libraries below `nvidia/` before the loader looks for them. */
  readonly preloads?: true;
}

/** The signs of a build without CUDA. Sources: each framework's wheels and install guide, and conda-forge's feedstocks. */
export const FRAMEWORKS: readonly Framework[] = [
  {
    name: "torch",
    packages: /^(?:lib|py)?torch$/,
    file: /(?:^|\/)torch\/version\.py$/,
    isCpuBuild: ({ text }) => /^cuda\b.*= *None/m.test(text),
    isForOtherGpus: ({ text }) => /^(?:hip|rocm|xpu)\b.*= *['"]\w/m.test(text),
    preloads: true,
  },
  {
    name: "tensorflow",
    packages: /^(?:tensorflow(?:[-_](?:cpu|base|intel))?|libtensorflow\w*)$/,
    file: /(?:^|\/)tensorflow\/python\/platform\/build_info\.py$/,
    isCpuBuild: ({ name, text }) =>
      /^tensorflow[-_]cpu$/.test(name) || /is_cuda_build\W+False/.test(text),
  },
  {
    name: "jax",
    packages: /^jax(?:lib|[-_]cuda\d+[-_]\w+)?$/,
    isCpuBuild: ({ name, others }) =>
      name === "jaxlib" && !others.some((other) => /^jax[-_]cuda\d+[-_]plugin$/.test(other)),
    isForOtherGpus: ({ others }) =>
      others.some((other) => /^(?:jax[-_](?:rocm|metal)|libtpu)/.test(other)),
    preloads: true,
  },
  {
    // Its builds share one folder, and the last that was installed has the Python module.
    name: "onnxruntime",
    packages: /^onnxruntime(?:[-_]gpu)?$/,
    isCpuBuild: ({ paths }) =>
      paths.some((path) => path.includes("onnxruntime/capi/")) &&
      !paths.some((path) => path.includes("onnxruntime_providers_cuda.")),
  },
  { name: "conda", isCpuBuild: ({ build }) => !!build?.startsWith("cpu") },
];
