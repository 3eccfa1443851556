/**
 * A mistake of the user's, in words for them. The engine throws RangeErrors too, and those are bugs
 * of ours.
 */
export class UsageError extends RangeError {}

/** The words of whatever was thrown, which need not be an Error. */
export function messageOf(failure: unknown): string {
  return failure instanceof Error ? failure.message : String(failure);
}
