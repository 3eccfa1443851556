import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { FIXTURES, ptxFixtures, readFixture } from "../support/fixtures.js";
import { kernelsOf, lint, parseModule, parseModules, readModules } from "../../src/index.js";
import { SEEDED } from "../support/arbitraries.js";
import { dumped, PREAMBLE } from "../support/ptx.js";

const names = (text) =>
  parseModules(text).flatMap(({ functions }) => functions.map(({ header }) => header.name));
const errors = (text) =>
  parseModules(text).flatMap(({ diagnostics }) => diagnostics.map(({ rule }) => rule));

async function collect(chunks) {
  const modules = [];
  for await (const module of readModules(chunks)) modules.push(module);
  return modules;
}

test.each([
  ["parameters", `.entry k(${".param .u32 aaaaaaaa, ".repeat(5e5)}.param .u32 b)`],
  ["name", `.entry ${"a".repeat(9e6)}()`],
  ["string", `.entry k() .pragma "${"a".repeat(9e6)}";`],
  ["blanks", `.entry k(${" ".repeat(9e6)})`],
])("a header over the limit by its %s is blamed, and not what comes before", (_, header) => {
  const before = `${PREAMBLE}.func f();\n`;
  const [error, ...rest] = parseModule(`${before}${header} {}`).diagnostics;
  expect([error.rule, rest]).toEqual(["syntax/over-limit", []]);
  expect(error.span.start).toBeGreaterThanOrEqual(before.length);
  expect(error.span.end).toBeLessThanOrEqual(before.length + header.length);
});

describe("a syntax error", () => {
  test.each([
    [".entry k(.param .u32) {}", ")", "expected a parameter name after `.u32`, found `)`"],
    [
      ".entry k() .maxtnid 32 {}",
      ".maxtnid",
      "unknown directive `.maxtnid`; did you mean `.maxntid`?",
    ],
    [".visible .entyr k() {}", ".entyr", "unknown directive `.entyr`; did you mean `.entry`?"],
    [".entry k(.parm .u32 a) {}", ".parm", "unknown directive `.parm`; did you mean `.param`?"],
    [".entry k(.param .u32 a; .param .u32 b) {}", ";", "expected `,` or `)` after `a`, found `;`"],
    [".entry k(.param .u32 a,) {}", ")", "Remove the trailing comma."],
    [".entry k(.param .bf16 a) {}", ".bf16", "`.bf16` is not a type that a declaration can have."],
    [".entry k() .maxntid 32; {}", ";", "Remove the `;`."],
    [".entry k() .maxntid 256 1 {}", "1", "Separate the dimensions with commas"],
    [".entry k() .maxntid 128, .maxnreg 32 {}", ".maxnreg", "Do not put a comma"],
    [".entry k() {};", ";", "Remove the `;`"],
    [".entry k() .maxntid 1, 2, 3, 4 {}", ",", "at most three dimensions"],
    [".entry k() .maxnreg -1 {}", "-", "plain unsigned integers"],
    [".entry k() .maxntid 32.maxnreg 64 {}", "32.", "Put a space between"],
    [".entry k() .maxnreg 0x100000000 {}", "0x100000000", "does not fit in 32 bits"],
    [".func geo..Point() {}", ".", "A name may contain only"],
    [".entry a.b() {}", ".b", "A name may contain only"],
    [".entry () k() {}", "()", "Remove the return list."],
    [".entry k()", ")", "expected a directive, a body or `;` after `)`, found `.entry`"],
    [".entry k() .reg .b32 r; .reg .b32 s; ret; }", ".reg", "expected a directive, a body or `;`"],
    [".entry k() { ret; } }", "}", "has no matching `{`"],
    [".entry k() { { ret; }", "{", "never closed"],
    ['.entry k() .pragma "nounroll; {}', '"', "never closed"],
    [".entry k\xe9y() {}", "\xe9", "not ASCII"],
    ["#define N 32", "#", "no preprocessor"],
  ])("in %s costs one diagnostic, and the next function is read", (text, underlined, message) => {
    const source = `${PREAMBLE}${text}\n.entry next() { ret; }\n`;
    const found = lint(source).map((error) => [
      source.slice(error.span.start, error.span.end),
      error.message,
    ]);
    expect(found).toEqual([[underlined, expect.stringContaining(message)]]);
    expect(names(source)).toContain("next");
  });

  test("does not hide one in the next function", () => {
    expect(errors(`${PREAMBLE}.entry j(, {}\n.visible .entyr k() {}`)).toEqual([
      "syntax/unexpected-token",
      "syntax/unknown-directive",
    ]);
  });

  test("in the preamble is not also a missing directive", () => {
    expect(errors(".version 9\n.target sm_90\n.entry k() {}")).toEqual(["syntax/unexpected-token"]);
    expect(errors(".version 9.0\n.target\n.entry k() {}")).toEqual(["syntax/unexpected-token"]);
    expect(errors(".verison 9.0\n.target sm_90")).toEqual(["syntax/unknown-directive"]);
    expect(errors(".version 9.0\n.taget sm_90\n.address_size 64")).toEqual([
      "syntax/unknown-directive",
    ]);
    expect(parseModule(".version 9.0\n.target sm_90 oops").targets).toMatchObject([
      { name: "sm_90" },
    ]);
  });
});

test("a pragma belongs to a .func only if a body follows", () => {
  const module = parseModule(`${PREAMBLE}.extern .func f() .pragma "a"; .func g() .pragma "b"; {}`);
  expect(module.pragmas).toMatchObject([{ values: ["a"] }]);
  expect(module.functions.map(({ header }) => header.directives.at(-1).kind)).toEqual([
    "Linkage",
    "Pragma",
  ]);
});

test("braces in comments, strings and line markers do not count", () => {
  const body = '{ // }\n /* } */ .pragma "}"; # 1 "{"\n { a / b } }';
  const { source, functions } = parseModule(`${PREAMBLE}.entry k() ${body} // .entry no() {}`);
  expect(functions.map((fn) => source.slice(fn.body.start, fn.body.end))).toEqual([body]);
});

test.each([
  ["crlf", 6, []],
  ["utf8-comment", 1, []],
  ["cuobjdump-two-targets", 15, []],
  ["utf8-bom", 1, ["syntax/byte-order-mark"]],
  ["trailing-nul", 1, ["syntax/trailing-nul"]],
  ["windows-1252-path", 1, ["syntax/non-ascii-string"]],
  ["modules-joined-with-cat", 7, ["module/second-version"]],
  ["no-preamble", 1, ["module/missing-version"]],
  ["cut-short", 6, ["syntax/unclosed"]],
  ["utf16-from-powershell", 0, ["syntax/not-text"]],
])("as saved: %s has %i kernels", (name, kernels, expected) => {
  const text = readFixture(`as-saved/${name}.ptx`);
  expect(parseModules(text).flatMap((module) => kernelsOf(module))).toHaveLength(kernels);
  expect(errors(text)).toEqual(expected);
});

test("lines that end in CR alone are named as the cause", () => {
  expect(parseModule("// top\r.version 9.0\r.target sm_90\r").diagnostics).toMatchObject([
    { message: expect.stringContaining("CR alone") },
  ]);
});

test("parseModule refuses what ptxas does: a dump, and joined modules", () => {
  expect(parseModule(dumped("sm_80", ".entry k() {}")).diagnostics).toMatchObject([
    { message: expect.stringContaining("parseModules") },
  ]);
  expect(parseModule(PREAMBLE + PREAMBLE).diagnostics).toMatchObject([
    { rule: "module/second-version" },
  ]);
});

test("a dump gives one module for each PTX section, and lists its cubins", () => {
  const text = `\nmember lib.a:a.o:\n${dumped("sm_75")}${dumped("sm_80", ".entry a() {}")}${dumped("sm_86")}${dumped("sm_90", ".entry b() {}")}`;
  expect(parseModules(text)).toMatchObject([
    { dump: { cubins: ["sm_75", "sm_86"] }, diagnostics: [] },
    { dump: { cubins: [] }, diagnostics: [] },
  ]);
  expect(kernelsOf(parseModules(text)[1])[0].line).toBe(
    text.split("\n").indexOf(".entry b() {}") + 1,
  );
  expect(errors(dumped("sm_80"))).toEqual([]);
});

test("a module cut short does not swallow the next", () => {
  const text = dumped("sm_80", ".entry a() { {") + dumped("sm_90", ".entry b() {}");
  expect(parseModules(text).map(({ functions }) => functions.length)).toEqual([1, 1]);
});

describe("readModules", () => {
  test("gives the same modules wherever the bytes are cut", async () => {
    await fc.assert(
      fc.asyncProperty(
        fc.constantFrom(...ptxFixtures()),
        fc.array(fc.nat(), { maxLength: 30 }),
        async (path, places) => {
          const bytes = readFileSync(join(FIXTURES, path));
          const cuts = [0, ...places.map((place) => place % bytes.length).sort((a, b) => a - b)];
          const modules = await collect(cuts.map((cut, at) => bytes.subarray(cut, cuts[at + 1])));
          expect(modules).toEqual(parseModules(bytes.toString("latin1")));
        },
      ),
      { ...SEEDED, numRuns: 300 },
    );
  });

  test("gives a module before it has read the next one whole", async () => {
    let read = 0;
    function* chunks() {
      for (; read < 100; read++) yield dumped("sm_80", `.entry k() {${" ".repeat(300)}}`);
    }
    await readModules(chunks()).next();
    expect(read).toBe(1);
  });

  test("refuses a module over the limit without reading on", async () => {
    const megabyte = `// ${"x".repeat(2 ** 20)}\n`;
    function* endless() {
      for (;;) yield megabyte;
    }
    expect((await collect(endless())).map(({ diagnostics }) => diagnostics)).toMatchObject([
      [{ message: expect.stringContaining("500 MB") }],
    ]);
  });

  test("says so when it stops in a line that would start the next module", async () => {
    const megabyte = `//${"x".repeat(2 ** 20 - 3)}\n`;
    const chunks = [PREAMBLE, ...Array(499).fill(megabyte), `.version 9.0${" ".repeat(2 ** 20)}`];
    const modules = await collect([...chunks, "\n.target sm_90\n"]);
    expect(modules.at(-1).diagnostics).toMatchObject([{ rule: "syntax/over-limit" }]);
  });
});
