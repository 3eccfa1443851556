import { describe, expect, test } from "vitest";
import { readFixture } from "./support/fixtures.js";
import * as library from "../src/index.js";
import { cli } from "./support/shell.js";
import { records } from "./support/ptx.js";

/** The value with only the keys that the released one has, in the order that it has them now. */
function restricted(value, released) {
  if (Array.isArray(value)) return value.map((item, index) => restricted(item, released?.[index]));
  if (typeof value !== "object" || !value || !released) return value;
  const kept = Object.entries(value).filter(([key]) => key in released);
  return Object.fromEntries(kept.map(([key, item]) => [key, restricted(item, released[key])]));
}

/** The sentences on Jetsons were corrected: they have an Arm host, and no desktop driver. */
function textOf(json) {
  const isJetson = (value) =>
    ["5.3", "6.2", "7.2", "3.2", "8.7", "10.1", "11.0", "12.1"].includes(value?.capability);
  const withoutSentences = (key, value) =>
    ["notes", "reason", "why", "fix"].includes(key) ? undefined : value;
  return JSON.stringify(
    json,
    (_, value) => (isJetson(value) ? JSON.parse(JSON.stringify(value, withoutSentences)) : value),
    1,
  );
}

// What each release had and printed. A later one may only add, or correct a wrong result.
describe.each(["0.1.0", "0.2.0", "0.3.0"])("%s", (version) => {
  const names = JSON.parse(readFixture(`released/${version}-names.json`));

  test.each(records(`released/${version}-runs.jsonl`))(
    "$command has its status, its fields and their order",
    async ({ command, status, json }) => {
      const run = await cli(`${command} --format json`);
      const now = restricted(JSON.parse(run.stdout), json);
      expect(textOf(now)).toBe(textOf(json));
      expect(run.status).toBe(status);
    },
  );

  test("every export is still there", () => {
    expect(Object.keys(library)).toEqual(expect.arrayContaining(names.exports));
    expect(Object.keys(library.query)).toEqual(expect.arrayContaining(names.queries ?? []));
  });

  test.each(Object.entries(names.flags))("%s still has its flags", async (command, flags) => {
    expect((await cli(`${command} --help`)).stdout.match(/--[\w-]+/g)).toEqual(
      expect.arrayContaining(flags),
    );
  });

  test("every rule id is still explained", async () => {
    for (const id of names.rules) expect(await library.query.explain(id)).toMatchObject({ id });
  });
});
