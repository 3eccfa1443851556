import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { defineRule, lint, query } from "../../src/index.js";
import { RULES } from "../../src/lint/rules.js";
import { applySplices } from "../../src/text/splice.js";
import { dumped, PREAMBLE, records } from "../support/ptx.js";
import { cli, folderWith } from "../support/shell.js";

const applied = (text, { edits }) =>
  applySplices(
    text,
    edits.map(({ span, text: put }) => ({ ...span, text: put })),
  );
const countOf = (diagnostics, { rule, message }) =>
  diagnostics.filter((each) => each.rule === rule && each.message === message).length;

const fixed = RULES.filter(({ invalid }) => typeof invalid === "string").flatMap((rule) => {
  const options = {
    arch: rule.exampleArchs,
    rules: rule.severity === "off" ? { [rule.id]: "error" } : {},
  };
  const before = lint(rule.invalid, options);
  return before
    .slice(0, 5)
    .flatMap((found) =>
      (found.fixes ?? []).map((fix) => ({ ...fix, ...rule, options, before, found })),
    );
});

test.each(fixed)("$id: $title", ({ invalid, edits, options, before, found }) => {
  const after = lint(applied(invalid, { edits }), options);
  expect(countOf(after, found)).toBe(0);
  expect(after.filter((each) => each.severity === "error" && countOf(before, each) === 0)).toEqual(
    [],
  );
});

test("most rules that point at a directive or a parameter have a fix", () => {
  expect(new Set(fixed.map(({ found }) => found.rule)).size).toBeGreaterThan(35);
});

test("in each recorded case, each fix removes its diagnostic", () => {
  const stayed = records("recorded/cases.jsonl").flatMap(({ id, ptx, arch, cuda }) => {
    const options = { arch: arch ?? undefined, cuda: cuda ?? undefined };
    const before = lint(ptx, options);
    return before.flatMap((found) =>
      (found.fixes ?? [])
        .filter((fix) => countOf(lint(applied(ptx, fix), options), found) >= countOf(before, found))
        .map(({ title }) => `${id}: ${title}`),
    );
  });
  expect(stayed).toEqual([]);
});

const CLUSTER = ".version 7.0\n.target sm_80\n.entry k()\n.explicitcluster\n{}";

test("a directive that the target lacks has a choice, which --fix does not make", async () => {
  const { fixes } = lint(CLUSTER).find(({ rule }) => rule === "arch/target-too-old");
  expect(fixes.map((fix) => [fix.safe, applied(CLUSTER, fix)])).toEqual([
    [false, ".version 7.8\n.target sm_90\n.entry k()\n.explicitcluster\n{}"],
    [false, ".version 7.0\n.target sm_80\n.entry k()\n{}"],
  ]);
  expect((await query.lint(CLUSTER, { fix: true })).output).toBe(CLUSTER);
});

test("a target is not raised above an architecture that was named", () => {
  const { fixes } = lint(CLUSTER, { arch: "sm_80" }).find(
    ({ rule }) => rule === "arch/target-too-old",
  );
  expect(fixes.map(({ title }) => title)).toEqual(["Remove `.explicitcluster`"]);
});

test("the edits of a later module count from the start of the file", async () => {
  const text = dumped("sm_80", ".entry j() {}") + dumped("sm_80", ".entry k() .explicitcluster {}");
  for (const [found] of [lint(text), (await query.lint(Buffer.from(text))).diagnostics]) {
    expect(applied(text, found.fixes[0])).toBe(text.replace(/sm_80(?=\n.entry k)/, "sm_90"));
  }
  const [edit] = (await query.lint(text)).diagnostics[0].fixes[0].edits;
  expect(edit).toMatchObject({ line: text.split("\n").length - 2, column: 9, endColumn: 14 });
});

test("SARIF has each fix", async () => {
  const { stdout } = await cli("lint - --format sarif", { input: CLUSTER.replace("7.0", "8.0") });
  const [raise, remove] = JSON.parse(stdout).runs[0].results[0].fixes;
  expect(raise.artifactChanges[0].replacements).toEqual([
    {
      deletedRegion: { startLine: 2, startColumn: 9, endLine: 2, endColumn: 14 },
      insertedContent: { text: "sm_90" },
    },
  ]);
  expect(remove.description.text).toBe("Remove `.explicitcluster`");
});

const ruleWith = (editsOf, applies = ({ directives }) => directives.length === 0) =>
  defineRule({
    id: "team/bounded",
    severity: "error",
    summary: "Bounded.",
    check: (header) =>
      applies(header)
        ? [
            {
              message: "no bound.",
              fixes: [{ title: "Add one", safe: true, edits: editsOf(header.span.end) }],
            },
          ]
        : [],
  });
const bound = (at) => [{ span: { start: at, end: at }, text: " .maxntid 256" }];
const fixWith = (rule) =>
  query.lint(`${PREAMBLE}.entry k() {}`, { customRules: [rule], fix: true });

test("a rule of one's own may give a fix", async () => {
  expect((await fixWith(ruleWith(bound))).output).toBe(`${PREAMBLE}.entry k() .maxntid 256 {}`);
});

test("a fix that is not valid, or that never ends, is an error of its rule", async () => {
  await expect(fixWith(ruleWith(() => bound(1e6)))).rejects.toThrow(/team\/bounded failed.*edits/);
  await expect(fixWith(ruleWith(bound, () => true))).rejects.toThrow(
    /team\/bounded does not remove/,
  );
});

test("--fix puts the directives of a .func in order", async () => {
  const cwd = folderWith({ "a.ptx": `${PREAMBLE}.func f() .abi_preserve 8 .noreturn {}` });
  expect((await cli("lint a.ptx --fix", { cwd })).status).toBe(0);
  expect(readFileSync(join(cwd, "a.ptx"), "latin1")).toContain("f() .noreturn .abi_preserve 8 {}");
});

test("--stdin-filename gives piped text its file's name, config, overrides and ignore", async () => {
  const config = {
    overrides: [{ files: ["hot/**"], rules: { "policy/require-thread-bound": "error" } }],
    ignore: ["vendor"],
  };
  const cwd = folderWith({ "app/ptx-header.config.json": JSON.stringify(config) });
  const run = (path) =>
    cli(`lint - --stdin-filename ${path}`, { cwd, input: `${PREAMBLE}.entry k() {}` });
  expect(await run("app/hot/a.ptx")).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^app\/hot\/a.ptx:4:8/),
  });
  expect(await run("app/a.ptx")).toMatchObject({ status: 0, stdout: "" });
  expect((await run("app/vendor/a.ptx")).stderr).toContain("app/vendor/a.ptx: skipped");
});
