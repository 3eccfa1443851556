import { Command } from "commander";
import { LAUNCH_RULES } from "../../analysis/launch-checks.js";
import { ruleNamed, RULES } from "../../lint/rules.js";
import { prettyRule, prettyRuleList } from "../../report/explain.js";
import { subcommand } from "../options.js";
import { print, theme } from "../terminal.js";

export function addExplain(program: Command): void {
  subcommand(
    program,
    "explain",
    "describe a rule, or list them all",
    "ptx-header explain launch/block-too-large",
  )
    .argument("[rule]", "a rule's id")
    .action(explain);
}

function explain(id: string | undefined): Promise<void> {
  if (id === undefined) return print(prettyRuleList(RULES, theme));
  // `launch` reports some things that no header alone can show, and so no lint rule does.
  const launchOnly = LAUNCH_RULES.filter(
    (check) => check.id === id && RULES.every((rule) => rule.id !== id),
  );
  return print(
    launchOnly.length > 0 ? prettyRuleList(launchOnly, theme) : prettyRule(ruleNamed(id), theme),
  );
}
