import { type Diagnostic, error } from "../text/diagnostic.js";

/** The rules under which problems of a binary are reported. src/lint/rules/binary/ explains each. */
export const BINARY_RULES = {
  damaged: "binary/damaged",
  overLimit: "binary/over-limit",
  unreadable: "binary/unreadable",
  noDeviceCode: "binary/no-device-code",
} as const;

/** Why a part of a binary cannot be read. Its reader goes on with the next part. */
export class BinaryError extends Error {
  constructor(
    readonly rule: string,
    message: string,
  ) {
    super(message);
  }
}

export function damaged(cause: string): BinaryError {
  const advice = "The file is damaged or incomplete: download or build it again.";
  return new BinaryError(BINARY_RULES.damaged, `${cause}. ${advice}`);
}

export function pastTheEnd(what: string, end: number, size: number): BinaryError {
  return damaged(`${what} ends at byte ${end}, but there are only ${size} bytes`);
}

/** The result of some reading, or its BinaryError as a value. Other errors are not the file's. */
export async function orError<T>(read: () => Promise<T>): Promise<T | BinaryError> {
  try {
    return await read();
  } catch (failure) {
    if (failure instanceof BinaryError) return failure;
    throw failure;
  }
}

/** As `orError`, with the error as plain data. */
export async function orDiagnostic<T>(read: () => Promise<T>): Promise<T | Diagnostic> {
  const result = await orError(read);
  return result instanceof BinaryError ? error(result.rule, result.message) : result;
}
