import type { LoadFailure } from "../../model/load.js";
import { fatbinsOf, type Fatbin, type Package } from "../../model/package.js";
import type { GpuArch } from "../../targets/gpu-arch.js";
import { groupBy, uniqueBy } from "../../text/group.js";
import { coverageOf, driverToInstall, libraryVerdicts } from "./coverage.js";
import type { Device } from "./gaps.js";
import type { Inventory } from "./inventory.js";
import { imagesOf } from "./resolve.js";
import { byArch, fits, isCode, newestBuilt, toolkitOf } from "./select-image.js";
import { type Verdict, VERDICT_OF_CAUSE } from "./verdict.js";

/** What `doctor` keeps of a package's device code, for one GPU. */
export interface PackageFinding {
  readonly verdict: Verdict;
  readonly cuda: string | undefined;
  /** The oldest driver on which it works. Absent if no driver gives this GPU any code. */
  readonly driver: number | undefined;
  readonly libraries: readonly { readonly path: string | null; readonly verdict: Verdict }[];
  /** For `partly` and `no`: what most kernels of the worst library fail by. */
  readonly problem: LibraryProblem | undefined;
}

export interface LibraryProblem {
  readonly failure: LoadFailure;
  readonly cuda: string | undefined;
  /** Whether some of the code that fails is for this GPU, given a driver. */
  readonly isBuiltForGpu: boolean;
  /** Those of all the code that fails so, from old to new. */
  readonly archs: readonly GpuArch[];
}

export function packageFinding(inventory: Inventory, device: Device): PackageFinding {
  const coverage = coverageOf(inventory, device);
  const libraries = libraryVerdicts(coverage);
  const { library, gaps = [] } = libraries[0] ?? {};
  const failing = gaps.filter(({ cause }) => VERDICT_OF_CAUSE[cause] === "partly");
  const byKind = groupBy(failing.length > 0 ? failing : gaps, ({ failure }) => failure.kind);
  const [same] = [...byKind.values()].sort((a, b) => b.length - a.length);
  const images = imagesOf([...new Set<Fatbin>(same?.map(({ fatbin }) => fatbin))]).filter(isCode);
  const archs = images.sort(byArch).flatMap(({ arch }) => arch ?? []);
  const isBuiltForGpu = images.some((image) => fits(image, device.gpu));
  const isAlarm = coverage.verdict === "partly" || coverage.verdict === "no";
  return {
    verdict: coverage.verdict,
    cuda: toolkitIn(inventory),
    driver: isAlarm && isBuiltForGpu ? driverToInstall(coverage) : coverage.drivers?.first,
    libraries: libraries.map((each) => ({ path: each.library.path, verdict: each.verdict })),
    problem:
      isAlarm && same
        ? {
            failure: same[0]!.failure,
            cuda: toolkitIn({ libraries: [library!] }),
            isBuiltForGpu,
            archs: uniqueBy(archs, (arch) => arch.toNvccArch()),
          }
        : undefined,
  };
}

function toolkitIn(of: Package): string | undefined {
  const newest = newestBuilt(imagesOf(fatbinsOf(of)));
  return newest && toolkitOf(newest);
}
