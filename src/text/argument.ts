import { clip, didYouMean, listed, quote } from "./phrase.js";
import { UsageError } from "./usage-error.js";

// Callers in plain JavaScript have no compiler to check their arguments.

/** Throws a TypeError that names the argument, unless it is valid. */
export function requireArgument(
  valid: boolean,
  name: string,
  expected: string,
  value: unknown,
): asserts valid {
  if (!valid) throw new TypeError(`\`${name}\` must be ${expected}, but it is ${describe(value)}`);
}

export function requireString(name: string, value: unknown): asserts value is string {
  requireArgument(typeof value === "string", name, "a string", value);
}

export function requireChoice(name: string, value: unknown, choices: readonly string[]): void {
  const expected = listed(
    choices.map((choice) => `"${choice}"`),
    "or",
  );
  requireArgument(choices.includes(value as string), name, expected, value);
}

export function requireObject(name: string, value: unknown, expected = "an object"): void {
  requireArgument(isRecord(value), name, expected, value);
}

/** An option that is misspelled would be ignored, and the answer would be to another question. */
export function requireOptions(
  of: string,
  options: object,
  known: readonly string[],
  alsoAllowed: readonly string[] = [],
): void {
  requireObject("options", options);
  const unknown = Object.keys(options).find((key) => ![...known, ...alsoAllowed].includes(key));
  if (unknown === undefined) return;
  const advice = didYouMean(unknown, known) || `. The options are ${listed(known)}.`;
  throw new TypeError(`${of} has no option ${quote(unknown)}${advice}`);
}

/** A TypeError for what is not a number, and a UsageError for a number out of range. */
export function requireCount(name: string, value: unknown, least: number): void {
  requireArgument(typeof value === "number", name, "a number", value);
  if (value > Number.MAX_SAFE_INTEGER) throw new UsageError(`${name} is too large: ${value}`);
  if (!Number.isInteger(value) || value < least) {
    throw new UsageError(`${name} must be a whole number of at least ${least}, not ${value}`);
  }
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function describe(value: unknown): string {
  if (typeof value === "string") return `the string ${JSON.stringify(clip(value, 40))}`;
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  if (Array.isArray(value)) return value.length > 0 ? "a list" : "an empty list";
  const { name = "Object" } = (value.constructor ?? {}) as { name?: string };
  if (name !== "Object") return `of type ${name}`;
  const keys = Object.keys(value);
  return keys.length > 0 ? `an object with ${clip(keys.join(", "), 60)}` : "an empty object";
}

/** Takes one value or several. */
export type Some<T> = T | readonly T[] | undefined;

export function stringsOf(name: string, value: Some<string>): string[] {
  const list = [value === undefined ? [] : value].flat();
  for (const item of list) requireString(name, item);
  return list;
}
