import { type HostCause, withCompatibility, wholeFinding } from "../analysis/host/host-finding.js";
import { packageFinding, type PackageFinding } from "../analysis/load/package-finding.js";
import { byPackageName } from "../input/installed.js";
import type { ForwardCompatibility } from "../model/host.js";
import { environmentNotes, describeReason } from "../report/sentences/doctor.js";
import type { Device } from "../analysis/load/gaps.js";
import { inventoryOf } from "../analysis/load/inventory.js";
import { isAtLeast, type Verdict, worstOf } from "../analysis/load/verdict.js";
import { ByteSource } from "../binary/byte-source.js";
import { Folder } from "../input/folder.js";
import { describeDoubt } from "../report/sentences/host.js";
import type { DriverOption } from "../targets/drivers.js";
import { capabilityOf } from "../targets/gpus.js";
import { Target } from "../targets/target.js";
import { requireArgument, type Some, requireChoice } from "../text/argument.js";
import type { FileResult } from "../input/file-result.js";
import { driverOf, givenDriver, gpusOf } from "../input/options.js";
import {
  type Environment,
  readEnvironment,
  type ReadPackage,
  type EnvironmentOptions,
} from "../input/environment.js";
import { largest } from "../text/group.js";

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
  /** Null unless the cause is on the host or is the driver. */
  readonly cause: HostCause | null;
  /** The newest toolkit that its code shows. */
  readonly cuda: string | null;
  /** Those with device code or a problem, the worst first. */
  readonly libraries: readonly { readonly path: string; readonly verdict: Verdict }[];
}

export interface DoctorGpu {
  readonly capability: string;
  readonly name: string | null;
  /** As it was given. */
  readonly driver: string | null;
  /** That of its worst package, and `unknown` if there is none. */
  readonly verdict: Verdict;
  /** Those with device code, or with a problem on the host. */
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
    if (machine !== undefined) requireChoice("host", machine, HOSTS);
    this.devices = gpusOf(options.gpu).map((gpu) => ({ gpu, driver: driverOf(options), machine }));
    requireArgument(this.devices.length > 0, "gpu", "at least one GPU", options.gpu);
    this.givenDriver = givenDriver(options)?.toString() ?? null;
  }

  /** A file is one package. */
  async examine(input: Folder | ByteSource, options: EnvironmentOptions): Promise<DoctorResult> {
    const destinations = this.devices.map(({ gpu }) => gpu);
    const reading = {
      about: "verdict",
      destinations,
      driver: this.devices[0]!.driver,
      reports: "assembly",
      loadableOnly: true,
    } as const;
    return this.report(await readEnvironment(input, reading, options, this.judge));
  }

  /** An environment has too many kernels to hold, so only this is kept of a package. */
  readonly judge = (
    file: ReadPackage,
    compatibility: ForwardCompatibility | undefined,
  ): JudgedPackage => {
    const inventory = inventoryOf(file);
    return {
      name: file.name,
      version: file.version,
      isForX86: file.libraries.some(({ host }) => host?.machine === "x86_64"),
      findings: this.devices.map((device) =>
        packageFinding(inventory, withCompatibility(device, compatibility)),
      ),
    };
  };

  report(environment: Environment<JudgedPackage>): DoctorResult {
    const { packages, hosts, compatibility, elsewhere, result } = environment;
    const all = [
      ...packages.map((code, index) => ({ ...code, host: hosts.find(({ at }) => at === index) })),
      ...hosts.filter(({ at }) => at < 0).map((host) => ({ ...host, findings: [], host })),
    ].sort(byPackageName);
    const gpus = this.devices.map((given, index): DoctorGpu => {
      const device = withCompatibility(given, compatibility);
      const findings = all.map((each) => wholeFinding(each.findings[index], each.host, device));
      const needed = largest(findings.map(({ driver }) => driver ?? 0));
      const listed = all.flatMap(({ name, version, host, findings: ofCode }, at) => {
        const { verdict, reason, cause, cuda = null, libraries: own } = findings[at]!;
        if (ofCode.length === 0 && !reason) return [];
        const subject = { name, version, installer: host?.installer };
        const words = isAtLeast(verdict, "likely")
          ? { why: null, fix: null }
          : describeReason(reason, subject, device, needed);
        const libraries = own.map((each) => ({ ...each, path: each.path ?? name }));
        return { name, version, verdict, ...words, cuda, libraries, cause };
      });
      const isForX86 = packages.some((each) => each.isForX86);
      return {
        capability: capabilityOf(device.gpu.sm),
        name: device.gpu.given ?? null,
        driver: this.givenDriver,
        verdict: listed.length > 0 ? worstOf(listed.map(({ verdict }) => verdict)) : "unknown",
        packages: listed,
        notes: [
          ...environmentNotes(given, { needed, isForX86, elsewhere, compatibility }),
          ...hosts.flatMap((host) =>
            host.doubts.slice(0, 1).map((doubt) => describeDoubt(doubt, host)),
          ),
        ],
      };
    });
    return { ...result, gpus };
  }
}

export interface JudgedPackage extends Pick<ReadPackage, "name" | "version"> {
  readonly isForX86: boolean;
  /** One for each GPU. */
  readonly findings: readonly PackageFinding[];
}
