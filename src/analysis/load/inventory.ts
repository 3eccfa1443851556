import { type Fatbin, type Package, fatbinsOf } from "../../model/package.js";
import { GPUS } from "../../targets/gpus.js";
import { distinctKernels, type DistinctKernel } from "../kernel/identity.js";
import { isEmpty, isObject } from "./device-link.js";
import { fits } from "./select-image.js";

/** What a verdict needs to know of a package. It has only the fatbins that a driver may be given. */
export interface Inventory extends Package {
  /** The fatbins that are left out because the user's program or build links them itself. */
  readonly linkInputs: number;
  /** The fatbins that are left out because they have only LTO IR, which is compiled later. */
  readonly ltoOnly: number;
  /** Whether there was code, and all of it is empty. */
  readonly isStub: boolean;
  /** Those that count. */
  readonly kernels: readonly DistinctKernel[];
  /** Whether no GPU loads every fatbin, so that the package must choose its kernels by GPU. */
  readonly choosesByGpu: boolean;
}

export function inventoryOf(
  of: Package,
  counts: (name: string) => boolean = () => true,
): Inventory {
  const listed = fatbinsOf(of);
  // A text file is judged as it is, even with nothing in it.
  const all = listed.filter((fatbin) => fatbin.origin !== "container" || !isEmpty(fatbin));
  const rest = all.filter((fatbin) => !isLinkInput(fatbin, of.isSet) && !isLtoOnly(fatbin));
  const fatbins = rest.length > 0 ? rest : all;
  const left = rest.length > 0 ? all.filter((fatbin) => !fatbin.isLeftOver) : [];
  const withKernels = fatbins.filter((fatbin) => mayHaveKernels(fatbin) && !isObject(fatbin));
  const kept = new Set(fatbins);
  return {
    ...of,
    libraries: of.libraries.map((library) => ({
      ...library,
      fatbins: library.fatbins.filter((fatbin) => kept.has(fatbin)),
    })),
    linkInputs: left.filter((fatbin) => isLinkInput(fatbin, of.isSet)).length,
    ltoOnly: left.filter((fatbin) => isLtoOnly(fatbin) && !isLinkInput(fatbin, of.isSet)).length,
    isStub: all.length === 0 && listed.length > 0,
    kernels: distinctKernels(fatbins).filter(({ name }) => counts(name)),
    choosesByGpu: GPUS.every((gpu) =>
      withKernels.some(({ images }) => !images.some((image) => fits(image, gpu))),
    ),
  };
}

/**
 * Unlinked code among a program's data is an input for its own linker, and never for the driver. So
 * is a static library of a package, whose users link it into their own code.
 */
function isLinkInput({ role, images, host, library }: Fatbin, isSet = false): boolean {
  if (role === "unlinked") return host?.kind === "object" && library !== null && !isSet;
  return (
    role === "data" && images.some(({ kind, contents }) => kind === "lto" || contents?.relocatable)
  );
}

function isLtoOnly({ images }: Fatbin): boolean {
  return images.every(({ kind }) => kind === "lto");
}

export function isUnlisted({ images }: Fatbin): boolean {
  return images.every(({ contents }) => !contents);
}

export function mayHaveKernels(fatbin: Fatbin): boolean {
  return (
    isUnlisted(fatbin) || fatbin.images.some(({ contents }) => contents?.defines === "kernels")
  );
}
