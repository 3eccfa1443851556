import type { Rule, RuleInfo } from "../lint/rule.js";
import { ruleNamed, RULES } from "../lint/rules.js";

/** Throws a UsageError that gives the nearest ids. */
export function explainRule(id: string, registry = RULES): RuleInfo {
  return infoOf(ruleNamed(id, registry));
}

export function allRules(registry = RULES): RuleInfo[] {
  return registry.map(infoOf);
}

function infoOf(rule: Rule): RuleInfo {
  const { id, severity, summary, invalid, valid, exampleArchs, limit } = rule;
  const { explanation = "`ptx-header launch` reports this." } = rule;
  return {
    id,
    severity,
    summary,
    explanation,
    ...(invalid && valid && { invalid, valid }),
    ...(exampleArchs && { exampleArchs }),
    ...(limit && { limit }),
  };
}
