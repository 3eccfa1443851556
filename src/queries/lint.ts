import {
  isCubin,
  placeOf,
  type AnyInput,
  type ReadEvents,
  type StoredImage,
} from "../input/input.js";
import { readInput } from "../input/read-input.js";
import { Alternatives } from "../lint/alternatives.js";
import { lintCompiled, lintModule, severityOf } from "../lint/engine.js";
import type { RuleSetting } from "../lint/rule.js";
import { settingsOf, type LintOptions, type Settings, type Some } from "../lint/settings.js";
import type { Place } from "../model/package.js";
import { isRecord } from "../text/argument.js";
import { quote } from "../text/phrase.js";
import { UsageError } from "../text/usage-error.js";
import { DiagnosticList, type FileResult } from "./file-result.js";
import { stringsOf, type QueryOptions } from "./options.js";

export interface RuleOptions extends Pick<LintOptions, "rules"> {
  /** As `--rule`: `"policy/whole-warps=error"`, a list of those, or an object like `rules`. */
  readonly rule?: Some<string> | LintOptions["rules"];
}

export function lintSettings({ rule, ...options }: LintOptions & RuleOptions): Settings {
  const settings = settingsOf(options);
  const added = isRecord(rule)
    ? (rule as Settings["rules"])
    : Object.fromEntries(stringsOf("rule", rule as Some<string>).map(ruleSetting));
  return { ...settings, rules: { ...settings.rules, ...settingsOf({ rules: added }).rules } };
}

function ruleSetting(text: string): [string, RuleSetting] {
  const [id = "", setting, ...extra] = text.split("=");
  if (!setting || extra.length > 0) {
    throw new UsageError(
      `--rule takes an id and a setting, such as policy/whole-warps=error, not ${quote(text)}`,
    );
  }
  return [id, setting as RuleSetting];
}

export async function lintFile(
  input: AnyInput,
  settings: Settings,
  options: QueryOptions,
): Promise<FileResult> {
  const diagnostics = new DiagnosticList(options);
  const alternatives = new Alternatives(settings);
  for await (const fatbin of readInput(input, configuredEvents(diagnostics, settings))) {
    for (const [index, own] of alternatives.add(fatbin).entries()) {
      const image = fatbin.images[index]!;
      if (own) await lintImage(image, own, diagnostics, placeOf(fatbin, image));
    }
  }
  diagnostics.add(alternatives.finish());
  return diagnostics.result();
}

async function lintImage(
  image: StoredImage,
  settings: Settings,
  diagnostics: DiagnosticList,
  place: Place | undefined,
): Promise<void> {
  const opened = await image.open?.();
  if (!opened) return;
  if (isCubin(opened)) {
    diagnostics.add(lintCompiled(opened.kernels, image.arch!, settings), undefined, place);
  } else diagnostics.add(lintModule(opened, settings), opened.text, place);
}

/** The problems of a binary have rule ids, so the user's settings apply to them too. */
export function configuredEvents({ events }: DiagnosticList, settings: Settings): ReadEvents {
  return {
    ...events,
    onProblem(problem, place) {
      const severity = severityOf({ id: problem.rule, severity: problem.severity }, settings);
      if (severity) events.onProblem({ ...problem, severity }, place);
    },
  };
}
