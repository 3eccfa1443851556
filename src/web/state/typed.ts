import { toDriver } from "../../targets/drivers.js";
import { toGpu } from "../../targets/target.js";
import { UsageError } from "../../text/usage-error.js";
import type { Device } from "../worker/protocol.js";
import type { Route } from "./route.js";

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

/** What is not valid counts as not given. The field says so. */
export function deviceOf({ gpu, driver }: Route): Device {
  return {
    gpu: typed(gpu, toGpu).value ? gpu : undefined,
    driver: typed(driver, toDriver).value ? driver : undefined,
  };
}
