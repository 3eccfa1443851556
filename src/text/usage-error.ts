/**
 * A mistake of the user's, in words for them. The engine throws RangeErrors too, and those are bugs
 * of ours.
 */
export class UsageError extends RangeError {}
