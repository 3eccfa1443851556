import { readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import type { RuleSetting } from "../lint/rule.js";
import { settingsOf, type LintOptions } from "../lint/settings.js";
import { toDriver } from "../targets/drivers.js";
import { isRecord } from "../text/argument.js";
import { didYouMean, listed, quote } from "../text/phrase.js";
import { UsageError } from "../text/usage-error.js";
import { findUpward } from "./paths.js";
import { causeOf } from "./status.js";

export const CONFIG_NAME = "ptx-header.config.json";

export interface Config {
  readonly arch: readonly string[];
  readonly gpu: readonly string[];
  readonly cuda?: string;
  readonly driver?: string | number;
  readonly rules: Readonly<Record<string, RuleSetting>>;
  readonly ignore: readonly string[];
  /** Where the file is, and so where the patterns of `ignore` start. */
  readonly folder: string;
}

/** Each key's reader throws if the value is bad. */
const KEYS: Readonly<Record<string, (value: unknown) => Partial<Config>>> = {
  $schema: () => ({}),
  arch: (value) => checked({ arch: strings(value) }),
  gpu: (value) => checked({ gpu: strings(value) }),
  cuda(value) {
    if (typeof value !== "string") throw new UsageError('expected a string such as "12.9"');
    return checked({ cuda: value });
  },
  driver(value) {
    if (typeof value !== "string" && typeof value !== "number") {
      throw new UsageError('expected a string such as "570.86"');
    }
    toDriver(value);
    return { driver: value };
  },
  rules(value) {
    if (!isRecord(value)) {
      throw new UsageError('expected an object such as { "policy/whole-warps": "warning" }');
    }
    return checked({ rules: value as Config["rules"] });
  },
  ignore(value) {
    const patterns = strings(value);
    if (patterns.some((pattern) => pattern.startsWith("!"))) {
      throw new UsageError("a pattern cannot start with `!`. List only what to skip.");
    }
    // Every pattern starts at the config's folder, so these slashes say nothing more.
    return { ignore: patterns.map((pattern) => pattern.replace(/^\/(?=.)|(?<=.)\/$/g, "")) };
  },
};

/** The named file, or else the nearest from the working folder upward, or else the defaults. */
export function loadConfig(named: string | undefined): Config {
  const found = named === undefined ? findUpward(CONFIG_NAME) : undefined;
  const file = named ?? (found && relative(".", join(found, CONFIG_NAME)));
  const config: Config = { arch: [], gpu: [], rules: {}, ignore: [], folder: dirname(file ?? ".") };
  if (file === undefined) return config;
  let place = file;
  try {
    const json: unknown = JSON.parse(new TextDecoder().decode(readFileSync(file)));
    if (!isRecord(json)) throw new UsageError("expected a JSON object");
    for (const [key, value] of Object.entries(json)) {
      if (!Object.hasOwn(KEYS, key)) {
        throw new UsageError(
          `unknown key ${quote(key)}${didYouMean(key, Object.keys(KEYS)) || `. The keys are ${listed(Object.keys(KEYS))}.`}`,
        );
      }
      place = `${file}: "${key}"`;
      Object.assign(config, KEYS[key]!(value));
      place = file;
    }
  } catch (failure) {
    throw new UsageError(
      `${place}: ${failure instanceof SyntaxError ? "not valid JSON: " : ""}${causeOf(failure)}`,
    );
  }
  return config;
}

function checked<T extends LintOptions>(options: T): T {
  settingsOf(options);
  return options;
}

function strings(value: unknown): string[] {
  const list: unknown[] = [value].flat();
  if (list.every((item): item is string => typeof item === "string" && item !== "")) return list;
  throw new UsageError("expected a string or a list of strings");
}
