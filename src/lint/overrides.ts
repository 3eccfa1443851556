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

/** One pattern of an override, as it was written and as a test of a path or of a kernel's name. */
interface Pattern {
  readonly text: string;
  readonly fits: (name: string) => boolean;
}

interface MatchingOverride extends RuleChoices, Record<"files" | "kernels", readonly Pattern[]> {}

/** The settings for each file, and for each member of one. */
export class SettingsByPath {
  /** Until `see` finds a match: a typo has none. */
  readonly unmatched: Set<Pattern>;

  private constructor(
    private readonly settings: Settings,
    private readonly overrides: readonly MatchingOverride[],
  ) {
    this.unmatched = new Set(overrides.flatMap(({ files, kernels }) => [...files, ...kernels]));
  }

  static async of(options: FileLintOptions): Promise<SettingsByPath> {
    const settings = lintSettings(options);
    const given = checkedOverrides(options.overrides ?? [], settings.registry);
    // A number that is missing is told before any file is read.
    for (const rule of settings.registry) if (severityOf(rule, settings)) limitOf(rule, settings);
    if (given.length === 0) return new SettingsByPath(settings, []);
    // Overrides match demangled names, and the engine cannot wait for the demangler.
    const names = new Names();
    if (given.some(({ kernels }) => kernels.length > 0)) await names.load();
    const { pathMatcher } = await import("../text/glob.js");
    const flags = {
      kernels: [],
      files: [],
      choices: choicesOf(rulesOfFlags(options.rule), settings.registry),
    };
    const overrides = [...given, flags].map(({ kernels, files, choices }) => ({
      ...choices,
      files: files.map((text) => ({ text, fits: pathMatcher([text]) })),
      kernels: kernels.map((text) => ({ text, fits: new KernelPattern(text, names).means })),
    }));
    return new SettingsByPath(settings, overrides);
  }

  at(path: string, member: string | null): Settings {
    const overrides = this.overridesAt(pathsOf(path, member)).map(({ rules, limits, kernels }) => ({
      rules,
      limits,
      appliesTo: (kernel: string | undefined) =>
        allows(kernels, kernel === undefined ? [] : [kernel]),
    }));
    return { ...this.settings, overrides };
  }

  see(path: string, fatbin: Fatbin): void {
    if (this.unmatched.size === 0) return;
    const [paths, names] = [pathsOf(path, fatbin.member), [...kernelNames([fatbin])]];
    const strike = (patterns: readonly Pattern[], seen: readonly string[]): void => {
      for (const pattern of patterns) {
        if (this.unmatched.has(pattern) && allows([pattern], seen)) this.unmatched.delete(pattern);
      }
    };
    for (const { files, kernels } of this.overridesAt(paths)) {
      strike(files, paths);
      strike(kernels, names);
    }
  }

  private overridesAt(paths: readonly string[]): MatchingOverride[] {
    return this.overrides.filter(({ files }) => allows(files, paths));
  }
}

/** No pattern at all allows everything. */
function allows(patterns: readonly Pattern[], names: readonly string[]): boolean {
  return patterns.length === 0 || patterns.some(({ fits }) => names.some((name) => fits(name)));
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
