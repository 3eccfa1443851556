import { Command, InvalidArgumentError, Option } from "commander";
import { parseByteSize, parseCount, parseShape } from "../analysis/launch/parse-sizes.js";
import { UsageError } from "../text/usage-error.js";
import { CONFIG_NAME } from "./config.js";

export const INPUTS = ["<input...>", "files, folders, globs, or - for standard input"] as const;

/** The flags that several commands have. */
interface SharedFlags {
  readonly arch?: string;
  readonly gpu?: string[];
  readonly driver?: string;
  readonly kernel?: string;
  readonly rule?: string[];
  readonly binaries?: true;
  readonly write?: true;
  readonly config?: string;
  readonly format: "pretty" | "json" | "markdown";
}

export type With<Name extends keyof SharedFlags> = Pick<SharedFlags, Name>;

/** A subcommand, with an example at the end of its help. */
export function subcommand(
  program: Command,
  name: string,
  summary: string,
  example: string,
): Command {
  return program
    .command(name)
    .description(summary)
    .addHelpText("after", `\nExample:\n  ${example}`);
}

/** The first is the default. */
export function formatOption(...formats: readonly string[]): Option {
  return new Option("--format <format>", "how to print").choices(formats).default(formats[0]);
}

export function configOption(): Option {
  return new Option("--config <file>", `use this instead of ${CONFIG_NAME}`);
}

export function stdinFilenameOption(): Option {
  return new Option("--stdin-filename <path>", "the file that - stands for, with its config");
}

export function kernelOption(): Option {
  return new Option("--kernel <pattern>", "a name, mangled or not, with * as the wildcard");
}

export function binariesOption(): Option {
  return new Option("--binaries", "in folders, also read each binary that has device code");
}

export function driverOption(): Option {
  return new Option("--driver <version>", "the NVIDIA driver, such as 570.86.15 or r570");
}

export function ruleOption(): Option {
  return new Option(
    "--rule <id=setting>",
    "set a rule to off, warning or error, or as error:128 (repeatable)",
  ).argParser(repeated);
}

export function repeated(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

export const byteSize = flagParser(parseByteSize);
export const count = flagParser(parseCount);
export const shape = flagParser(parseShape);

/** Commander names the flag only in the message of its own kind of error. */
function flagParser<T>(parse: (text: string) => T): (text: string) => T {
  return (text) => {
    try {
      return parse(text);
    } catch (failure) {
      throw failure instanceof UsageError ? new InvalidArgumentError(failure.message) : failure;
    }
  };
}

export function maxWarningsOption(): Option {
  return new Option("--max-warnings <n>", "exit 1 on more warnings than this").argParser(count);
}

export function memberOption(): Option {
  return new Option(
    "--member <pattern>",
    "the library to take a kernel from, where a name means several",
  );
}
