import { readdirSync, readFileSync } from "node:fs";
import { sep } from "node:path";
import { describe, expect, test } from "vitest";
import { lint } from "../../src/index.js";
import { RULES } from "../../src/lint/rules.js";
import { toolkitNamed } from "../../src/targets/toolkits.js";
import { cli } from "../support/shell.js";
import { PREAMBLE } from "../support/ptx.js";

describe.each(RULES.filter(({ invalid }) => typeof invalid === "string"))("$id", (rule) => {
  const options = {
    arch: rule.exampleArchs,
    rules: rule.severity === "off" ? { [rule.id]: "error" } : {},
  };

  test("reports its invalid example", () => {
    expect(lint(rule.invalid, options).map((found) => found.rule)).toContain(rule.id);
  });

  test("has a valid example that no rule reports", () => {
    expect(lint(rule.valid, options)).toEqual([]);
  });
});

test("each id is used once, and `explain` knows it", async () => {
  expect(new Set(RULES.map(({ id }) => id)).size).toBe(RULES.length);
  const list = (await cli("explain")).stdout;
  for (const { id } of RULES) expect(list).toContain(`${id} (`);
});

test("a rule with a file of its own is in the one that its id names", () => {
  for (const path of readdirSync("src/lint/rules", { recursive: true, encoding: "utf8" })) {
    if (
      !path.endsWith(".ts") ||
      !readFileSync(`src/lint/rules/${path}`, "utf8").includes(": Rule = {")
    ) {
      continue;
    }
    expect(RULES.map(({ id }) => `${id}.ts`)).toContain(path.replaceAll(sep, "/"));
  }
});

test.each([
  [
    ".entry k() .reqntid 1025 {}",
    ".reqntid 1025",
    "`.reqntid` requires 1025 threads; no GPU allows more than 1024. Shrink the block and launch more blocks.",
  ],
  [".entry k() .reqntid 1, 1, 65 {}", ".reqntid 1, 1, 65", "65 threads in z"],
  [".entry k() .reqnctapercluster 17 {}", ".reqnctapercluster 17", "no GPU allows more than 16"],
  [
    ".entry k() .reqnctapercluster 3, 3 {}",
    ".reqnctapercluster 3, 3",
    "cudaFuncAttributeNonPortableClusterSizeAllowed",
  ],
  [".entry k() .reqntid 1024 .maxnreg 65 {}", ".maxnreg 65", "Lower `.maxnreg` to 64."],
  [".entry k() .maxntid 65 .minnctapersm 22 {}", ".minnctapersm 22", "an SM on sm_90 holds 21"],
  [".entry k() .maxntid 256 .reqntid 128 {}", ".reqntid 128", "cannot both be given"],
  [
    ".entry k() .local_maxnreg 32 .local_maxnreg 40 {}",
    ".local_maxnreg 40",
    "uses the other `.local_maxnreg 32`",
  ],
  [".func (.reg .b32 f) f();", "f", "declared but never defined"],
])("%s is reported at its place", (text, underlined, message) => {
  const source = PREAMBLE + text;
  expect(
    lint(source).map(({ span, ...found }) => [source.slice(span.start, span.end), found.message]),
  ).toEqual([[underlined, expect.stringContaining(message)]]);
});

test.each([
  ".reqntid 1024 .maxnreg 64",
  ".reqntid 1, 1, 64",
  ".maxntid 2048",
  ".reqnctapercluster 8",
  ".maxntid 65 .minnctapersm 21",
])("%s is within the limits", (directives) => {
  expect(lint(`${PREAMBLE}.entry k() ${directives} {}`)).toEqual([]);
});

test.each([
  ["p_8 p_9 p_10", []],
  ["p_9 p_10 p_10", ["p_10"]],
  ["p_0 p_1 p_0", ["p_0"]],
  ["a_1 b_1 c_1", []],
  ["a a", ["a"]],
  ["ab a ab", ["ab"]],
])("of the parameters %s, those that repeat a name are %j", (names, repeated) => {
  const params = names.split(" ").map((name) => `.param .u32 ${name}`);
  expect(lint(`${PREAMBLE}.entry k(${params.join()}) {}`)).toMatchObject(
    repeated.map((name) => ({ rule: "param/name", message: expect.stringContaining(name) })),
  );
});

// What each of these releases of ptxas answered.
test.each([
  ["// \xe9", "12.6", true],
  ["// \xe9", "12.8", false],
  ["// \xe9", "13.0", false],
  ["// \xe9", "13.1", true],
  ['.file 1 "\xe9"', "12.6", true],
  ['.file 1 "\xe9"', "12.8", false],
  ["\0", "12.9", true],
  ["\0", "13.0", false],
  ['.entry k() .pragma "frequency 3"; {}', "12.9", true],
  ['.entry k() .pragma "frequency 3"; {}', "13.0", false],
  [".entry k(.param .b128 a[2]) {}", "12.0", true],
  [".func f(.reg .e2m3x4 a) {}", "13.2", true],
  [".func f(.reg .e4m3x4 a) {}", "13.2", false],
  [".func f(.param .e4m3 a[2]) {}", "13.2", true],
  [".extern .func f(.param .v2 .e4m3 a[2]);", "13.2", false],
])("%j on CUDA %s assembles: %s", (text, cuda, assembles) => {
  const isa = toolkitNamed(cuda).isa;
  expect(
    lint(`.version ${isa}\n.target sm_80\n${text}`, { cuda }).every(
      ({ severity }) => severity !== "error",
    ),
  ).toBe(assembles);
});
