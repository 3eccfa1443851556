import type { Load, LoadFailure } from "../../model/load.js";
import type { Fatbin, Image, KernelCopy, Machine } from "../../model/package.js";
import type { Gpu } from "../../targets/gpus.js";
import { type DistinctKernel, isProbe } from "../kernel/identity.js";
import { mayHaveKernels, type Inventory } from "./inventory.js";
import { notInImage, whyKernelFails } from "./load-failure.js";
import { byFatbin } from "./loaded-kernel.js";
import { fits, isCode } from "./select-image.js";
import { firstCause, type Cause } from "./verdict.js";

/** A kernel that the GPU does not get, or a fatbin that does not load and lists no kernel. */
export interface Gap {
  readonly fatbin: Fatbin;
  readonly failure: LoadFailure;
  readonly cause: Cause;
  readonly kernel: DistinctKernel | undefined;
}

export interface Device {
  readonly gpu: Gpu;
  readonly driver?: number | undefined;
  readonly machine?: Machine | undefined;
}

/** Gives each missing kernel its failure and its cause. */
export class GapFinder {
  private readonly loads: ReadonlyMap<Fatbin, Load>;
  private readonly packageHasCubin: boolean;
  private readonly loadingLibraries: ReadonlySet<string | null>;
  private readonly unread: ReadonlySet<string | null>;
  /** The libraries that give the GPU a kernel that does some work. */
  private readonly workingLibraries: ReadonlySet<string | null>;
  /** In a set of files, the image that a program would load in the place of each library. */
  private readonly alternatives = new Map<string | null, Image>();

  constructor(
    private readonly inventory: Inventory,
    loads: readonly Load[],
    served: ReadonlyMap<string, KernelCopy>,
    private readonly device: Device,
  ) {
    const withKernels = loads.filter(({ fatbin }) => mayHaveKernels(fatbin));
    this.loads = byFatbin(loads);
    this.packageHasCubin = withKernels.some(({ fatbin }) =>
      fatbin.images.some((image) => image.kind === "cubin" && fits(image, device.gpu)),
    );
    this.loadingLibraries = new Set(
      withKernels.filter(({ failure }) => !failure).map(({ fatbin }) => fatbin.library),
    );
    this.unread = new Set(
      inventory.libraries.flatMap((each) => (each.isComplete ? [] : [each.path])),
    );
    this.workingLibraries = new Set(
      loads
        .filter(({ failure, kernels }) => !failure && kernels.some((kernel) => !kernel.isProbe))
        .map(({ fatbin }) => fatbin.library),
    );
    for (const { id, library } of inventory.isSet ? inventory.kernels : []) {
      if (served.has(id) && !this.loadingLibraries.has(library)) {
        this.alternatives.set(library, served.get(id)!.image);
      }
    }
  }

  /** One gap for each kernel, and one for each failed fatbin that has none of those kernels. */
  gapsOf(missing: readonly DistinctKernel[], failed: readonly Load[]): Gap[] {
    const ofKernels = missing.map((kernel) => this.gapOf(kernel.copies, kernel));
    const explained = new Set(missing.flatMap(({ copies }) => copies.map(({ fatbin }) => fatbin)));
    const others = failed.filter(({ fatbin }) => !explained.has(fatbin));
    return [...ofKernels, ...others.map(({ fatbin }) => this.gapOf([{ fatbin }], undefined))];
  }

  private gapOf(
    places: readonly (KernelCopy | { readonly fatbin: Fatbin })[],
    kernel: DistinctKernel | undefined,
  ): Gap {
    const { gpu } = this.device;
    const { cause, evidence } = firstCause(
      places
        .filter(({ fatbin }) => this.loads.has(fatbin))
        .map((place) => ({
          fatbin: place.fatbin,
          failure: this.failureOf(place),
          gpu,
          archs: place.fatbin.images.filter(isCode).flatMap(({ arch }) => arch ?? []),
          packageHasCubin: this.packageHasCubin,
          libraryLoads: this.loadingLibraries.has(place.fatbin.library),
          isNeedlessProbe: !!kernel && isProbe(kernel) && this.workingLibraries.has(kernel.library),
          choosesByGpu: this.inventory.choosesByGpu,
        })),
    );
    return { fatbin: evidence.fatbin, failure: evidence.failure, cause, kernel };
  }

  private failureOf(place: KernelCopy | { readonly fatbin: Fatbin }): LoadFailure {
    const { library } = place.fatbin;
    const { image, failure } = this.loads.get(place.fatbin)!;
    if (!failure) {
      return (
        ("image" in place && place.image === image && whyKernelFails(place, this.device.driver)) ||
        notInImage(image!)
      );
    }
    if (failure.kind !== "no-image") return failure;
    // Where the package itself is damaged, a library that is lost may have had the kernel.
    if (this.unread.has(library) || this.unread.has(null)) {
      return { kind: "unread", error: failure.error };
    }
    const alternative = this.alternatives.get(library);
    return alternative ? notInImage(alternative) : failure;
  }
}
