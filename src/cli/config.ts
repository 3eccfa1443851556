import { readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { givenDriver } from "../input/options.js";
import { type CustomRule, registryWith } from "../lint/custom-rules.js";
import type { RuleConfig } from "../lint/rule.js";
import { isCustomId } from "../lint/rules.js";
import { type LintOptions, settingsOf } from "../lint/settings.js";
import { checkedOverrides, type Override } from "../lint/overrides.js";
import { toDriver } from "../targets/drivers.js";
import { isRecord, type Some } from "../text/argument.js";
import { parseJsonc, JsonError, lineIn } from "../text/jsonc.js";
import { didYouMean, listed, quote } from "../text/phrase.js";
import { UsageError } from "../text/usage-error.js";
import { findUpward, slashPath } from "./paths.js";
import { causeOf } from "./status.js";

export const CONFIG_NAME = "ptx-header.config.json";

export interface Config {
  readonly arch: readonly string[];
  readonly gpu: readonly string[];
  readonly cuda?: string;
  readonly driver?: string | number;
  readonly rules: Readonly<Record<string, RuleConfig>>;
  readonly overrides: readonly Override[];
  readonly baseline?: string;
  readonly ignore: readonly string[];
  /** Where the file is, and so where its paths and patterns start. */
  readonly folder: string;
}

export const DEFAULT_CONFIG: Config = {
  arch: [],
  gpu: [],
  rules: {},
  overrides: [],
  ignore: [],
  folder: ".",
};

export class ConfigError extends UsageError {
  constructor(
    message: string,
    readonly file: string | undefined,
    readonly line: number,
  ) {
    super(message);
  }
}

/** Each key's reader throws if the value is bad. */
const KEYS: Readonly<
  Record<string, (value: unknown, customRules?: readonly CustomRule[]) => Partial<Config>>
> = {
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
  rules(value, customRules) {
    if (!isRecord(value)) {
      throw new UsageError('expected an object such as { "policy/whole-warps": "warning" }');
    }
    const rules = knownRules(value, customRules);
    settingsOf({ rules, customRules });
    return { rules };
  },
  overrides(value, customRules) {
    const overrides = (
      Array.isArray(value)
        ? value.map((each: unknown) =>
            isRecord(each) && isRecord(each["rules"])
              ? { ...each, rules: knownRules(each["rules"], customRules) }
              : each,
          )
        : value
    ) as Override[];
    checkedOverrides(overrides, registryWith(customRules ?? []));
    return { overrides };
  },
  baseline(value) {
    if (typeof value !== "string" || value === "") {
      throw new UsageError("expected the path of a file");
    }
    return { baseline: value };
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

/** The named file, or else the nearest from a folder upward, or else the defaults. */
export function loadConfig(
  named: string | undefined,
  customRules?: readonly CustomRule[],
  from = ".",
): Config {
  const found = named === undefined ? findUpward(CONFIG_NAME, from) : undefined;
  const file = named ?? (found && relative(".", join(found, CONFIG_NAME)));
  const config = { ...DEFAULT_CONFIG, folder: dirname(file ?? ".") };
  if (file === undefined) return config;
  let [text, key] = ["", ""];
  try {
    text = new TextDecoder().decode(readFileSync(file));
    const json = parseJsonc(text);
    if (!isRecord(json)) throw new UsageError("expected a JSON object");
    for (key of Object.keys(json)) {
      if (!Object.hasOwn(KEYS, key)) {
        throw new UsageError(
          `unknown key ${quote(key)}${didYouMean(key, Object.keys(KEYS)) || `. The keys are ${listed(Object.keys(KEYS))}.`}`,
        );
      }
      Object.assign(config, KEYS[key]!(json[key], customRules));
    }
  } catch (failure) {
    const place = Object.hasOwn(KEYS, key) ? `${file}: "${key}"` : file;
    const line = failure instanceof JsonError ? failure.line : lineIn(text, [key]);
    throw new ConfigError(`${place}: ${causeOf(failure)}`, file, line);
  }
  return config;
}

/** A GPU that is named by a line of `nvidia-smi` has its own driver, which comes before the config's. */
export function driverFor(
  flags: { readonly gpu?: Some<string>; readonly driver?: string | number | undefined },
  config: Config,
): string | number | undefined {
  return givenDriver(flags) ?? config.driver;
}

/** Only `lint` loads plugins. The other commands pass over the rules that may come from one. */
function knownRules(
  rules: Record<string, unknown>,
  customRules: readonly CustomRule[] | undefined,
): Config["rules"] {
  return Object.fromEntries(
    Object.entries(rules).filter(([id]) => customRules ?? !isCustomId(id)),
  ) as Config["rules"];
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

export async function ignoredBy({ ignore, folder }: Config): Promise<(file: string) => boolean> {
  if (ignore.length === 0) return () => false;
  const matches = (await import("../text/glob.js")).pathMatcher(ignore);
  return (file) => matches(slashPath(folder, file));
}

/** Whether the config ignores a path below any of some folders, which are builds of one project. */
export async function ignoredBelow(
  config: Config,
  folders: readonly string[],
): Promise<(path: string) => boolean> {
  const isIgnored = await ignoredBy(config);
  return (path) => folders.some((folder) => isIgnored(join(folder, path)));
}
