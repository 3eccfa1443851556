import type { Image } from "../../model/package.js";
import type { Demangle } from "../../names/demangler.js";
import { describeFirstDriver, FIRST_DRIVER_FOR_ZSTD } from "../../targets/drivers.js";
import { capabilityOf, type Gpu } from "../../targets/gpus.js";
import { groupBy } from "../../text/group.js";
import { counted, listed, quote } from "../../text/phrase.js";
import { byArch, describeImage } from "../../analysis/load/select-image.js";
import type { AdviceKind, Saving } from "../../analysis/size/savings.js";
import { templateOf } from "../../analysis/size/views.js";

export interface SizeAdvice {
  readonly kind: AdviceKind;
  /** In bytes of the library. The pieces overlap, so their savings do not add up. */
  readonly saves: number;
  readonly estimated: boolean;
  /** `what`, `how` and `cost` as one text. */
  readonly message: string;
  readonly what: string;
  /** The change to make, for each build system. */
  readonly how: readonly string[];
  readonly cost: string;
  /** For a wheel or another compressed package: an estimate of the saving in its download. */
  readonly savesInDownload: number | null;
  /** The capabilities that would get no code, or only PTX, from some fatbin. */
  readonly gpusLost: readonly string[];
  readonly gpusByJit: readonly string[];
}

export function describeSaving(saving: Saving, hasGpus: boolean, demangle: Demangle): SizeAdvice {
  const { kind, bytes, downloadBytes, gpus } = saving;
  const { what, how, cost } = wordsOf(saving, hasGpus, demangle);
  return {
    kind,
    saves: bytes,
    estimated: kind !== "unneeded-cubins" && kind !== "unused-ptx",
    message: [what, ...how, cost].join(" "),
    what,
    how,
    cost,
    savesInDownload: downloadBytes,
    gpusLost: capabilities(gpus.lost),
    gpusByJit: capabilities(gpus.jit),
  };
}

function wordsOf(
  saving: Saving,
  hasGpus: boolean,
  demangle: Demangle,
): Pick<SizeAdvice, "what" | "how" | "cost"> {
  switch (saving.kind) {
    case "unneeded-cubins":
      return {
        what: `Drop the cubins for ${archsThatGo(saving)}: ${hasGpus ? "none of your GPUs loads them" : "their GPUs can load another cubin"}.`,
        how: archFlags(saving),
        cost: gpuCost(saving),
      };
    case "unused-ptx":
      return {
        what: `Drop the PTX for ${archsThatGo(saving)}: ${hasGpus ? "none of your GPUs" : "no GPU"} loads it, and the newest PTX stays.`,
        how: archFlags(saving),
        cost: gpuCost(saving),
      };
    case "uncompressed": {
      const needsIt = saving.driver >= FIRST_DRIVER_FOR_ZSTD;
      return {
        what: "Compress all images with zstd.",
        how: [
          "Add `--compress-mode size` to the flags of nvcc 12.8 or newer: CMAKE_CUDA_FLAGS in CMake, and NVCC_APPEND_FLAGS for PyTorch.",
        ],
        cost: `It needs ${describeFirstDriver(Math.max(FIRST_DRIVER_FOR_ZSTD, saving.driver))}${needsIt ? ", as this build already does" : ""}. No GPU is lost.`,
      };
    }
    case "repeated-kernels": {
      const templates = [...new Set(saving.kernels.map((name) => templateOf(demangle(name))))];
      return {
        what: `Keep one copy of ${counted(saving.kernels.length, "kernel")} that several source files compile, most of all ${listed(templates.slice(0, 3).map(quote))}.`,
        how: [
          "Launch each from one `.cu` file, through a host function. Unless they are `static`, `-rdc=true` (CUDA_SEPARABLE_COMPILATION in CMake) also keeps only one.",
        ],
        cost: "No GPU is lost.",
      };
    }
    case "debug-info":
      return {
        what: "Leave out the debug and line tables.",
        how: [
          "Remove `-G` and `-lineinfo` from the flags of nvcc: CMAKE_CUDA_FLAGS in CMake, and `extra_compile_args` for PyTorch.",
          "`-G` also compresses the cubins, so put `--compress-mode size` in its place.",
        ],
        cost: "No GPU is lost. Debuggers and profilers can no longer show source lines.",
      };
  }
}

function archsThatGo({ gone, kept }: Saving): string {
  const stay = new Set(kept.map(({ image }) => describeImage(image)));
  const [some, all] = [true, false].map((stays) =>
    listed(
      gone
        .filter((image) => stay.has(describeImage(image)) === stays)
        .map(({ arch }) => arch!.toNvccArch()),
    ),
  );
  return [all, some && `${some} in some fatbins`].filter(Boolean).join(", and for ");
}

/** The lists for CMake and PyTorch are what stays. They leave out what only a few files are built for. */
function archFlags({ gone, kept: all }: Saving): string[] {
  const most = Math.max(...all.map(({ count }) => count));
  const kept = all.filter(({ count }) => count >= most / 4).map(({ image }) => image);
  const others =
    kept.length < all.length || kept.some(({ arch }) => arch!.suffix === "f")
      ? ["Keep the flags that some files add of their own."]
      : [];
  const numberOf = ({ arch }: Image): string => arch!.toNvccArch().slice("sm_".length);
  const [first] = gone.map(
    (image) =>
      `-gencode=arch=compute_${numberOf(image)},code=${image.kind === "ptx" ? "compute" : "sm"}_${numberOf(image)}`,
  );
  const archs = [...groupBy(kept.toSorted(byArch), numberOf)].map(([number, own]) => ({
    number,
    cubin: own.some(({ kind }) => kind === "cubin"),
    ptx: own.some(({ kind }) => kind === "ptx"),
  }));
  const cmake = archs.map(
    ({ number, cubin, ptx }) => number + (cubin && ptx ? "" : cubin ? "-real" : "-virtual"),
  );
  // PyTorch refuses an `f` in its list.
  const torch = archs
    .filter(({ number }) => !number.endsWith("f"))
    .map(({ number, ptx }) => number.replace(/\da?$/, ".$&") + (ptx ? "+PTX" : ""));
  const nvcc = `With nvcc, remove \`${first}\`${gone.length > 1 ? " and the like" : ""}, or name the others in the place of \`-arch=all\`.`;
  // A list for the whole build would change nothing if each architecture stays in some fatbin.
  if (
    kept.length === 0 ||
    gone.every((image) => kept.map(describeImage).includes(describeImage(image)))
  ) {
    return [
      nvcc,
      "In CMake and PyTorch, give those files their own CUDA_ARCHITECTURES or TORCH_CUDA_ARCH_LIST.",
    ];
  }
  return [
    nvcc,
    `In CMake, set \`CMAKE_CUDA_ARCHITECTURES="${cmake.join(";")}"\`.`,
    // An empty list would build for whatever GPU the machine has.
    ...(torch.length === 0
      ? []
      : [
          `For PyTorch, set \`TORCH_CUDA_ARCH_LIST="${torch.join(";")}"\`${archs.every(({ cubin }) => cubin) ? "" : ", where `+PTX` keeps that cubin too"}.`,
        ]),
    ...others,
  ];
}

function gpuCost({ gpus: { lost, jit, older } }: Saving): string {
  const costs = [
    lost.length > 0 && `On ${listed(capabilities(lost))}, the code no longer loads.`,
    jit.length > 0 &&
      `On ${listed(capabilities(jit))}, it needs JIT, with a driver as new as the toolkit.`,
    older.length > 0 &&
      `On ${listed(capabilities(older))}, older code loads: it may be slower, and lacks what \`__CUDA_ARCH__\` kept for that GPU.`,
  ].filter(Boolean);
  return costs.join(" ") || "No GPU is lost.";
}

function capabilities(gpus: readonly Gpu[]): string[] {
  return gpus.map(({ sm }) => capabilityOf(sm));
}
