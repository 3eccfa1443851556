import { kernelNames } from "../analysis/kernel/identity.js";
import { asLinked } from "../analysis/link/as-linked.js";
import {
  countByJit,
  type Coverage,
  coverageOf,
  loadedImages,
  driverToInstall,
} from "../analysis/load/coverage.js";
import { namesMeant } from "../input/choose-kernel.js";
import { notesOf, reasonOf, summaryOf } from "../report/sentences/coverage.js";
import { describeFailure } from "../report/sentences/failure.js";
import type { Gap } from "../analysis/load/gaps.js";
import { inventoryOf } from "../analysis/load/inventory.js";
import { imagesOf } from "../analysis/load/resolve.js";
import { byArch } from "../analysis/load/select-image.js";
import {
  type Cause,
  isAtLeast,
  isForOtherGpus,
  type Verdict,
  VERDICT_OF_CAUSE,
  VERDICTS,
} from "../analysis/load/verdict.js";
import type { AnyInput } from "../input/folder.js";
import type { CudaError } from "../model/load.js";
import { type Image, fatbinsOf, packageOf, type Package, isComplete } from "../model/package.js";
import { KernelPattern } from "../names/kernel-pattern.js";
import { Names } from "../names/names.js";
import { NEWEST_DRIVER, type DriverOption } from "../targets/drivers.js";
import { capabilityOf, type Gpu, GPUS } from "../targets/gpus.js";
import type { Target } from "../targets/target.js";
import { releaseOf } from "../targets/toolkits.js";
import { type Some, stringsOf, requireChoice } from "../text/argument.js";
import { INSTRUCTIONS_UNCHECKED } from "../text/caveat.js";
import { groupBy, uniqueBy } from "../text/group.js";
import { withFlag } from "../text/how-to-give.js";
import { countOf, type FileResult } from "../input/file-result.js";
import { driverOf, gpusOf, optionalPattern, type ReadOptions } from "../input/options.js";
import { type ReadFile, readPackage } from "../input/reader.js";

export interface CompatOptions extends DriverOption {
  /** Without it, every GPU is listed. */
  readonly gpu?: Some<Target | string>;
  /** Counts only the kernels that match. */
  readonly kernel?: string | undefined;
  /** Does not count the kernels that match. */
  readonly except?: Some<string>;
  /** The worst verdict that still passes. Without it, a GPU passes if no kernel is missing. */
  readonly accept?: "likely" | "unknown" | undefined;
}

export interface GpuVerdict {
  readonly capability: string;
  readonly generation: string;
  readonly names: readonly string[];
  /** Whether some code loads. */
  readonly loads: boolean;
  readonly reason: string;
}

/** Why some kernels of one member do not load, and what to do. */
export interface LoadProblem {
  readonly member: string | null;
  readonly missing: number;
  /** Only for a GPU that was named. */
  readonly kernels?: readonly string[];
  readonly error: CudaError;
  readonly why: string;
  readonly fix: string;
  readonly cause: Cause;
}

export interface GpuCompat extends GpuVerdict {
  /** Distinct kernels. Null where the file cannot tell. */
  readonly served: number | null;
  readonly missing: number | null;
  /** Only for a GPU that was named. */
  readonly missingKernels?: readonly string[];
  readonly error: CudaError | null;
  /** How many of the kernels load. */
  readonly kernels: "all" | "some" | "none" | "unknown";
  /** The product name that was given for it. */
  readonly name: string | null;
  /** Of the kernels that are served, those that the driver must compile from PTX. */
  readonly jit: number | null;
  /** The drivers that work, such as "r570". `oldest` is null if only "newer than any known" is known. */
  readonly drivers: { readonly oldest: string | null; readonly newest: string | null } | null;
  readonly problems: readonly LoadProblem[];
  /** What the answer depends on. */
  readonly notes: readonly string[];
  readonly verdict: Verdict;
  /** In a few words: the images that serve most kernels, or why none loads. */
  readonly summary: string;
  /** Whether no kernel is missing and all was read, or else the verdict is one that `accept` allows. */
  readonly passes: boolean;
  /** What was not checked, where PTX is what loads. */
  readonly caveat: string | null;
}

export interface CompatResult extends FileResult {
  /** The PTX modules, in groups that agree on which toolkits and GPUs take them. */
  readonly modules: readonly {
    readonly count: number;
    readonly isa: string | null;
    readonly target: string | null;
    /** The oldest toolkit and driver branch that read it. */
    readonly cuda: string | null;
    readonly driver: string | null;
    readonly gpus: readonly GpuVerdict[];
  }[];
  readonly cubins: readonly { readonly arch: string; readonly count: number }[];
  /** For the file as a whole. */
  readonly gpus: readonly GpuCompat[];
  /** The branch of the driver that was given. */
  readonly driver: string | null;
  /** With `together`: the inputs. */
  readonly files?: readonly string[];
}

export const ACCEPTABLE = ["likely", "unknown"] as const;

const NO_FIX = "None is needed, unless the program launches these kernels on this GPU.";

/** Says which kernels of any number of files load. */
export class CompatChecker {
  readonly names = new Names();
  readonly pattern: KernelPattern | undefined;
  /** Whether the user named the GPUs. */
  readonly named: boolean;
  private readonly gpus: readonly Gpu[];
  private readonly driver: number | undefined;
  private readonly exceptions: readonly KernelPattern[];

  private readonly accept: Verdict | undefined;

  constructor(
    options: CompatOptions,
    private readonly howToGive = withFlag,
  ) {
    this.accept = options.accept;
    if (this.accept !== undefined) requireChoice("accept", this.accept, ACCEPTABLE);
    const gpus = gpusOf(options.gpu);
    this.pattern = optionalPattern(options.kernel, this.names);
    this.named = gpus.length > 0;
    this.gpus = this.named ? gpus : GPUS;
    this.driver = driverOf(options);
    this.exceptions = stringsOf("except", options.except).map(
      (text) => new KernelPattern(text, this.names),
    );
  }

  read(input: AnyInput, options: ReadOptions): Promise<ReadFile> {
    const { gpus: destinations, driver } = this;
    return readPackage(
      input,
      { about: "verdict", destinations, driver, needsPtx: true, reports: "assembly" },
      options,
    );
  }

  async check(file: ReadFile): Promise<CompatResult> {
    const [gpus, driver, { result }] = [this.gpus, this.driver, file];
    const inventory = inventoryOf(file, await this.countedKernels(file));
    const fatbins = fatbinsOf(file).filter(({ isLeftOver }) => !isLeftOver);
    const images = imagesOf(fatbins).sort((a, b) => (a.arch?.base ?? 0) - (b.arch?.base ?? 0));
    const modules = groupBy(
      images.filter(({ kind }) => kind === "ptx"),
      moduleKey,
    );
    const cubins = groupBy(
      images.filter(({ kind, arch }) => kind === "cubin" && arch).sort(byArch),
      ({ arch }) => arch!.toNvccArch(),
    );
    return {
      ...result,
      modules: [...modules.values()].map((group) => {
        const image = group[0]!;
        const release = image.isa === null ? undefined : releaseOf(image.isa);
        const alone = inventoryOf(
          packageOf([{ origin: "text", member: null, library: null, images: [image] }]),
          () => false,
        );
        return {
          count: group.length,
          isa: image.isa,
          target: image.arch?.toNvccArch() ?? null,
          cuda: release?.cuda ?? null,
          driver: release?.driver ? `r${release.driver}` : null,
          gpus: gpus.map((gpu) => verdictOf(coverageOf(alone, { gpu, driver }))),
        };
      }),
      cubins: [...cubins].map(([arch, { length }]) => ({ arch, count: length })),
      gpus: gpus.map((gpu) => this.rowOf(coverageOf(inventory, { gpu, driver }))),
      driver: driver === undefined ? null : `r${driver}`,
    };
  }

  private async countedKernels(file: Package): Promise<((name: string) => boolean) | undefined> {
    if (!this.pattern && this.exceptions.length === 0) return undefined;
    const wanted = await namesMeant(file, this.names, this.pattern);
    const all = kernelNames(fatbinsOf(file));
    const excepted = this.exceptions.map((pattern) => pattern.select(all));
    return (name) => wanted.has(name) && !excepted.some((names) => names.has(name));
  }

  private rowOf(coverage: Coverage): GpuCompat {
    const { gpu, verdict, loads, served, unlisted, drivers, inventory } = coverage;
    // A kernel that several libraries lack counts once.
    const gaps = uniqueBy(coverage.gaps, (gap) => gap.kernel?.id ?? gap);
    const missing = gaps.flatMap(({ kernel }) => kernel?.name ?? []).sort();
    const problems = this.problemsOf(gaps, coverage);
    const cannotCount = unlisted.loaded || unlisted.others || inventory.ltoOnly > 0;
    const isWhole = problems.length === 0 && isComplete(inventory) && loads;
    return {
      ...verdictOf(coverage),
      served: unlisted.loaded ? null : served.size,
      missing: cannotCount ? null : missing.length,
      ...(this.named && { missingKernels: missing }),
      error: problems[0]?.error ?? null,
      kernels: !loads
        ? "none"
        : missing.length > 0
          ? "some"
          : cannotCount || !isWhole
            ? "unknown"
            : "all",
      name: gpu.given ?? null,
      jit: unlisted.loaded ? null : countByJit(coverage),
      drivers: drivers
        ? {
            oldest: drivers.first > NEWEST_DRIVER ? null : `r${drivers.first}`,
            newest: drivers.last === Infinity ? null : `r${drivers.last}`,
          }
        : null,
      problems,
      notes: notesOf(coverage),
      verdict,
      summary: summaryOf(coverage),
      passes: isWhole || (this.accept !== undefined && isAtLeast(verdict, this.accept)),
      caveat:
        loads && loadedImages(coverage).some(({ kind }) => kind === "ptx")
          ? INSTRUCTIONS_UNCHECKED
          : null,
    };
  }

  /** One for each member and reason: the worst first, and then the largest. */
  private problemsOf(gaps: readonly Gap[], coverage: Coverage): LoadProblem[] {
    const [{ gpu, verdict }, howToGive] = [coverage, this.howToGive];
    const needed = gaps.some(({ cause }) => cause === "driver") ? driverToInstall(coverage) : 0;
    const described = [...groupBy(gaps, ({ failure }) => failure)].flatMap(([failure, same]) => {
      const words = describeFailure(failure, { gpu, fatbin: same[0]!.fatbin, howToGive, needed });
      return same.map((gap) => ({ ...gap, ...words }));
    });
    const rank = ({ cause }: LoadProblem): number => VERDICTS.indexOf(VERDICT_OF_CAUSE[cause]);
    const groups = groupBy(
      described,
      ({ fatbin, cause, why }) => `${fatbin.member} ${cause} ${why}`,
    );
    return [...groups.values()]
      .map((group): LoadProblem => {
        const { fatbin, failure, cause, why, fix } = group[0]!;
        const kernels = group.flatMap(({ kernel }) => kernel?.name ?? []).sort();
        const needsNoFix = failure.kind === "no-image" && isForOtherGpus(cause, verdict);
        return {
          member: fatbin.member,
          missing: kernels.length,
          ...(this.named && { kernels }),
          error: failure.error,
          why,
          fix: needsNoFix ? NO_FIX : fix,
          cause,
        };
      })
      .sort((a, b) => rank(b) - rank(a) || b.missing - a.missing)
      .filter(({ missing }, index) => index === 0 || missing > 0);
  }

  /** Whether a file has any of the kernels that were asked for. If not, it cannot lack one. */
  concerns({ gpus }: CompatResult): boolean {
    return !this.pattern || gpus.some(({ served, missing }) => served !== 0 || missing !== 0);
  }

  /** Of the GPUs that were named: `fails` if one lacks a kernel, and `unread` if that cannot be told. */
  outcomeOf(result: CompatResult): "passes" | "fails" | "unread" {
    const failed =
      this.named && this.concerns(result) ? result.gpus.filter(({ passes }) => !passes) : [];
    if (failed.length === 0) return "passes";
    return failed.some(({ error }) => error) || countOf(result, "error") > 0 ? "fails" : "unread";
  }
}

/** Several files as one, in which each is a member. */
export function together(files: readonly ReadFile[], hasLost = false): ReadFile {
  const names = files.map(({ result }) => result.file);
  const within = (file: string, member: string | null | undefined): string =>
    member ? `${file}/${member}` : file;
  const diagnostics = files.flatMap(({ result }) =>
    result.diagnostics.map((diagnostic) => ({
      ...diagnostic,
      member: within(result.file, diagnostic.member),
    })),
  );
  const result = { file: names.join(", "), files: names, diagnostics };
  const libraries = files.flatMap(({ result: { file }, libraries: own }) =>
    own.map((library) => {
      const path = within(file, library.path);
      const fatbins = library.fatbins.map((each) => ({
        ...each,
        member: within(file, each.member),
        library: path,
      }));
      return { ...library, path, fatbins };
    }),
  );
  // A file that could not be opened may have had what the others lack.
  const lost = hasLost ? [{ path: null, isComplete: false, fatbins: [] }] : [];
  return asLinked({ result, libraries: [...libraries, ...lost], bytes: undefined, isSet: true });
}

function verdictOf(coverage: Coverage): GpuVerdict {
  const { sm, generation, names } = coverage.gpu;
  return {
    capability: capabilityOf(sm),
    generation,
    names: [...names],
    loads: coverage.loads,
    reason: reasonOf(coverage),
  };
}

function moduleKey({ isa, arch, contents }: Image): string {
  return `${isa} ${arch?.toString()} ${!!contents?.errors.length} ${!!contents?.unresolved.length}`;
}
