import type { ReadEvents } from "../input/input.js";
import type { TritonRecord } from "../input/triton.js";
import type { Some } from "../lint/settings.js";
import { KernelPattern } from "../names/kernel-pattern.js";
import type { Names } from "../names/names.js";
import { toDriver } from "../targets/drivers.js";
import type { GpuArch } from "../targets/gpu-arch.js";
import type { Gpu } from "../targets/gpus.js";
import { toGpu, type Target } from "../targets/target.js";
import { existingArch } from "../targets/toolkits.js";
import { requireArgument, requireString } from "../text/argument.js";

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

export interface DriverOption {
  /** Such as "570.86.15", "r570" or 570. */
  readonly driver?: string | number | undefined;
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
  return driver ?? gpusOf(gpu).find((each) => each.driver)?.driver;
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
  for (const next of [gpu === undefined ? [] : gpu].flat().map((name) => toGpu(name))) {
    const given = [...new Set([bySm.get(next.sm)?.given, next.given])].filter(Boolean).join(", ");
    bySm.set(next.sm, given ? { ...next, given } : next);
  }
  return [...bySm.values()];
}

export function stringsOf(name: string, value: Some<string>): string[] {
  const list = [value === undefined ? [] : value].flat();
  for (const item of list) requireString(name, item);
  return list;
}

export function flagOf(name: string, value: boolean | undefined): boolean {
  requireArgument(value === undefined || typeof value === "boolean", name, "true or false", value);
  return value ?? false;
}

export function optionalString(name: string, value: string | undefined): string | undefined {
  if (value !== undefined) requireString(name, value);
  return value;
}
