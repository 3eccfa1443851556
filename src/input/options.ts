import { listed } from "../text/phrase.js";
import { UsageError } from "../text/usage-error.js";
import type { ReadEvents } from "./input.js";
import type { Pool } from "./open.js";
import type { TritonRecord } from "./triton.js";
import { KernelPattern } from "../names/kernel-pattern.js";
import type { Names } from "../names/names.js";
import { toDriver, type DriverOption } from "../targets/drivers.js";
import type { GpuArch } from "../targets/gpu-arch.js";
import type { Gpu } from "../targets/gpus.js";
import { type Target, allGpus } from "../targets/target.js";
import { existingArch } from "../targets/toolkits.js";
import { requireArgument, requireString, type Some } from "../text/argument.js";

/** What every query takes. */
export interface QueryOptions {
  /** The name to report. */
  readonly file?: string | undefined;
  /** Adds its source line to each diagnostic, as `excerpt`. */
  readonly excerpts?: boolean | undefined;
  /** Gets the bytes read so far, and the size of the input. */
  readonly onProgress?: ReadEvents["onProgress"];
  /** For a file of Triton's cache: the `NAME.json` beside it, parsed. */
  readonly record?: TritonRecord | undefined;
}

/** The command also has threads. */
export interface ReadOptions extends QueryOptions {
  readonly pool?: Pool | undefined;
}

/** Without `driver`, a GPU that is named by a line of `nvidia-smi` gives its own. */
export function driverOf(
  options: DriverOption & { readonly gpu?: Some<Target | string> },
): number | undefined {
  const driver = givenDriver(options);
  return driver === undefined ? undefined : toDriver(driver);
}

export function givenDriver({
  driver,
  gpu,
}: Parameters<typeof driverOf>[0]): DriverOption["driver"] {
  const own = allGpus(gpu).flatMap((each) => each.driver ?? []);
  if (driver === undefined && new Set(own.map(toDriver)).size > 1) {
    throw new UsageError(
      `the GPUs are named with different drivers: ${listed([...new Set(own)])}. Ask about each driver by itself.`,
    );
  }
  return driver ?? own[0];
}

export function optionalArch(arch: GpuArch | string | undefined): GpuArch | undefined {
  return arch === undefined ? undefined : existingArch(arch);
}

export function optionalPattern(
  kernel: string | undefined,
  names: Names,
): KernelPattern | undefined {
  const text = optionalString("kernel", kernel);
  return text === undefined ? undefined : new KernelPattern(text, names);
}

/** Each capability once. Products that share one are named together. */
export function gpusOf(gpu: Some<Target | string>): Gpu[] {
  const bySm = new Map<number, Gpu>();
  for (const next of allGpus(gpu)) {
    const given = [...new Set([bySm.get(next.sm)?.given, next.given])].filter(Boolean).join(", ");
    bySm.set(next.sm, { ...bySm.get(next.sm), ...next, ...(given && { given }) });
  }
  return [...bySm.values()];
}

export function flagOf(name: string, value: boolean | undefined): boolean {
  requireArgument(value === undefined || typeof value === "boolean", name, "true or false", value);
  return value ?? false;
}

export function optionalString(name: string, value: string | undefined): string | undefined {
  if (value !== undefined) requireString(name, value);
  return value;
}
