import type { Destination } from "../analysis/module/compatibility.js";
import { GpuArch } from "../targets/gpu-arch.js";
import { toGpu, type Target } from "../targets/target.js";
import { existingArch, toolkitNamed, type Toolkit } from "../targets/toolkits.js";
import { requireObject } from "../text/argument.js";
import { quote } from "../text/phrase.js";
import { UsageError } from "../text/usage-error.js";
import type { RuleSetting } from "./rule.js";
import { isConfigurable, ruleNamed } from "./rules.js";

/** Takes one value or several. */
export type Some<T> = T | readonly T[] | undefined;

export interface LintOptions {
  /** Architectures to assemble for, taken literally. */
  readonly arch?: Some<GpuArch | string>;
  /** Devices to load on, such as "H100" or "9.0". A device also takes its `a` and `f` code. */
  readonly gpu?: Some<Target | string>;
  /** The toolkit whose ptxas decides, such as "12.9". */
  readonly cuda?: string | undefined;
  /** Severities by rule id. */
  readonly rules?: Readonly<Record<string, RuleSetting>> | undefined;
}

/** Options, checked and looked up. */
export interface Settings {
  readonly destinations: readonly Destination[];
  readonly toolkit: Toolkit | undefined;
  readonly rules: Readonly<Record<string, RuleSetting>>;
  /** Whether modules are assembled to be linked, as by `ptxas -c`. */
  readonly separate?: boolean;
}

export const DEFAULT_SETTINGS: Settings = { destinations: [], toolkit: undefined, rules: {} };

export const RULE_SETTINGS: readonly RuleSetting[] = ["off", "warning", "error"];

/** Throws a UsageError that gives the nearest valid names. */
export function settingsOf(options: LintOptions): Settings {
  requireObject("options", options);
  const { arch = [], gpu = [], cuda, rules = {} } = options;
  requireObject("rules", rules, 'an object such as { "policy/whole-warps": "error" }');
  const toolkit = cuda === undefined ? undefined : toolkitNamed(cuda);
  for (const [id, setting] of Object.entries(rules)) {
    if (!isConfigurable(ruleNamed(id))) {
      throw new UsageError(`only \`launch\` reports ${id}, and it takes no settings.`);
    }
    if (!RULE_SETTINGS.includes(setting)) {
      throw new UsageError(
        `${id} can be off, warning or error, but not ${quote(String(setting))}.`,
      );
    }
  }
  const archs = [arch].flat().map((name) => existingArch(name, toolkit));
  return { destinations: [...archs, ...[gpu].flat().map((name) => toGpu(name))], toolkit, rules };
}
