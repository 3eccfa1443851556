import type { FunctionHeader } from "../syntax/ast.js";
import { nameSpan } from "../syntax/header-text.js";
import { requireArgument, requireObject, requireString, requireChoice } from "../text/argument.js";
import type { Fix, Edit } from "../text/diagnostic.js";
import { printable, quote } from "../text/phrase.js";
import { type Span, overlaps, shifted } from "../text/span.js";
import { UsageError, messageOf } from "../text/usage-error.js";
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
  /** Their spans are offsets into the module, as those of the header are. */
  readonly fixes?: readonly Fix[] | undefined;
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
  requireChoice("severity", severity, RULE_SETTINGS);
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
    *check({ module, functions }) {
      const { length } = module.text;
      for (const { header, body } of functions) {
        for (const { message, span, fixes } of findingsOf(
          rule,
          header,
          { hasBody: !!body },
          length,
        )) {
          const at = isSpanIn(span, length) ? span : nameSpan(module, header);
          yield { message: printable(message), span: at, fixes: fixes?.map(copyOf) };
        }
      }
    },
  };
}

/** Without any other field that the user's object has. */
function copyOf({ title, safe, edits }: Fix): Fix {
  const copies = edits.map(({ span, text }) => ({ span: shifted(span, 0), text }));
  return { title: printable(title), safe, edits: copies };
}

function isSpanIn(span: Span | undefined, length: number): span is Span {
  return (
    !!span &&
    [span.start, span.end].every(Number.isInteger) &&
    span.start >= 0 &&
    span.start <= span.end &&
    span.end <= length
  );
}

/** A wrong edit would damage the user's file. */
function requireFix(fix: Fix, length: number): void {
  requireObject("fix", fix);
  requireString("title", fix.title);
  requireArgument(typeof fix.safe === "boolean", "safe", "true or false", fix.safe);
  const edits: readonly Edit[] = Array.isArray(fix.edits) ? fix.edits : [];
  const isValid =
    edits.length > 0 &&
    edits.every(
      ({ span, text }, index) =>
        isSpanIn(span, length) &&
        /^[\t-\r -~]*$/.test(typeof text === "string" ? text : "\0") &&
        !edits.slice(0, index).some((other) => overlaps(other.span, span)),
    );
  const expected = "a list of { span, text }, with ASCII text and spans that do not overlap";
  requireArgument(isValid, "edits", expected, fix.edits);
}

function findingsOf(
  rule: CustomRule,
  header: FunctionHeader,
  context: CustomRuleContext,
  length: number,
): CustomFinding[] {
  try {
    const result: Partial<Iterable<CustomFinding>> | undefined = rule.check(header, context);
    // Or its rejection would end the process.
    if (result instanceof Promise) result.catch(() => {});
    if (!result?.[Symbol.iterator]) {
      throw new Error("`check` must yield its findings or return a list, and cannot be `async`");
    }
    const findings = [...(result as Iterable<CustomFinding>)];
    for (const { message, fixes = [] } of findings) {
      requireString("message", message);
      for (const fix of fixes) requireFix(fix, length);
    }
    return findings;
  } catch (cause) {
    const why = messageOf(cause);
    throw new UsageError(`the rule ${rule.id} failed on ${quote(header.name)}: ${why}`, { cause });
  }
}
