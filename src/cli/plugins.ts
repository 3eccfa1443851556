import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { Option } from "commander";
import { type CustomRule, defineRule } from "../lint/custom-rules.js";
import { UsageError } from "../text/usage-error.js";
import { repeated } from "./options.js";

export function pluginOption(): Option {
  return new Option("--plugin <file>", "a module with rules of your own (repeatable)").argParser(
    repeated,
  );
}

/** The rules that each module has as its default export. */
export async function loadPlugins(files: readonly string[] = []): Promise<CustomRule[]> {
  const rules: CustomRule[] = [];
  for (const file of new Set(files)) {
    try {
      if (!existsSync(file)) throw new UsageError("no such file");
      const { importModule } = await import("./import-module.js");
      const { default: list } = await importModule(pathToFileURL(file).href);
      if (!Array.isArray(list)) throw new UsageError("its default export must be a list of rules");
      rules.push(...(list as CustomRule[]).map(defineRule));
    } catch (failure) {
      throw new UsageError(
        `${file}: cannot load the plugin: ${failure instanceof Error ? failure.message : String(failure)}`,
      );
    }
  }
  return rules;
}
