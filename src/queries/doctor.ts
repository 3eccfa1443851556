import { packageFinding, type PackageFinding } from "../analysis/load/package-finding.js";
import { describeForInstaller, UNREAD, environmentNotes } from "../report/sentences/doctor.js";
import type { Device } from "../analysis/load/gaps.js";
import { inventoryOf } from "../analysis/load/inventory.js";
import { isAtLeast, type Verdict, worstOf } from "../analysis/load/verdict.js";
import { ByteSource } from "../binary/byte-source.js";
import { Folder } from "../input/folder.js";
import type { DriverOption } from "../targets/drivers.js";
import { capabilityOf } from "../targets/gpus.js";
import { Target } from "../targets/target.js";
import { requireArgument, type Some } from "../text/argument.js";
import type { FileResult } from "../input/file-result.js";
import { driverOf, givenDriver, gpusOf } from "../input/options.js";
import { type Environment, readEnvironment, type ReadPackage } from "../input/environment.js";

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
  /** The newest toolkit that its code shows. */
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
    options: Parameters<typeof readEnvironment>[2],
  ): Promise<DoctorResult> {
    const [destinations, driver] = [this.devices.map(({ gpu }) => gpu), this.devices[0]!.driver];
    const reading = {
      about: "verdict",
      destinations,
      driver,
      reports: "assembly",
      loadableOnly: true,
    } as const;
    return this.report(await readEnvironment(input, reading, options, (file) => this.judge(file)));
  }

  /** An environment has too many kernels to hold, so only this is kept of a package. */
  judge(file: ReadPackage): JudgedPackage {
    const inventory = inventoryOf(file);
    return {
      name: file.name,
      version: file.version,
      isForX86: file.libraries.some(({ host }) => host?.machine === "x86_64"),
      findings: this.devices.map((device) => packageFinding(inventory, device)),
    };
  }

  report({ packages, elsewhere, result }: Environment<JudgedPackage>): DoctorResult {
    const gpus = this.devices.map((device, index): DoctorGpu => {
      const findings = packages.map((each) => each.findings[index]!);
      const needed = Math.max(0, ...findings.map(({ driver }) => driver ?? 0));
      const isForX86 = packages.some((each) => each.isForX86);
      return {
        capability: capabilityOf(device.gpu.sm),
        name: device.gpu.given ?? null,
        driver: this.givenDriver,
        verdict: packages.length > 0 ? worstOf(findings.map(({ verdict }) => verdict)) : "unknown",
        packages: packages.map(({ name, version }, at) => {
          const { verdict, problem, cuda = null, libraries } = findings[at]!;
          const words = problem ? describeForInstaller(problem, device.gpu, needed) : UNREAD;
          return {
            name,
            version,
            verdict,
            ...(isAtLeast(verdict, "likely") ? { why: null, fix: null } : words),
            cuda,
            libraries: libraries.map((each) => ({ ...each, path: each.path ?? name })),
          };
        }),
        notes: environmentNotes(device, { needed, isForX86, elsewhere }),
      };
    });
    return { ...result, gpus };
  }
}

interface JudgedPackage extends Pick<ReadPackage, "name" | "version"> {
  readonly isForX86: boolean;
  /** One for each GPU. */
  readonly findings: readonly PackageFinding[];
}
