import { join } from "node:path";
import { expect, test } from "vitest";
import { FIXTURES } from "./support/fixtures.js";
import { records } from "./support/ptx.js";
import { cli } from "./support/shell.js";

/** In a list, a word picks the item of that name or kind, and `*` adds up all items. */
function valueAt(value, [key, ...rest]) {
  if (key === undefined || value === undefined) return value;
  if (key === "*") return value.reduce((sum, item) => sum + valueAt(item, rest), 0);
  const picks = Array.isArray(value) && !(key in value);
  return valueAt(
    picks ? value.find(({ name, kind }) => [name, kind].includes(key)) : value[key],
    rest,
  );
}

function matcherOf(wanted) {
  if (wanted?.oneOf) return expect.toBeOneOf(wanted.oneOf);
  if (wanted?.near === undefined) return wanted;
  return expect.toSatisfy((value) => Math.abs(value / wanted.near - 1) <= (wanted.within ?? 0.02));
}

const inFolder = (folder, file) =>
  records(`${folder}/${file}`).map((record) => ({ ...record, folder }));

test.each([...inFolder("answers", "answers.jsonl"), ...inFolder("trust", "trust.jsonl")])(
  "$id",
  async ({ folder, run, status, has = {}, says = "", lacks = "(?!)" }) => {
    const args = run[0] === "bindings" ? run : [...run, "--format", "json"];
    const result = await cli(args, { cwd: join(FIXTURES, folder) });
    expect([status ?? [0, 1, 2]].flat()).toContain(result.status);
    if (status === null) expect(result.stdout).not.toBe("");
    expect(result.stdout + result.stderr).toMatch(new RegExp(says));
    expect(result.stdout + result.stderr).not.toMatch(new RegExp(lacks));
    for (const [path, wanted] of Object.entries(has)) {
      expect(valueAt(JSON.parse(result.stdout)[0], path.split(".")), path).toEqual(
        matcherOf(wanted),
      );
    }
  },
);
