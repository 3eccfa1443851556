import { type Coverage, coverageOf, loadedImages } from "../analysis/load/coverage.js";
import { hostNote } from "../analysis/load/describe-coverage.js";
import {
  describeElsewhere,
  describeForInstaller,
  UNREAD,
} from "../analysis/load/describe-install.js";
import type { Device } from "../analysis/load/gaps.js";
import { inventoryOf, isUnlisted } from "../analysis/load/inventory.js";
import { libraryVerdicts } from "../analysis/load/library-verdicts.js";
import { imagesOf, resolveFatbin } from "../analysis/load/resolve.js";
import {
  driverNeed,
  representatives,
  toolkitOf,
  withoutContents,
} from "../analysis/load/select-image.js";
import { isAtLeast, type Verdict, worstOf } from "../analysis/load/verdict.js";
import { ByteSource } from "../binary/byte-source.js";
import { type AnyInput, Folder } from "../input/folder.js";
import type { ProjectReader } from "../input/installed.js";
import { isAssemblerError } from "../lint/rules.js";
import type { Some } from "../lint/settings.js";
import type { Fatbin, Package } from "../model/package.js";
import { describeUpdate, driversOf } from "../targets/drivers.js";
import { capabilityOf } from "../targets/gpus.js";
import { Target } from "../targets/target.js";
import { requireArgument } from "../text/argument.js";
import { groupBy } from "../text/group.js";
import { counted, listed, listedBriefly, printable } from "../text/phrase.js";
import type { FileResult } from "./file-result.js";
import { driverOf, type DriverOption, givenDriver, gpusOf, type QueryOptions } from "./options.js";
import { type Environment, isForLoading, readEnvironment } from "./read-environment.js";
import { imagesFor, type ReadFile, type Reading, readPackage } from "./read-package.js";
import { samplesFor, withToolkits } from "./sampling.js";

export interface DoctorOptions extends DriverOption {
  readonly gpu: Some<Target | string>;
  /** The processor that the libraries must be for. Without it, that is not checked. */
  readonly host?: "x86_64" | "aarch64" | undefined;
}

export interface PackageVerdict {
  readonly name: string;
  readonly version: string | null;
  readonly verdict: Verdict;
  /** These two are null for `yes` and `likely`. */
  readonly why: string | null;
  readonly fix: string | null;
  /** The toolkit that built most of its cubins. */
  readonly cuda: string | null;
  /** Those with device code, the worst first. */
  readonly libraries: readonly { readonly path: string; readonly verdict: Verdict }[];
}

export interface DoctorGpu {
  readonly capability: string;
  readonly name: string | null;
  /** As it was given. */
  readonly driver: string | null;
  /** That of its worst package, and `unknown` if there is none. */
  readonly verdict: Verdict;
  /** Those with device code. */
  readonly packages: readonly PackageVerdict[];
  /** What the answer depends on. */
  readonly notes: readonly string[];
}

export interface DoctorResult extends FileResult {
  readonly gpus: readonly DoctorGpu[];
}

export const HOSTS = ["x86_64", "aarch64"] as const;

/** Says whether the packages of an environment work on some GPUs. */
export class Doctor {
  private readonly devices: readonly Device[];
  private readonly givenDriver: string | null;

  constructor(options: DoctorOptions) {
    const { host: machine } = options;
    requireArgument(
      machine === undefined || HOSTS.includes(machine),
      "host",
      '"x86_64" or "aarch64"',
      machine,
    );
    this.devices = gpusOf(options.gpu).map((gpu) => ({ gpu, driver: driverOf(options), machine }));
    requireArgument(this.devices.length > 0, "gpu", "at least one GPU", options.gpu);
    this.givenDriver = givenDriver(options)?.toString() ?? null;
  }

  /** A file is one package. */
  async examine(
    input: Folder | ByteSource,
    options: QueryOptions,
    readProject?: ProjectReader,
  ): Promise<DoctorResult> {
    return this.judge(
      await readEnvironment(input, options, readProject, (each, reading) =>
        this.read(each, reading),
      ),
    );
  }

  judge({ packages, elsewhere, result }: Environment): DoctorResult {
    const gpus = this.devices.map((device): DoctorGpu => {
      const coverages = packages.map((each) =>
        coverageOf(inventoryOf(asReadFor(each, device)), device),
      );
      const verdicts = coverages.map((coverage, index) =>
        packageVerdict(packages[index]!, coverage),
      );
      return {
        capability: capabilityOf(device.gpu.sm),
        name: device.gpu.given ?? null,
        driver: this.givenDriver,
        verdict: packages.length > 0 ? worstOf(verdicts.map(({ verdict }) => verdict)) : "unknown",
        packages: verdicts,
        notes: [
          driverNote(coverages, device),
          mixedToolkitsNote(verdicts),
          device.machine !== "aarch64" &&
            hostNote(
              packages.flatMap(({ fatbins }) => fatbins),
              device.gpu,
            ),
          ...elsewhere.slice(0, 3).map(describeElsewhere),
          elsewhere.length > 3 &&
            `${counted(elsewhere.length - 3, "more part")} of the environment could not be found.`,
        ].filter((note) => note !== false),
      };
    });
    return { ...result, gpus };
  }

  /** Samples decide, unless they show a part missing: its kernels may be in another fatbin too. */
  private async read(input: AnyInput, options: QueryOptions): Promise<ReadFile> {
    const [gpus, { driver }] = [this.devices.map(({ gpu }) => gpu), this.devices[0]!];
    const sampled = await readLoadable(input, { opens: samplesFor(gpus, driver) }, options);
    const inventory = inventoryOf(sampled);
    const doubtful = this.devices.filter(
      (device) => coverageOf(inventory, device).verdict === "partly",
    );
    if (doubtful.length === 0) return sampled;
    const samples = samplesFor(gpus, driver);
    const opens: Reading["opens"] = (fatbin) => [
      ...samples(fatbin),
      ...doubtful.flatMap(
        ({ gpu }) => resolveFatbin(fatbin, gpu, driver).image ?? representatives(fatbin.images),
      ),
    ];
    return readLoadable(input, { opens }, { ...options, onProgress: undefined });
  }
}

async function readLoadable(
  input: AnyInput,
  reading: Reading,
  options: QueryOptions,
): Promise<ReadFile> {
  const file = await readPackage(
    input,
    { ...reading, reports: isAssemblerError, events: { loadableOnly: true } },
    options,
  );
  return { ...file, fatbins: withToolkits(file.fatbins.filter(isForLoading)) };
}

/** Without what was opened only for other GPUs, so that a verdict does not depend on which are named. */
function asReadFor(file: Package, { gpu, driver }: Device): Package {
  const opens = imagesFor([gpu], driver);
  const fatbins = file.fatbins.map((fatbin) => {
    if (isUnlisted(fatbin)) return fatbin;
    // Beside an image that loads and was not opened, another's kernels would seem to be missing.
    const { image: loaded } = resolveFatbin(fatbin, gpu, driver);
    const wanted = loaded && !loaded.contents ? [] : opens(fatbin);
    const images = fatbin.images.map((image) =>
      wanted.includes(image) ? image : withoutContents(image),
    );
    return { ...fatbin, images };
  });
  return { ...file, fatbins };
}

function packageVerdict(
  { name, version, fatbins }: Environment["packages"][number],
  coverage: Coverage,
): PackageVerdict {
  const { verdict, gpu } = coverage;
  const libraries = libraryVerdicts(coverage);
  const [gap] = commonest(libraries[0]?.gaps ?? [], ({ failure }) => failure.kind);
  const own = fatbins.filter(({ library }) => library === gap?.fatbin.library);
  const words = isAtLeast(verdict, "likely")
    ? { why: null, fix: null }
    : gap && verdict !== "unknown"
      ? describeForInstaller(gap, gpu, mainToolkit(own))
      : UNREAD;
  return {
    name,
    version,
    verdict,
    ...words,
    cuda: mainToolkit(fatbins) ?? null,
    libraries: libraries.map((each) => ({ path: each.library ?? name, verdict: each.verdict })),
  };
}

function mainToolkit(fatbins: readonly Fatbin[]): string | undefined {
  return commonest(
    imagesOf(fatbins).flatMap((image) => toolkitOf(image) ?? []),
    (cuda) => cuda,
  )[0];
}

function commonest<T>(items: readonly T[], keyOf: (item: T) => string): T[] {
  return [...groupBy(items, keyOf).values()].sort((a, b) => b.length - a.length)[0] ?? [];
}

function driverNote(coverages: readonly Coverage[], { gpu, driver }: Device): string | false {
  if (driver !== undefined) return false;
  // PTX beside cubins is most often for a few kernels that the package can do without.
  const loaded = coverages.flatMap((coverage) => {
    const images = loadedImages(coverage);
    return images.some(({ kind }) => kind === "cubin")
      ? images.filter(({ kind }) => kind === "cubin")
      : images;
  });
  if (loaded.length === 0) return false;
  const first = loaded.reduce(
    (most, image) => Math.max(most, driverNeed(image, gpu).branch),
    driversOf(gpu).first,
  );
  return `No driver was given, so it is taken to be new enough. Most of the code needs ${describeUpdate(first, gpu)}.`;
}

function mixedToolkitsNote(packages: readonly PackageVerdict[]): string | false {
  const byMajor = groupBy(
    packages.filter(({ cuda }) => cuda),
    ({ cuda }) => parseInt(cuda!),
  );
  const groups = [...byMajor].map(
    ([major, own]) =>
      `CUDA ${major} (${listedBriefly(
        own.map(({ name }) => printable(name)),
        2,
      )})`,
  );
  return (
    groups.length > 1 &&
    `The packages were built with different major versions: ${listed(groups)}. Each needs its own CUDA libraries.`
  );
}
