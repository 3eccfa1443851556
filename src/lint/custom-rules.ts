import type { FunctionHeader } from "../syntax/ast.js";
import { nameSpan } from "../syntax/header-text.js";
import { requireArgument, requireObject, requireString } from "../text/argument.js";
import { printable, quote } from "../text/phrase.js";
import type { Span } from "../text/span.js";
import { UsageError } from "../text/usage-error.js";
import { type Rule, RULE_SETTINGS, type RuleSetting } from "./rule.js";
import { isCustomId, RULES } from "./rules.js";

/** A rule of your own. It sees each header of PTX. */
export interface CustomRule {
  /** `group/name`, with a group of your own. */
  readonly id: string;
  readonly severity: RuleSetting;
  readonly summary: string;
  /** Why it matters, and what to do. `explain` and SARIF show it. */
  readonly explanation?: string | undefined;
  readonly check: (header: FunctionHeader, context: CustomRuleContext) => Iterable<CustomFinding>;
}

export interface CustomRuleContext {
  /** False for a declaration. */
  readonly hasBody: boolean;
}

export interface CustomFinding {
  readonly message: string;
  /** Without it, the function's name. */
  readonly span?: Span | undefined;
}

/** Checks a rule of your own, and gives it its type. Throws a TypeError or a UsageError if it is not valid. */
export function defineRule(rule: CustomRule): CustomRule {
  requireObject("rule", rule);
  const { id, severity, summary, explanation = "", check } = rule;
  requireArgument(
    typeof id === "string" && /^@?[\w.-]+(?:\/[\w.-]+)+$/.test(id),
    "id",
    'a group and a name, such as "team/bounded"',
    id,
  );
  if (!isCustomId(id)) {
    throw new UsageError(
      `the group of ${quote(id)} is one of ptx-header's. Use your own, such as \`team/\`.`,
    );
  }
  requireArgument(
    RULE_SETTINGS.includes(severity),
    "severity",
    '"off", "warning" or "error"',
    severity,
  );
  requireString("summary", summary);
  requireString("explanation", explanation);
  requireArgument(typeof check === "function", "check", "a function", check);
  return rule;
}

export function registryWith(customRules: readonly CustomRule[]): readonly Rule[] {
  requireArgument(Array.isArray(customRules), "customRules", "a list of rules", customRules);
  const own = customRules.map(defineRule).map(asRule);
  const twice = own.find(({ id }, index) => own.findIndex((other) => other.id === id) < index);
  if (twice) throw new UsageError(`two rules have the id ${quote(twice.id)}.`);
  return [...RULES, ...own];
}

function asRule(rule: CustomRule): Rule {
  const { id, severity, summary, explanation = summary } = rule;
  return {
    id,
    severity,
    summary: printable(summary),
    explanation: printable(explanation),
    needs: { why: "it reads headers, and only PTX has them", isMetBy: ({ source }) => !!source },
    check: ({ module, functions }) =>
      functions.flatMap(({ header, body }) =>
        findingsOf(rule, header, { hasBody: !!body }).map(({ message, span }) => ({
          message: printable(message),
          span:
            span && span.start >= 0 && span.start <= span.end && span.end <= module.text.length
              ? span
              : nameSpan(module, header),
        })),
      ),
  };
}

function findingsOf(
  rule: CustomRule,
  header: FunctionHeader,
  context: CustomRuleContext,
): CustomFinding[] {
  try {
    const result: Partial<Iterable<CustomFinding>> | undefined = rule.check(header, context);
    // Or its rejection would end the process.
    if (result instanceof Promise) result.catch(() => {});
    if (!result?.[Symbol.iterator]) {
      throw new Error("`check` must yield its findings or return a list, and cannot be `async`");
    }
    const findings = [...(result as Iterable<CustomFinding>)];
    for (const finding of findings) requireString("message", finding.message);
    return findings;
  } catch (cause) {
    const why = cause instanceof Error ? cause.message : String(cause);
    throw new UsageError(`the rule ${rule.id} failed on ${quote(header.name)}: ${why}`, { cause });
  }
}
