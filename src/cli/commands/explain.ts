import type { Command } from "commander";
import { registryWith } from "../../lint/custom-rules.js";
import { allRules, explainRule } from "../../queries/explain.js";
import { prettyRule, prettyRuleList } from "../../report/explain.js";
import { subcommand } from "../options.js";
import { loadPlugins, pluginOption } from "../plugins.js";
import { Terminal } from "../terminal.js";

export function addExplain(program: Command, terminal: Terminal): void {
  subcommand(
    program,
    "explain",
    "describe a rule, or list them all",
    "ptx-header explain launch/block-too-large",
  )
    .argument("[rule]", "a rule's id")
    .addOption(pluginOption())
    .action(async (id: string | undefined, { plugin }: { readonly plugin?: string[] }) => {
      const registry = registryWith(await loadPlugins(terminal, plugin));
      terminal.print(
        id === undefined
          ? prettyRuleList(allRules(registry), terminal.theme)
          : prettyRule(explainRule(id, registry), terminal.theme),
      );
    });
}
