import { existsSync } from "node:fs";
import { basename } from "node:path";
import { setImmediate } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { Option } from "commander";
import { type CustomRule, defineRule } from "../lint/custom-rules.js";
import { UsageError, messageOf } from "../text/usage-error.js";
import { repeated } from "./options.js";
import { Terminal } from "./terminal.js";

export function pluginOption(): Option {
  return new Option("--plugin <file>", "a module with rules of your own (repeatable)").argParser(
    repeated,
  );
}

const LOADING_SECONDS = 10;

/** The rules that each module has as its default export. */
export async function loadPlugins(
  terminal: Terminal,
  files: readonly string[] = [],
): Promise<CustomRule[]> {
  const rules: CustomRule[] = [];
  for (const file of new Set(files)) {
    terminal.plugins.push(file);
    try {
      if (!existsSync(file)) throw new UsageError("no such file");
      const { importModule } = await import("./import-module.js");
      const { default: list } = await unlessStuck(importModule(pathToFileURL(file).href));
      if (!Array.isArray(list)) throw new UsageError("its default export must be a list of rules");
      rules.push(...Array.from(list as CustomRule[], (rule) => defineRule(rule)));
    } catch (failure) {
      throw new UsageError(`${file}: cannot load the plugin: ${messageOf(failure)}`);
    }
  }
  // A promise that a plugin has left rejected shows at the next turn, before any file is written.
  if (files.length > 0) await setImmediate();
  return rules;
}

/** A module may wait for what never comes. Node then has nothing left to do, unless the module has a timer. */
async function unlessStuck<T>(loading: Promise<T>): Promise<T> {
  let giveUp!: () => void;
  const stuck = new Promise<never>((_, reject) => {
    giveUp = () => reject(new UsageError("it never finishes loading"));
  });
  const timer = setTimeout(giveUp, 1000 * LOADING_SECONDS).unref();
  process.once("beforeExit", giveUp);
  try {
    return await Promise.race([loading, stuck]);
  } finally {
    clearTimeout(timer);
    process.off("beforeExit", giveUp);
  }
}

/** Reports what was thrown where nothing waits for it, as from a plugin's timer or promise. */
export function failUncaught(terminal: Terminal, failure: unknown): void {
  const { plugins } = terminal;
  if (plugins.length === 0) return terminal.fail(failure);
  const stack = (failure instanceof Error && failure.stack) || "";
  const named = plugins.find((file) => stack.includes(basename(file))) ?? plugins.join(" or ");
  terminal.fail(`the plugin failed: ${messageOf(failure)}`, named);
}
