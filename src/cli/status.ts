import { getSystemErrorMap } from "node:util";
import { UsageError } from "../text/usage-error.js";

export const FINDINGS = 1;
export const FAILED = 2;

export type Status = 0 | typeof FINDINGS | typeof FAILED;

/** The errors that the engine throws at wrong code. Input must never lead to one. */
const BUGS = [RangeError, TypeError, ReferenceError];

export function causeOf(failure: unknown): string {
  if (typeof failure === "string") return failure;
  if (failure instanceof UsageError) return failure.message;
  const { errno = 0, code, message = String(failure) } = failure as Partial<NodeJS.ErrnoException>;
  if (code === undefined && BUGS.some((kind) => failure instanceof kind)) {
    return `internal error: ${message}. This is a bug in ptx-header; please report it.`;
  }
  return getSystemErrorMap().get(errno)?.[1] ?? message;
}
