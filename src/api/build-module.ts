import { callsOf } from "../analysis/module/calls.js";
import { featuresOfCalls, featuresOfModule, lowestFor } from "../analysis/module/requirements.js";
import type { FunctionHeader, PtxModule } from "../syntax/ast.js";
import { printSkeleton } from "../syntax/format.js";
import { readAsOneModule } from "../syntax/read-modules.js";
import { scanAll } from "../syntax/scanner.js";
import { architectureNamed } from "../targets/architectures.js";
import { type GpuArch, toArch } from "../targets/gpu-arch.js";
import { existingIsa } from "../targets/toolkits.js";
import { requireArgument, requireOptions, requireString } from "../text/argument.js";
import { quote } from "../text/phrase.js";
import { UsageError } from "../text/usage-error.js";
import { toPtxModule } from "./modules.js";
import { printHeader } from "./syntax.js";

export interface ModuleParts {
  readonly target: GpuArch | string;
  /** Without it, the lowest ISA that the target and the headers allow. Instructions may need more. */
  readonly version?: string | undefined;
  /** `body` is the text between the braces. A function with none is a prototype. */
  readonly functions: readonly {
    readonly header: FunctionHeader;
    readonly body?: string | undefined;
  }[];
}

/** A module with 64-bit addresses. Throws a UsageError on what cannot be written in PTX. */
export function buildModule(parts: ModuleParts): PtxModule {
  requireOptions("buildModule", parts, ["target", "version", "functions"]);
  const { target, version, functions } = parts;
  requireArgument(Array.isArray(functions), "functions", "a list of { header, body }", functions);
  const name = toArch(target, "target").toNvccArch();
  if (!architectureNamed(name)) throw new UsageError(`there is no target ${quote(name)}`);
  const rest = `.target ${name}\n.address_size 64\n${functions.map(printFunction).join("")}`;
  const isa = version === undefined ? lowestIsa(rest) : existingIsa("version", version);
  return toPtxModule(readAsOneModule(`.version ${isa}\n${rest}`));
}

function printFunction(fn: ModuleParts["functions"][number]): string {
  requireOptions("a function", fn, ["header", "body"]);
  const [{ header, body }, printed] = [fn, printHeader(fn.header)];
  if (body === undefined) return `\n${printSkeleton(header, false)}\n`;
  requireString("body", body);
  const block = `{\n${body}\n}`;
  const { kind, start, end } = scanAll(block).at(-1)!;
  if (kind !== "block" || start > 0 || end < block.length) {
    throw new UsageError(
      `the body of ${quote(header.name)} has a brace, string or comment that is not closed`,
    );
  }
  return `\n${printed}\n${block}\n`;
}

function lowestIsa(text: string): string {
  const module = readAsOneModule(text);
  return lowestFor([...featuresOfModule(module), ...featuresOfCalls(callsOf(module))]).isa;
}
