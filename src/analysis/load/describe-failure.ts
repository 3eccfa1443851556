import type { Fatbin, Image } from "../../model/package.js";
import { isForeignOnOrin, ORIN } from "../../targets/cubin-reach.js";
import { describeFirstDriver, driversOf } from "../../targets/drivers.js";
import { GpuArch } from "../../targets/gpu-arch.js";
import { capabilityOf, describeGpu, GPUS, type Gpu } from "../../targets/gpus.js";
import { toolkitRange, TOOLKITS } from "../../targets/toolkits.js";
import { withFlag, type HowToGive } from "../../text/how-to-give.js";
import { listed, listedBriefly, quote } from "../../text/phrase.js";
import {
  archOf,
  describeDestination,
  targetLimit,
  type Destination,
} from "../module/compatibility.js";
import { isLibdevice } from "../module/symbols.js";
import { whyNoneSelected, type LoadFailure } from "./load-failure.js";
import { imagesOf } from "./resolve.js";
import { fits } from "./select-image.js";

/** The nearest image and why it does not load, and what whoever builds the file can do. */
export function describeFailure(
  failure: LoadFailure,
  gpu: Gpu,
  howToGive = withFlag,
): { readonly why: string; readonly fix: string } {
  const subject = "image" in failure ? `the ${describeImage(failure.image)}` : "";
  switch (failure.kind) {
    case "gpu-unsupported": {
      const { first, last } = driversOf(gpu);
      const [verb, fix] =
        failure.driver < first
          ? ["is older than", `Install ${describeFirstDriver(first)}.`]
          : ["no longer supports", `Install driver r${last}, the last for ${gpu.generation} GPUs.`];
      return { why: `driver r${failure.driver} ${verb} ${describeGpu(gpu)}`, fix };
    }
    case "driver-too-old":
      return describeOldDriver(failure, gpu, howToGive);
    case "no-image": {
      const { nearest } = failure;
      if (nearest?.kind === "lto") {
        const fix = "Link it with `nvcc -dlto` or nvJitLink.";
        return { why: "there is only LTO IR, which needs linking first", fix };
      }
      const why = nearest
        ? `the ${describeImage(nearest)} ${whereItRuns(nearest, gpu)}`
        : "there is no cubin or PTX that can be read";
      return { why, fix: buildAdvice(gpu) };
    }
    case "not-in-image":
      return {
        why: `${subject} loads, but only the images for other GPUs have the kernel`,
        fix: "Check the `__CUDA_ARCH__` conditions around it in the source.",
      };
    case "damaged":
      return { why: `${subject} is damaged`, fix: "Download or build the file again." };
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
export function nothingLoads(fatbins: readonly Fatbin[], to: Destination): string {
  const noun = fatbins.every(({ origin }) => origin === "dump") ? "dump" : "file";
  const start = `nothing in this ${noun} loads on ${describeDestination(to)}`;
  if (to instanceof GpuArch) return `${start}. Build for sm_${to.base} too.`;
  const { why, fix } = describeFailure(whyNoneSelected(imagesOf(fatbins), to, undefined), to);
  return `${start}: ${why}. ${fix}`;
}

const IMAGE_NOUNS = {
  ptx: "PTX",
  cubin: "cubin",
  lto: "LTO IR",
  unknown: "entry of an unknown kind",
};

/** "sm_90a cubin" */
export function describeImage({
  kind,
  arch,
}: Pick<Image, "kind"> & { readonly arch: Image["arch"] | string | null }): string {
  const name = arch instanceof GpuArch ? arch.toNvccArch() : arch;
  return name ? `${name} ${IMAGE_NOUNS[kind]}` : IMAGE_NOUNS[kind];
}

function describeOldDriver(
  { image, need, driver }: LoadFailure & { kind: "driver-too-old" },
  gpu: Gpu,
  howToGive: HowToGive,
): { why: string; fix: string } {
  const [subject, needed] = [`the ${describeImage(image)}`, describeFirstDriver(need.branch)];
  const rebuild = lowerFirst(buildAdvice(gpu));
  if (need.because === "orin") {
    return {
      why: `whether ${subject} runs on ${describeGpu(gpu)} depends on the driver: it needs ${needed} (CUDA ${ORIN.cuda})`,
      fix: `${driver ? "Install that driver" : `If you have that driver, name it ${howToGive("driver")}`}. Or ${rebuild}`,
    };
  }
  const [what, instead] = {
    isa: [`has ISA ${image.isa}`, rebuild],
    toolkit: [
      `was built by CUDA ${image.contents?.cuda}`,
      "build with a toolkit of the driver's major version.",
    ],
  }[need.because];
  const { last } = driversOf(gpu);
  const [limit, fix] =
    need.branch > last
      ? [`r${last} is the last for ${gpu.generation} GPUs`, buildAdvice(gpu)]
      : [`this is r${driver}`, `Install ${needed}. Or ${instead}`];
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
function buildAdvice(gpu: Gpu): string {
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
