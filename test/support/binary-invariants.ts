import { sum } from "../../src/text/group.js";
import assert from "node:assert/strict";
import { query, InputError } from "../../src/index.js";
import { UsageError } from "../../src/text/usage-error.js";
import type { BinaryCase } from "./binary-mutations.js";
import { binaryFixture } from "./entries.js";

const CUBIN = binaryFixture("cuda12.0-sm80.cubin");

const QUERIES: readonly ((bytes: Uint8Array) => Promise<unknown>)[] = [
  // It opens every image and is the fastest, so it gets most of the inputs.
  ...Array.from({ length: 8 }, () => (bytes: Uint8Array) => query.bounds(bytes)),
  (bytes) => query.bounds(bytes, { gpu: "A100" }),
  (bytes) => query.lint(bytes, { excerpts: true }),
  (bytes) => query.parse(bytes),
  (bytes) => query.compat(bytes, { gpu: "A100" }),
  (bytes) => query.launch(bytes, { gpu: "A100", kernel: "ramp" }),
  (bytes) => query.diff(CUBIN, bytes),
  (bytes) => query.doctor([{ path: "a/k.so", input: bytes }], { gpu: "A100" }),
  async (bytes) => {
    const result = await query.size(bytes, { by: "section" });
    assert.equal(sum(result.rows.map((row) => row.bytes)), result.deviceBytes);
    assert.ok(result.rows.every((row) => row.bytes >= 0));
    return result;
  },
];

/** The fields of a result that are sentences. Names are data, and the command escapes them. */
const SENTENCES = new Set(["message", "reason", "why", "fix", "notes", "assumptions"]);

/** Throws if a query fails in a way that is not meant for the user, or misses a cut. */
export async function checkBinary({ bytes, wholeImages }: BinaryCase, seed: number): Promise<void> {
  if (wholeImages !== undefined) {
    const { diagnostics, contents = [] } = await query.bounds(bytes);
    assert.ok(
      diagnostics.some(({ rule, severity }) => rule === "binary/damaged" && severity === "error"),
      "the cut is not reported",
    );
    const read = contents.reduce((sum, { count, kernels }) => sum + (kernels ? count : 0), 0);
    assert.ok(read >= wholeImages, "a whole image is not read");
    return checkValues(diagnostics, "");
  }
  try {
    checkValues(await QUERIES[seed % QUERIES.length]!(bytes), "");
  } catch (failure) {
    if (!(failure instanceof UsageError)) throw failure;
    if (failure instanceof InputError) checkValues(failure.result, "");

    assert.match(failure.message, /^[ -~\n]+$/);
  }
}

function checkValues(value: unknown, key: string): void {
  if (typeof value === "number" && !Number.isFinite(value)) assert.fail(`${key} is ${value}`);
  if (typeof value === "string" && SENTENCES.has(key)) {
    assert.doesNotMatch(value, /\p{Cc}|\bNaN\b|\[object /u);
  }
  if (typeof value !== "object" || value === null) return;
  for (const [name, item] of Object.entries(value)) {
    checkValues(item, Array.isArray(value) ? key : name);
  }
}
