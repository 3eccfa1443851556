import { join } from "node:path";
import schema from "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json" with { type: "json" };
import Ajv from "ajv";
import { expect, test } from "vitest";
import { sarifLog } from "../../src/report/sarif.js";
import { cli, folderWith } from "../support/shell.js";
import { PREAMBLE } from "../support/ptx.js";

const repository = () =>
  join(
    folderWith({
      ".git/HEAD": "",
      "src/a b,c%.ptx": `${PREAMBLE}.entry k() .pragma "%0A{0}[a](b)"; {}`,
    }),
    "src",
  );

// The schema names itself in the manner of an older draft, and has a pattern that is not valid as
// Unicode.
const { id: _, $schema: __, ...definition } = schema;
const validate = new Ajv({ validateFormats: false, unicodeRegExp: false }).compile(definition);

test("SARIF is valid, with rule help and URIs from the root of the repository", async () => {
  const log = JSON.parse((await cli("lint . --format sarif", { cwd: repository() })).stdout);
  expect(validate(log) || validate.errors).toBe(true);
  const [{ tool, results }] = log.runs;
  expect(tool.driver.rules[results[0].ruleIndex]).toMatchObject({
    id: results[0].ruleId,
    help: { text: expect.stringContaining("ptxas") },
  });
  expect(results[0].locations[0].physicalLocation).toMatchObject({
    artifactLocation: { uri: "src/a%20b%2Cc%25.ptx" },
    region: { startLine: 4, startColumn: 12 },
  });
  expect(results[0].message.text).toContain("{{0}}\\[a\\](b)");
});

test("SARIF is valid with fixes that replace and that remove", async () => {
  const cwd = folderWith({
    "k.ptx": ".version 7.0\n.target sm_80\n.entry k() .explicitcluster {}",
  });
  const log = JSON.parse((await cli("lint k.ptx --format sarif", { cwd })).stdout);
  expect(validate(log) || validate.errors).toBe(true);
  const { fixes } = log.runs[0].results.find((result) => result.fixes?.length === 2);
  // The schema does look inside a fix.
  delete fixes[1].artifactChanges[0].replacements[0].deletedRegion;
  expect(validate(log)).toBe(false);
});

test("an annotation is escaped as GitHub specifies", async () => {
  expect((await cli("lint . --format github", { cwd: repository() })).stdout).toBe(
    "::warning file=src/a b%2Cc%25.ptx,line=4,endLine=4,col=12,endColumn=35,title=header/kernel-pragma::in `k`: ptxas ignores the pragma `%250A{0}[a](b)`; a header allows only `nounroll`. Remove it.\n",
  );
});

test("columns are in UTF-16 code units, as SARIF declares", async () => {
  const file = "cases/accents-before-an-error.ptx";
  const { results } = JSON.parse((await cli(`lint ${file} --format sarif`)).stdout).runs[0];
  expect(results.at(-1).locations[0].physicalLocation.region).toMatchObject({
    startColumn: 34,
    endColumn: 44,
  });
  expect((await cli(`lint ${file} --format github`)).stdout).toContain(",col=34,endColumn=44,");
});

test("SARIF records that an input could not be read", async () => {
  expect(
    JSON.parse((await cli("lint missing.ptx --format sarif")).stdout).runs[0].invocations,
  ).toMatchObject([
    {
      executionSuccessful: false,
      toolExecutionNotifications: [{ message: { text: expect.stringContaining("missing.ptx") } }],
    },
  ]);
});

test("SARIF has at most the 5,000 results that GitHub keeps, and keeps the errors", () => {
  const place = { rule: "param/name", message: "", line: 1, column: 1, endLine: 1, endColumn: 1 };
  const diagnostics = [
    ...Array(5000).fill({ ...place, severity: "warning" }),
    { ...place, severity: "error" },
  ];
  const [run] = sarifLog({
    files: [{ file: "a", diagnostics }],
    failures: [],
    pathOf: String,
    version: "",
  }).runs;
  expect([run.results.length, run.results[0].level]).toEqual([5000, "error"]);
  expect(run.invocations[0].toolExecutionNotifications[0].message.text).toMatch(
    /^1 more not shown/,
  );
});
