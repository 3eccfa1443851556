import type { Fatbin, Image } from "../../model/package.js";
import { majorOf } from "../../targets/cubin-reach.js";
import { NEWEST_DRIVER, toDriver } from "../../targets/drivers.js";
import { type Gpu, gpuAt, GPUS } from "../../targets/gpus.js";
import { groupBy } from "../../text/group.js";
import { resolveFatbin } from "../load/resolve.js";
import { byArch, byPreference } from "../load/select-image.js";

/** Images of a fatbin that could go, and what the GPUs that load them would then get. */
export interface Drop {
  /** Indexes into the fatbin's images. */
  readonly indexes: readonly number[];
  /** They would get nothing. */
  readonly lost: readonly Gpu[];
  /** They would get PTX in the place of a cubin. */
  readonly jit: readonly Gpu[];
  /** They would get an image for an older architecture. */
  readonly older: readonly Gpu[];
}

/** With GPUs, the cubins that none of them loads. Without, those whose GPUs would all load another cubin, other than the `special` ones. */
export function unneededCubins(
  fatbin: Fatbin,
  gpus: readonly Gpu[],
  special: readonly number[],
): Drop {
  const cubins = fatbin.images.filter(({ kind }) => kind === "cubin");
  if (gpus.length > 0) {
    const loaded = loadedBy(fatbin, gpus);
    const unloaded = cubins.filter((image) => !loaded.includes(image));
    return dropOf(fatbin, unloaded);
  }
  const gone: Image[] = [];
  // `a` and `f` code has instructions that the other cubins lack.
  const plain = cubins.filter(
    (image) => image.arch && !image.arch.suffix && !special.includes(fatbin.images.indexOf(image)),
  );
  for (const image of plain.sort(byArch).reverse()) {
    const { lost, jit } = dropOf(fatbin, [...gone, image]);
    if (lost.length + jit.length === 0 && gpuAt(image.arch!.base)) gone.push(image);
  }
  return dropOf(fatbin, gone);
}

/** The indexes of the opened cubins that have a kernel which the oldest cubin of their major version lacks. */
export function withOwnKernels({ images }: Fatbin): number[] {
  const cubins = images
    .filter(({ kind, arch, contents }) => kind === "cubin" && arch && contents)
    .sort(byArch);
  return [...groupBy(cubins, ({ arch }) => majorOf(arch!)).values()].flatMap(
    ([oldest, ...others]) => {
      const names = new Set(
        others.length > 0 ? oldest!.contents!.kernels.map(({ name }) => name) : [],
      );
      return others
        .filter(({ contents }) => contents!.kernels.some(({ name }) => !names.has(name)))
        .map((image) => images.indexOf(image));
    },
  );
}

/** The PTX that none of the GPUs loads. The newest stays for later GPUs, and so does the newest that they can all take. */
export function unusedPtx(fatbin: Fatbin, gpus: readonly Gpu[]): Drop {
  const ptx = fatbin.images.filter(({ kind }) => kind === "ptx").sort(byPreference);
  const kept = [
    ...loadedBy(fatbin, gpus.length > 0 ? gpus : GPUS),
    ptx.at(-1),
    ptx.findLast(({ arch }) => !arch?.suffix),
  ];
  return dropOf(
    fatbin,
    ptx.filter((image) => !kept.includes(image)),
  );
}

/** A GPU that was named with its driver may load another image with that one than with the newest. */
function loadedBy(fatbin: Fatbin, gpus: readonly Gpu[]): (Image | undefined)[] {
  return gpus.flatMap((gpu) => {
    const own = gpu.driver ? toDriver(gpu.driver) : gpu.tegra && NEWEST_DRIVER;
    return [undefined, own].map((driver) => resolveFatbin(fatbin, gpu, driver).image);
  });
}

function dropOf(fatbin: Fatbin, gone: readonly Image[]): Drop {
  const rest = { ...fatbin, images: fatbin.images.filter((image) => !gone.includes(image)) };
  const [lost, jit, older]: [Gpu[], Gpu[], Gpu[]] = [[], [], []];
  for (const gpu of gone.length > 0 ? GPUS : []) {
    const [before, after] = [fatbin, rest].map((each) => resolveFatbin(each, gpu).image);
    if (before !== after) (!after ? lost : after.kind === before!.kind ? older : jit).push(gpu);
  }
  return { indexes: gone.map((image) => fatbin.images.indexOf(image)), lost, jit, older };
}
