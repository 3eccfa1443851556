import { kernelNames } from "../analysis/kernel/identity.js";
import type { Fatbin } from "../model/package.js";
import type { DriverOption } from "../targets/drivers.js";
import { severityOf } from "./engine.js";
import type { Rule, RuleConfig, RuleSetting } from "./rule.js";
import {
  choicesOf,
  limitOf,
  type LintOptions,
  type RuleChoices,
  type Settings,
  settingsOf,
} from "./settings.js";
import { KernelPattern } from "../names/kernel-pattern.js";
import { Names } from "../names/names.js";
import { isRecord, type Some, stringsOf } from "../text/argument.js";
import { quote } from "../text/phrase.js";
import { UsageError } from "../text/usage-error.js";

export interface RuleOptions extends Pick<LintOptions, "rules"> {
  /** As `--rule`: `"policy/whole-warps=error"`, a list of those, or an object like `rules`. */
  readonly rule?: Some<string> | LintOptions["rules"];
}

/** Other settings for some kernels, or for some files. With both lists, both must match. */
export interface Override {
  /** Patterns as for `--kernel`. */
  readonly kernels?: Some<string>;
  /** Globs for the path of a file, or of a member inside it. */
  readonly files?: Some<string>;
  readonly rules: NonNullable<LintOptions["rules"]>;
}

export interface FileLintOptions extends LintOptions, RuleOptions, DriverOption {
  /** A later one wins, and `rule` wins over all. */
  readonly overrides?: readonly Override[] | undefined;
}

export function lintSettings({ rule, ...options }: LintOptions & RuleOptions): Settings {
  const settings = settingsOf(options);
  const { rules, limits } = choicesOf(rulesOfFlags(rule), settings.registry);
  return {
    ...settings,
    rules: { ...settings.rules, ...rules },
    limits: { ...settings.limits, ...limits },
  };
}

/** Gives the settings for a file, or for a member of it. */
export async function settingsByPath(
  options: FileLintOptions,
): Promise<(path: string, member: string | null) => Settings> {
  const settings = lintSettings(options);
  const given = checkedOverrides(options.overrides ?? [], settings.registry);
  // A number that is missing is told before any file is read.
  for (const rule of settings.registry) if (severityOf(rule, settings)) limitOf(rule, settings);
  if (given.length === 0) return () => settings;

  // Overrides match demangled names, and the engine cannot wait for the demangler.
  const names = new Names();
  if (given.some(({ kernels }) => kernels.length > 0)) await names.load();
  const { pathMatcher } = await import("../text/glob.js");
  const overrides = given.map(({ kernels, files, choices }) => {
    const patterns = kernels.map((text) => new KernelPattern(text, names));
    const appliesTo = (kernel: string | undefined): boolean =>
      patterns.length === 0 ||
      (kernel !== undefined && patterns.some((pattern) => pattern.means(kernel)));
    return { ...choices, appliesTo, matches: files.length > 0 ? pathMatcher(files) : () => true };
  });
  const flags = {
    ...choicesOf(rulesOfFlags(options.rule), settings.registry),
    appliesTo: () => true,
  };
  return (path, member) => {
    const paths = pathsOf(path, member);
    const own = overrides.filter(({ matches }) => paths.some((each) => matches(each)));
    return { ...settings, overrides: [...own, flags] };
  };
}

/** Follows which patterns of the overrides have matched a file or a kernel, since a typo matches none. */
export class OverrideUse {
  private readonly patterns: Set<{
    text: string;
    matches: (paths: string[], kernels: string[]) => boolean;
  }>;

  private constructor(patterns: OverrideUse["patterns"]) {
    this.patterns = patterns;
  }

  static async create({ overrides = [] }: FileLintOptions, names: Names): Promise<OverrideUse> {
    if (overrides.length === 0) return new OverrideUse(new Set());
    if (overrides.some(({ kernels }) => kernels)) await names.load();
    const { pathMatcher } = await import("../text/glob.js");
    const all = overrides.flatMap((override) => {
      const files = stringsOf("files", override.files);
      const isInFiles = files.length > 0 ? pathMatcher(files) : () => true;
      return [
        ...files.map((text) => {
          const isFile = pathMatcher([text]);
          return { text, matches: (paths: string[]) => paths.some((path) => isFile(path)) };
        }),
        ...stringsOf("kernels", override.kernels).map((text) => {
          const pattern = new KernelPattern(text, names);
          const matches = (paths: string[], kernels: string[]): boolean =>
            paths.some((path) => isInFiles(path)) && kernels.some((name) => pattern.means(name));
          return { text, matches };
        }),
      ];
    });
    return new OverrideUse(new Set(all));
  }

  add(path: string, fatbin: Fatbin): void {
    if (this.patterns.size === 0) return;
    const [paths, kernels] = [pathsOf(path, fatbin.member), [...kernelNames([fatbin])]];
    for (const pattern of this.patterns) {
      if (pattern.matches(paths, kernels)) this.patterns.delete(pattern);
    }
  }

  unmatched(): string[] {
    return [...this.patterns].map(({ text }) => text);
  }
}

function pathsOf(path: string, member: string | null): string[] {
  return member === null ? [path] : [path, member, `${path}/${member}`];
}

/** Throws a UsageError or a TypeError on one that is not valid. */
export function checkedOverrides(
  overrides: readonly Override[],
  registry: readonly Rule[],
): { kernels: string[]; files: string[]; choices: RuleChoices }[] {
  const example =
    'a list such as [{ "kernels": ["gemm*"], "rules": { "policy/max-spills": "off" } }]';
  if (!Array.isArray(overrides) || overrides.some((each) => !isRecord(each))) {
    throw new UsageError(`expected ${example}`);
  }
  return (overrides as readonly Override[]).map(({ kernels, files, rules, ...rest }) => {
    const [unknown] = Object.keys(rest);
    if (unknown !== undefined) {
      throw new UsageError(
        `an override has \`kernels\`, \`files\` and \`rules\`, but no ${quote(unknown)}`,
      );
    }
    const lists = [kernels ?? [], files ?? []].map((list) => [list].flat());
    if (
      !isRecord(rules) ||
      lists.flat().length === 0 ||
      lists.flat().some((text) => typeof text !== "string" || text === "")
    ) {
      throw new UsageError(
        `an override needs \`rules\`, and patterns in \`kernels\` or \`files\`: expected ${example}`,
      );
    }
    return { kernels: lists[0]!, files: lists[1]!, choices: choicesOf(rules, registry) };
  });
}

function rulesOfFlags(rule: RuleOptions["rule"]): NonNullable<LintOptions["rules"]> {
  return isRecord(rule)
    ? (rule as Settings["rules"])
    : Object.fromEntries(stringsOf("rule", rule as Some<string>).map(ruleOfFlag));
}

function ruleOfFlag(text: string): [string, RuleConfig] {
  const [, id, setting, limit] = /^([^=]*)=([^=:]+)(?::(.*))?$/.exec(text) ?? [];
  if (id === undefined) {
    throw new UsageError(
      `--rule takes an id and a setting, such as policy/whole-warps=error, not ${quote(text)}`,
    );
  }
  return [id, limit === undefined ? (setting as RuleSetting) : [setting as RuleSetting, limit]];
}
