import { isRecord } from "./argument.js";

/** Nothing for text that is not a JSON object, as other programs' files may be. */
export function jsonObjectIn(text: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isRecord(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
