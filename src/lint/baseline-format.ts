import { isRecord } from "../text/argument.js";
import { lineIn, parseJsonc } from "../text/jsonc.js";
import { didYouMean, quote } from "../text/phrase.js";
import { UsageError } from "../text/usage-error.js";

const VERSION = 2;

/** The findings of one rule in one kernel, or in no kernel of a library. Nothing in it changes with a rebuild. */
export interface BaselineEntry {
  readonly rule: string;
  /** From the baseline's folder. Format 1 has none, and names a file or a member in `library`. */
  readonly file?: string | undefined;
  /** Inside a package. */
  readonly library?: string | undefined;
  readonly kernel: string | null;
  /** For a finding that is about a GPU, and has no figure. */
  readonly gpu?: string | undefined;
  /** How many there are in one image, if more than one. */
  readonly count?: number | undefined;
  /** For each architecture and GPU: the figure, or those of several kernels of one name, the worst first. */
  readonly figures?: Readonly<Record<string, number | readonly number[]>> | undefined;
}

const isString = (value: unknown): boolean => typeof value === "string";
const isNumber = (value: unknown): boolean => typeof value === "number";

/** In the order in which they are written, each with what it takes. */
const KEYS: Readonly<Record<keyof BaselineEntry, readonly [string, (value: unknown) => boolean]>> =
  {
    rule: ["a string", isString],
    file: ["a string", isString],
    library: ["a string", isString],
    kernel: ["a string or null", (value) => value === null || isString(value)],
    gpu: ["a string", isString],
    count: ["a number", isNumber],
    figures: [
      "an object of numbers",
      (value) => isRecord(value) && Object.values(value).flat().every(isNumber),
    ],
  };

/** Throws a UsageError that gives the line and the cause. */
export function parseBaseline(text: string): BaselineEntry[] {
  if (!/^\s*(?:[{<]|\/[/*][^]*"entries")/.test(text)) {
    throw new UsageError("this file is not a baseline, which is a JSON object. Name another file.");
  }
  const json = parseJsonc(text);
  const refuse = (path: (string | number)[], problem: string): never => {
    throw new UsageError(`at line ${lineIn(text, path)}, ${problem}`);
  };
  const requireKeys = (
    object: object,
    path: (string | number)[],
    known: string[],
    needed: string[],
  ): void => {
    const unknown = Object.keys(object).find((key) => !known.includes(key));
    if (unknown) {
      refuse(
        [...path, unknown],
        `the key ${quote(unknown)} is unknown${didYouMean(unknown, known) || "."}`,
      );
    }
    const missing = needed.find((key) => !(key in object));
    if (missing) refuse(path, `the key ${quote(missing)} is missing.`);
  };
  const top = isRecord(json) ? json : {};
  const { baseline: version, entries } = top;
  if (typeof version === "number" && version > VERSION) {
    throw new UsageError(`this baseline has format ${version}, which needs a newer ptx-header`);
  }
  requireKeys(top, [], ["baseline", "entries"], ["baseline", "entries"]);
  if (version !== 1 && version !== VERSION) {
    refuse(["baseline"], `\`baseline\` must be 1 or ${VERSION}.`);
  }
  if (!Array.isArray(entries)) return refuse(["entries"], "`entries` must be a list.");
  return entries.map((entry: unknown, index) => {
    const path = ["entries", index];
    if (!isRecord(entry)) return refuse(path, "an entry must be an object.");
    requireKeys(entry, path, Object.keys(KEYS), [
      "rule",
      "kernel",
      "library" in entry ? "library" : "file",
    ]);
    for (const [key, [kind, isValid]] of Object.entries(KEYS)) {
      if (key in entry && !isValid(entry[key])) {
        refuse([...path, key], `${quote(key)} must be ${kind}.`);
      }
    }
    return entry as unknown as BaselineEntry;
  });
}

/** Sorted, and an entry on each line, so that a change of it is easy to review. */
export function printBaseline(entries: readonly BaselineEntry[]): string {
  const lines = entries.map((entry) => {
    const keys = [...Object.keys(KEYS), ...Object.keys(entry.figures ?? {}).sort()];
    return `\n    ${JSON.stringify(entry, keys)}`;
  });
  return `{\n  "baseline": ${VERSION},\n  "entries": [${lines.sort().join(",")}\n  ]\n}\n`;
}
