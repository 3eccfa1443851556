import type { RuleInfo } from "../lint/rule.js";
import { printable } from "../text/phrase.js";
import { asLines, wrap, type Theme } from "./theme.js";

/** An example as it can be shown: short, and with its unusual bytes spelled out. */
export function exampleLines(example: string | readonly string[]): string[] {
  if (typeof example !== "string") {
    return example.flatMap((module, index) => [
      ...(index > 0 ? [""] : []),
      `// module ${index + 1}`,
      ...exampleLines(module),
    ]);
  }
  const lines = example.split("\n").map(printable);
  return lines.length > 8
    ? [...lines.slice(0, 4), `// and ${lines.length - 5} more like it`]
    : lines;
}

/** The flags that a rule's examples are linted with, with a space before each. */
export function exampleFlags({ exampleArchs = [] }: RuleInfo): string {
  return exampleArchs.map((arch) => ` --arch ${arch}`).join("");
}

export function describeLimit({ id, limit }: RuleInfo): string {
  const unless = limit!.default === undefined ? "" : ` Without one, it is ${limit!.default}.`;
  return `It takes a number, in ${limit!.unit}: \`--rule ${id}=error:N\`, or \`["error", N]\` in the config.${unless}`;
}

export function prettyRule(rule: RuleInfo, { width, paint }: Theme): string {
  const example = (title: string, text: RuleInfo["valid"]): string[] =>
    text
      ? ["", paint("bold", title), ...exampleLines(text).map((line) => `    ${line}`.trimEnd())]
      : [];
  const flags = exampleFlags(rule);
  return asLines([
    `${paint("bold", rule.id)} (${rule.severity} by default)`,
    "",
    wrap([...new Set([rule.summary, rule.explanation])].join(" "), width, ""),
    ...(rule.limit ? ["", wrap(describeLimit(rule), width, "")] : []),
    ...example(flags ? `Invalid with${flags}:` : "Invalid:", rule.invalid),
    ...example("Valid:", rule.valid),
  ]);
}

export function prettyRuleList(rules: readonly RuleInfo[], { width, paint }: Theme): string {
  return asLines(
    rules.flatMap(({ id, severity, summary }) => [
      `${paint("bold", id)} (${severity})`,
      wrap(`    ${summary}`, width, "    "),
    ]),
  );
}
