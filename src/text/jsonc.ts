import {
  findNodeAtLocation,
  parse,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { UsageError } from "./usage-error.js";

export class JsonError extends UsageError {
  constructor(
    message: string,
    readonly line: number,
  ) {
    super(message);
  }
}

/** JSON as people edit it, with comments and trailing commas. Throws a JsonError. */
export function parseJsonc(text: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  if (!errors[0]) return value;
  const conflict = text.search(/^<{7}(?: |$)/m);
  const lines = text.slice(0, conflict < 0 ? errors[0].offset : conflict).split("\n");
  const what = printParseErrorCode(errors[0].error)
    .replace(/\B[A-Z]/g, " $&")
    .toLowerCase();
  throw new JsonError(
    conflict < 0
      ? `not valid JSON: ${what} at line ${lines.length}, column ${lines.at(-1)!.length + 1}`
      : `a merge conflict starts at line ${lines.length}. Resolve it first.`,
    lines.length,
  );
}

/** The line of the value at a path, or 1 if there is none. */
export function lineIn(text: string, path: (string | number)[]): number {
  const root = parseTree(text, [], { allowTrailingComma: true });
  return text.slice(0, (root && findNodeAtLocation(root, path)?.offset) ?? 0).split("\n").length;
}
