import type { Command } from "commander";
import { allRules, explainRule } from "../../queries/explain.js";
import { prettyRule, prettyRuleList } from "../../report/explain.js";
import { subcommand } from "../options.js";
import { Terminal } from "../terminal.js";

export function addExplain(program: Command, terminal: Terminal): void {
  subcommand(
    program,
    "explain",
    "describe a rule, or list them all",
    "ptx-header explain launch/block-too-large",
  )
    .argument("[rule]", "a rule's id")
    .action((id: string | undefined) =>
      terminal.print(
        id === undefined
          ? prettyRuleList(allRules(), terminal.theme)
          : prettyRule(explainRule(id), terminal.theme),
      ),
    );
}
