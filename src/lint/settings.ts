import type { Destination } from "../analysis/module/compatibility.js";
import type { LaunchRecord } from "../model/package.js";
import type { SourceModule } from "../syntax/ast.js";
import { GpuArch } from "../targets/gpu-arch.js";
import { type Target, allGpus } from "../targets/target.js";
import { existingArch, type Toolkit, toolkitNamed, archsOf } from "../targets/toolkits.js";
import { requireObject, type Some } from "../text/argument.js";
import { quote } from "../text/phrase.js";
import { UsageError } from "../text/usage-error.js";
import { type CustomRule, registryWith } from "./custom-rules.js";
import { type Rule, RULE_SETTINGS, type RuleConfig, type RuleSetting } from "./rule.js";
import { isConfigurable, ruleNamed, RULES } from "./rules.js";

export interface LintOptions {
  /** Architectures to assemble for, taken literally. */
  readonly arch?: Some<GpuArch | string>;
  /** Devices to load on, such as "H100" or "9.0". A device also takes its `a` and `f` code. */
  readonly gpu?: Some<Target | string>;
  /** The toolkit whose ptxas decides, such as "12.9". */
  readonly cuda?: string | undefined;
  /** Settings by rule id, such as `"error"` or `["error", 128]`. */
  readonly rules?: Readonly<Record<string, RuleConfig>> | undefined;
  /** Rules of your own, from `defineRule`. */
  readonly customRules?: readonly CustomRule[] | undefined;
}

/** Severities and numbers by rule id. */
export interface RuleChoices {
  readonly rules: Readonly<Record<string, RuleSetting>>;
  readonly limits: Readonly<Record<string, number>>;
}

/** Options, checked and looked up. */
export interface Settings extends RuleChoices {
  readonly destinations: readonly Destination[];
  readonly toolkit: Toolkit | undefined;
  /** Ours, and then the user's own. */
  readonly registry: readonly Rule[];
  /** The last one that applies to a kernel, and that names a rule, decides. */
  readonly overrides: readonly (RuleChoices & {
    readonly appliesTo: (kernel: string | undefined) => boolean;
  })[];
  /** Whether modules are assembled to be linked, as by `ptxas -c`. */
  readonly separate?: boolean;
  /** What Triton's cache says of the file's kernel. */
  readonly record?: LaunchRecord | undefined;
}

export const DEFAULT_SETTINGS: Settings = {
  destinations: [],
  toolkit: undefined,
  registry: RULES,
  rules: {},
  limits: {},
  overrides: [],
};

/** Throws a UsageError that gives the nearest valid names. */
export function settingsOf(options: LintOptions): Settings {
  requireObject("options", options);
  const { arch = [], gpu = [], cuda, rules = {}, customRules = [] } = options;
  const toolkit = cuda === undefined ? undefined : toolkitNamed(cuda);
  const registry = registryWith(customRules);
  const choices = choicesOf(rules, registry);
  const archs = [arch].flat().map((name) => existingArch(name, toolkit));
  const gpus = allGpus(gpu);
  // A newer GPU takes a toolkit's PTX. One that the toolkit has dropped takes nothing of it.
  const oldest = toolkit ? Math.min(...archsOf(toolkit).map(({ base }) => base)) : 0;
  for (const { sm } of gpus.filter((each) => each.sm < oldest)) {
    existingArch(new GpuArch(sm), toolkit);
  }
  const destinations = [...archs, ...gpus];
  return { destinations, toolkit, registry, ...choices, overrides: [] };
}

export function choicesOf(
  given: NonNullable<LintOptions["rules"]>,
  registry: readonly Rule[],
): RuleChoices {
  requireObject("rules", given, 'an object such as { "policy/whole-warps": "error" }');
  const [rules, limits]: [Record<string, RuleSetting>, Record<string, number>] = [{}, {}];
  for (const [id, config] of Object.entries(given)) {
    const rule = ruleNamed(id, registry);
    if (!isConfigurable(rule)) {
      throw new UsageError(`only \`launch\` reports ${id}, and it takes no settings.`);
    }
    const [setting, ...numbers] = [config].flat() as [RuleSetting, ...unknown[]];
    if (!RULE_SETTINGS.includes(setting)) {
      throw new UsageError(
        `${id} can be off, warning or error, but not ${quote(String(setting))}.`,
      );
    }
    rules[id] = setting;
    if (numbers.length > 0) limits[id] = limitFrom(numbers.join(), rule);
  }
  return { rules, limits };
}

const BYTE_UNITS: Readonly<Record<string, number>> = {
  "": 1,
  b: 1,
  kb: 1e3,
  mb: 1e6,
  gb: 1e9,
  kib: 2 ** 10,
  mib: 2 ** 20,
  gib: 2 ** 30,
};

function limitFrom(text: string, { id, limit }: Rule): number {
  if (!limit) throw new UsageError(`${id} takes no number.`);
  const [, digits, unit = ""] = /^(\d+(?:\.\d+)?) ?([KMG]i?B|B|%)?$/i.exec(text) ?? [];
  const [value, example] = {
    bytes: [
      Math.floor(Number(digits) * BYTE_UNITS[unit.toLowerCase()]!),
      "bytes, such as 4096, 100MB or 96MiB",
    ],
    percent: [
      ["", "%"].includes(unit) && Number(digits) <= 100 ? Number(digits) : NaN,
      "a percentage, such as 50",
    ],
    registers: [/^\d+$/.test(text) ? Number(text) : NaN, "a whole number, such as 128"],
    instructions: [/^\d+$/.test(text) ? Number(text) : NaN, "a whole number, such as 0"],
  }[limit.unit] as [number, string];
  if (Number.isNaN(value)) throw new UsageError(`${id} takes ${example}, but not ${quote(text)}.`);
  return value;
}

/** What the user chose for a rule, for one kernel or for what is in none. */
export function settingOf(
  id: string,
  { rules, overrides }: Settings,
  kernel?: string,
): RuleSetting | undefined {
  return (overrides.findLast((each) => id in each.rules && each.appliesTo(kernel))?.rules ?? rules)[
    id
  ];
}

/** Throws a UsageError if the rule needs a number, and has none. */
export function limitOf(
  { id, limit }: Rule,
  { limits, overrides }: Settings,
  kernel?: string,
): number {
  if (!limit) return 0;
  const value =
    (overrides.findLast((each) => id in each.limits && each.appliesTo(kernel))?.limits ?? limits)[
      id
    ] ?? limit.default;
  if (value !== undefined) return value;
  throw new UsageError(
    `${id} needs a number, as in \`--rule ${id}=error:N\`, or \`["error", N]\` in the config.`,
  );
}

/** For changing a module's text. Those of a dump are alternatives, so none has to suit a destination. */
export function settingsForEditing({ dump }: SourceModule, settings: Settings): Settings {
  return dump ? { ...settings, destinations: [] } : settings;
}
