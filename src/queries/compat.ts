import { coverageOf, type Coverage, type Gap } from "../analysis/load/coverage.js";
import { notesOf, reasonOf } from "../analysis/load/describe-coverage.js";
import { describeFailure } from "../analysis/load/describe-failure.js";
import type { CudaError } from "../analysis/load/load-failure.js";
import { imagesOf } from "../analysis/load/resolve.js";
import { byArch } from "../analysis/load/select-image.js";
import type { AnyInput } from "../input/input.js";
import { isAssemblerError } from "../lint/rules.js";
import type { Some } from "../lint/settings.js";
import type { Fatbin, Image } from "../model/package.js";
import { KernelPattern } from "../names/kernel-pattern.js";
import { Names } from "../names/names.js";
import { NEWEST_DRIVER } from "../targets/drivers.js";
import { capabilityOf, GPUS, type Gpu } from "../targets/gpus.js";
import type { Target } from "../targets/target.js";
import { releaseOf } from "../targets/toolkits.js";
import { groupBy } from "../text/group.js";
import { withFlag, type HowToGive } from "../text/how-to-give.js";
import { DiagnosticList, type FileResult } from "./file-result.js";
import {
  driverOf,
  gpusOf,
  optionalPattern,
  stringsOf,
  type DriverOption,
  type QueryOptions,
} from "./options.js";
import { imagesFor, kernelNames, readPackage, type ReadFile } from "./read-package.js";

export interface CompatOptions extends DriverOption {
  /** Without it, every GPU is listed. */
  readonly gpu?: Some<Target | string>;
  /** Counts only the kernels that match. */
  readonly kernel?: string | undefined;
  /** Does not count the kernels that match. */
  readonly except?: Some<string>;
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
}

export interface GpuCompat extends GpuVerdict {
  /** Distinct kernel names. Null where the file cannot tell. */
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

/** Says which kernels of any number of files load. */
export class CompatChecker {
  readonly names = new Names();
  readonly pattern: KernelPattern | undefined;
  /** Whether the user named the GPUs. */
  readonly named: boolean;
  private readonly gpus: readonly Gpu[];
  private readonly driver: number | undefined;
  private readonly exceptions: readonly KernelPattern[];

  private readonly howToGive: HowToGive;

  constructor(options: CompatOptions, howToGive = withFlag) {
    this.howToGive = howToGive;
    const gpus = gpusOf(options.gpu);
    this.pattern = optionalPattern(options.kernel, this.names);
    this.named = gpus.length > 0;
    this.gpus = this.named ? gpus : GPUS;
    this.driver = driverOf(options);
    this.exceptions = stringsOf("except", options.except).map(
      (text) => new KernelPattern(text, this.names),
    );
  }

  async read(input: AnyInput, options: QueryOptions): Promise<ReadFile> {
    const diagnostics = new DiagnosticList(options);
    const reading = { opens: imagesFor(this.gpus, this.driver), reports: isAssemblerError };
    const fatbins = await readPackage(input, reading, diagnostics);
    return { result: diagnostics.result(), fatbins };
  }

  async check({ result, fatbins }: ReadFile): Promise<CompatResult> {
    const { gpus, driver } = this;
    const counts = await this.countedKernels(fatbins);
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
        const alone = [{ origin: "text", member: null, images: [image] }] as const;
        return {
          count: group.length,
          isa: image.isa,
          target: image.arch?.toNvccArch() ?? null,
          cuda: release?.cuda ?? null,
          driver: release?.driver ? `r${release.driver}` : null,
          gpus: gpus.map((gpu) =>
            verdictOf(
              gpu,
              coverageOf(alone, gpu, driver, () => false),
              driver,
            ),
          ),
        };
      }),
      cubins: [...cubins].map(([arch, { length }]) => ({ arch, count: length })),
      gpus: gpus.map((gpu) => this.rowOf(gpu, coverageOf(fatbins, gpu, driver, counts))),
      driver: driver === undefined ? null : `r${driver}`,
    };
  }

  private async countedKernels(
    fatbins: readonly Fatbin[],
  ): Promise<((name: string) => boolean) | undefined> {
    if (!this.pattern && this.exceptions.length === 0) return undefined;
    const all = kernelNames(fatbins);
    await this.names.prepare([...all].map((name) => ({ name })));
    const wanted = this.pattern?.select(all) ?? all;
    const excepted = this.exceptions.map((pattern) => pattern.select(all));
    return (name) => wanted.has(name) && !excepted.some((names) => names.has(name));
  }

  private rowOf(gpu: Gpu, coverage: Coverage): GpuCompat {
    const { loads, served, missing, unlisted, drivers } = coverage;
    const { named, driver } = this;
    const problems = this.problemsOf(coverage.gaps, gpu);
    const cannotCount = unlisted.loaded || unlisted.others;
    return {
      ...verdictOf(gpu, coverage, driver),
      served: unlisted.loaded ? null : served.size,
      missing: cannotCount ? null : missing.size,
      ...(named && { missingKernels: [...missing].sort() }),
      error: problems[0]?.error ?? null,
      kernels: !loads ? "none" : missing.size > 0 ? "some" : cannotCount ? "unknown" : "all",
      name: gpu.given ?? null,
      jit: unlisted.loaded
        ? null
        : [...served.values()].filter(({ kind }) => kind === "ptx").length,
      drivers: drivers
        ? {
            oldest: drivers.first > NEWEST_DRIVER ? null : `r${drivers.first}`,
            newest: drivers.last === Infinity ? null : `r${drivers.last}`,
          }
        : null,
      problems,
      notes: notesOf(coverage, driver),
    };
  }

  /** One for each member and reason, the largest first. */
  private problemsOf(gaps: readonly Gap[], gpu: Gpu): LoadProblem[] {
    const described = gaps.map((gap) => ({
      ...gap,
      ...describeFailure(gap.failure, gpu, this.howToGive),
    }));
    return [...groupBy(described, ({ member, why }) => `${member} ${why}`).values()]
      .map((group) => {
        const { member, failure, why, fix } = group[0]!;
        const kernels = group.flatMap((gap) => gap.kernels).sort();
        return {
          member,
          missing: kernels.length,
          ...(this.named && { kernels }),
          error: failure.error,
          why,
          fix,
        };
      })
      .sort((a, b) => b.missing - a.missing)
      .filter(({ missing }, index) => index === 0 || missing > 0);
  }

  /** Whether a file has any of the kernels that were asked for. If not, it cannot lack one. */
  concerns({ gpus }: CompatResult): boolean {
    return !this.pattern || gpus.some(({ served, missing }) => served !== 0 || missing !== 0);
  }

  /** Whether each GPU that was named gets every kernel. */
  passes(result: CompatResult): boolean {
    return !this.named || !this.concerns(result) || result.gpus.every(({ error }) => !error);
  }
}

/** Several files as one, in which each is a member. */
export function together(files: readonly ReadFile[]): ReadFile {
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
  const fatbins = files.flatMap((file) =>
    file.fatbins.map((fatbin) => ({ ...fatbin, member: within(file.result.file, fatbin.member) })),
  );
  return { result, fatbins };
}

function verdictOf(gpu: Gpu, coverage: Coverage, driver: number | undefined): GpuVerdict {
  const { sm, generation, names } = gpu;
  return {
    capability: capabilityOf(sm),
    generation,
    names: [...names],
    loads: coverage.loads,
    reason: reasonOf(coverage, gpu, driver),
  };
}

function moduleKey({ isa, arch, contents }: Image): string {
  return `${isa} ${arch?.toString()} ${!!contents?.errors.length} ${!!contents?.unresolved.length}`;
}
