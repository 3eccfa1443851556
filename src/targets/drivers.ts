import { NEWEST_ISA } from "../../grammar/keywords.js";
import { compareVersions } from "../syntax/version.js";
import { requireArgument } from "../text/argument.js";
import { quote } from "../text/phrase.js";
import { UsageError } from "../text/usage-error.js";
import { ARCHITECTURES } from "./architectures.js";
import type { Gpu } from "./gpus.js";
import { ISAS, releaseOf } from "./toolkits.js";

// A driver is known by its branch: 570 for 570.86.15 on Linux, and for 572.16 on Windows.

export interface DriverOption {
  /** Such as "570.86.15", "r570" or 570. */
  readonly driver?: string | number | undefined;
}

/** Source: the release notes of the toolkits. These branches brought no new ISA. */
const OTHER_BRANCHES = [390, 410, 415, 430, 435, 450, 560];
const BRANCHES = [...ISAS.flatMap(([, , driver]) => driver ?? []), ...OTHER_BRANCHES].sort(
  (a, b) => a - b,
);
export const NEWEST_DRIVER = BRANCHES.at(-1)!;

/** A cubin runs under any driver of its toolkit's major version. Source: "CUDA Compatibility". */
const FIRST_DRIVER_OF_MAJOR: Readonly<Record<number, number>> = { 11: 450, 12: 525, 13: 580 };

/** Where a GPU came after the ISA that names it. Source: the release notes of the toolkits. */
const FIRST_DRIVER_OF_GPU: Readonly<Record<number, number>> = {
  75: 410,
  80: 450,
  100: 570,
  101: 570,
};

/** Source: NVIDIA's "CUDA Toolkit, Driver, and Architecture Matrix". */
const LAST_DRIVER_OF_GENERATION: Readonly<Record<string, number>> = {
  Tesla: 340,
  Fermi: 390,
  Kepler: 470,
  Maxwell: 580,
  Pascal: 580,
  Volta: 580,
};

/** Jetson drivers have their own numbers. From 540.4, JetPack 6 has CUDA 12.6, as r560 does. */
const JETPACK_6 = { major: 540, minor: 4, branch: 560 } as const;

/** Older drivers call a zstd image invalid, whatever toolkit made it. Source: ollama, pull 12258. */
export const FIRST_DRIVER_FOR_ZSTD = 550;

/** Source: the CUDA programming guide, "Function Parameters". */
export const LARGE_PARAMETERS = { above: 4096, firstDriver: 530 } as const;

/** With this driver or a newer one, a cubin of any known toolkit runs. */
export const DRIVER_FOR_ANY_CUBIN = Math.max(...Object.values(FIRST_DRIVER_OF_MAJOR));

/** Takes `570`, `r570`, `570.86.15` or a Windows version. Throws a UsageError on anything else. */
export function toDriver(version: string | number): number {
  const valid = typeof version === "string" || typeof version === "number";
  requireArgument(valid, "driver", 'a version such as "570.86"', version);
  const [, major = NaN, minor = 0] =
    /^r?([1-9]\d\d)(?:\.(\d+))?(?:\.\d+)?$/i
      .exec(String(version).trim())
      ?.map((part) => Number(part ?? 0)) ?? [];
  if (major === JETPACK_6.major && minor >= JETPACK_6.minor) return JETPACK_6.branch;
  if (major >= NEWEST_DRIVER) return major - (major % 5);
  const branch = BRANCHES.findLast((known) => known <= major);
  if (branch) return branch;
  const isCuda = /^1\d\.\d+$/.test(String(version).trim());
  throw new UsageError(
    `${quote(String(version))} is ${isCuda ? "a CUDA version, and " : ""}not a driver version. Give the "Driver Version" that nvidia-smi prints, such as 570.86.15, or a branch such as r570.`,
  );
}

/** The first and the last driver that support a GPU. */
export function driversOf({ sm, generation }: Gpu): { first: number; last: number } {
  const { firstIsa } = ARCHITECTURES.get(`sm_${sm}`)!;
  return {
    first: FIRST_DRIVER_OF_GPU[sm] ?? driverForIsa(firstIsa),
    last: LAST_DRIVER_OF_GENERATION[generation] ?? Infinity,
  };
}

/** The first driver that compiles an ISA. If its branch is not known, one past the newest that is. */
export function driverForIsa(isa: string): number {
  const known = releaseOf(isa)?.driver;
  if (known) return known;
  return compareVersions(isa, NEWEST_ISA) >= 0 ? NEWEST_DRIVER + 1 : 0;
}

/** The first driver that runs the cubins of a toolkit. */
export function driverForCubin(cuda: string): number {
  const major = parseInt(cuda);
  if (major > 13) return NEWEST_DRIVER + 1;
  const ownIsa = ISAS.findLast(([, since]) => compareVersions(since, cuda) <= 0);
  return FIRST_DRIVER_OF_MAJOR[major] ?? ownIsa?.[2] ?? 0;
}

/** "driver r570 or newer" */
export function describeFirstDriver(first: number): string {
  return first > NEWEST_DRIVER
    ? `a driver newer than r${NEWEST_DRIVER}`
    : `driver r${first} or newer`;
}

/** The CUDA version that comes with a branch, which is how a Jetson's user knows the driver. */
export function cudaOfDriver(branch: number): string {
  if (branch === JETPACK_6.branch) return "12.6";
  return branch > NEWEST_DRIVER
    ? ISAS.at(-1)![1]
    : releaseOf(ISAS.findLast(([, , driver]) => (driver ?? Infinity) <= branch)?.[0] ?? "1.0")!
        .cuda;
}

/** What to install for a branch. A Jetson's driver changes only with its JetPack. */
export function describeUpdate(first: number, { tegra }: Gpu): string {
  return tegra ? `a JetPack with CUDA ${cudaOfDriver(first)} or newer` : describeFirstDriver(first);
}

/** Forward compatibility is only for these. Source: the CUDA Compatibility guide. */
export function isForDataCentres({ sm, given }: Gpu): boolean {
  const product =
    /\b(?:Tesla|T4G?|[PV]100|P40?|G?[AHB][1238]00|H20|A(?:2|10G?|16|30|40)|L(?:2|4|20|40S?))\b|Server Edition/i;
  return given === undefined ? [80, 90, 100, 103].includes(sm) : product.test(given);
}
