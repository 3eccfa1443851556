import { givenDriver } from "../../input/options.js";
import { toDriver } from "../../targets/drivers.js";
import { capabilityOf, type Gpu } from "../../targets/gpus.js";
import { toGpu, allGpus } from "../../targets/target.js";
import { UsageError } from "../../text/usage-error.js";
import type { Device } from "../worker/protocol.js";
import type { Route, RouteChange } from "./route.js";

/** What a field holds: a value, a message for the user, or neither if it is empty. */
export interface Typed<T> {
  readonly value?: T;
  readonly error?: string;
}

export function typed<T>(text: string, parse: (text: string) => T): Typed<T> {
  if (text.trim() === "") return {};
  try {
    return { value: parse(text.trim()) };
  } catch (failure) {
    if (failure instanceof UsageError) return { error: failure.message };
    throw failure;
  }
}

/** What the user's two fields name. */
export interface Devices extends Device {
  /** All that were typed. `gpu` is the one that a view of one GPU is for. */
  readonly all: readonly string[];
}

/** The GPU field is read as `--gpu` is: it may have a list, and lines of nvidia-smi with their driver. */
export function typedGpus({
  gpu,
  driver,
}: Pick<Route, "gpu" | "driver">): Typed<Pick<Devices, "all" | "driver">> {
  return typed(gpu, (text) => {
    const own = givenDriver({ gpu: text })?.toString();
    const other = typed(driver, toDriver).value;
    if (own && other && toDriver(own) !== other) {
      throw new UsageError(
        `This names driver ${own}, and the Driver field has ${driver.trim()}. Keep one.`,
      );
    }
    return { all: [...new Set(allGpus(text).map(nameOf))], driver: own };
  });
}

/** Nothing while a field is not valid, since any answer would be a guess. */
export function devicesOf(route: Route): Devices | undefined {
  const { value: { all = [], driver } = {}, error } = typedGpus(route);
  if (error ?? typed(route.driver, toDriver).error) return undefined;
  return {
    all,
    gpu: typed(route.show, toGpu).value ? route.show : all[0],
    driver: route.driver.trim() || driver,
  };
}

/** Text that names a driver beside its GPUs fills both fields. */
export function fieldsOfLines(text: string): RouteChange | undefined {
  const { all, driver } =
    typedGpus({ gpu: text.replace(/^name,.*\n/, ""), driver: "" }).value ?? {};
  return all && (driver || text.trim().includes("\n"))
    ? { gpu: all.join(", "), ...(driver && { driver }), show: "" }
    : undefined;
}

/** A product that is not known here goes by its capability. */
function nameOf({ sm, given = "" }: Gpu): string {
  return typed(given, toGpu).value?.sm === sm ? given : capabilityOf(sm);
}
