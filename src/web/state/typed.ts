import { toDriver } from "../../targets/drivers.js";
import { capabilityOf } from "../../targets/gpus.js";
import { toGpu } from "../../targets/target.js";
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

/** The device that the views answer for. Nothing while a field is not valid, since any answer would be a guess. */
export function deviceOf({ gpu, show, driver }: Route): Device | undefined {
  if (typed(gpu, toGpu).error ?? typed(driver, toDriver).error) return undefined;
  return {
    gpu: typed(show, toGpu).value ? show : gpu.trim() || undefined,
    driver: driver.trim() || undefined,
  };
}

/** A line of nvidia-smi fills both fields. */
export function fieldsOfLine(line: string): RouteChange | undefined {
  // A field has one line, so the header of the CSV runs into its first row.
  const row = line.replace(/^name,[a-z_, ]*/, "");
  const gpu = row.includes(",") ? typed(row, toGpu).value : undefined;
  if (!gpu?.driver) return undefined;
  const isKnown = typed(gpu.given ?? "", toGpu).value?.sm === gpu.sm;
  return { gpu: isKnown ? gpu.given! : capabilityOf(gpu.sm), driver: gpu.driver, show: "" };
}
