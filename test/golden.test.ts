import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { FIXTURES, ptxFixtures, readFixture } from "./support/fixtures.js";
import { parsedModule } from "../src/queries/parse.js";
import { modulePtx } from "../src/report/skeleton.js";
import { toJson } from "../src/report/json.js";
import { DIRECTIVE_KINDS } from "../src/syntax/directive.js";
import { parseModule } from "../src/index.js";

// After a change that is meant, `npx vitest run --update` rewrites the golden files.
const inputs = ptxFixtures().filter((path) => /^(?:headers|producers)\//.test(path));

test.each(inputs)("%s parses and prints as its golden files say", async (path) => {
  const module = parseModule(readFixture(path));
  const golden = join(FIXTURES, "golden", basename(path, ".ptx"));
  expect(module.diagnostics).toEqual([]);
  await expect(`${toJson(parsedModule(module, false))}\n`).toMatchFileSnapshot(`${golden}.json`);
  await expect(modulePtx(parsedModule(module, true))).toMatchFileSnapshot(`${golden}.ptx`);
});

test("the golden files have every kind of directive", () => {
  const headers = inputs.flatMap((path) =>
    parseModule(readFixture(path)).functions.map(({ header }) => header),
  );
  expect(new Set(headers.flatMap(({ directives }) => directives.map(({ kind }) => kind)))).toEqual(
    new Set(DIRECTIVE_KINDS),
  );
});
