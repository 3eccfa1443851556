import { expect, test } from "vitest";
import { query, lint } from "../../src/index.js";
import { readFixture } from "../support/fixtures.js";
import { dumped, PREAMBLE } from "../support/ptx.js";

const brief = (text, options) =>
  lint(text, options).map(({ severity, rule }) => `${severity} ${rule}`);

test.each([
  ["dump-with-accented-path", {}, []],
  ["dump-with-res-usage", {}, []],
  ["metadata-section", { cuda: "12.0" }, []],
  ["source-section-too-early", {}, ["error arch/isa-too-old"]],
  ["nul-after-comment", { cuda: "12.9" }, ["error syntax/trailing-nul"]],
  ["rubin-minnctapersm", {}, ["warning arch/blocks-per-sm"]],
])("%s with %j gives %j", (name, options, expected) => {
  expect(brief(readFixture(`cases/${name}.ptx`), options)).toEqual(expected);
});

// The answers of ptxas 12.9.
test.each([
  ["// a\n\0", 0],
  ["/* a */\0", 0],
  ["// a\0\n", 1],
  ["// a\r\0", 1],
])("a module that ends in %j has %i errors in CUDA 12.9", (end, count) => {
  expect(lint(`.version 8.8\n.target sm_90\n${end}`, { cuda: "12.9" })).toHaveLength(count);
});

test.each([
  '\nmember C:\\Program Files (x86)\\a;b "c\\k.lib:k.obj:\n',
  `${dumped("sm_80")}\n\tcode for sm_80\n\t.target\tsm_80\n\t\tFunction : k\n\t.headerflags\t@"EF {\n /*0000*/ { MOV R1, c[0x0][0x28] ; /* open\n`,
  `${dumped("sm_80")}\nsymbols:\nSTT_FUNC  STB_GLOBAL STO_ENTRY  k\xe9\0\n`,
])("between the modules of a dump, %j is not PTX", (between) => {
  const module = dumped("sm_80", ".entry k() {}");
  const text = between + module + between + module + between;
  expect([lint(text), lint(text.replaceAll("\n", "\r\n"))]).toEqual([[], []]);
});

test("ISA 9.5 is known, and a later one is a warning", () => {
  expect(["9.5", "9.6"].map((isa) => brief(`.version ${isa}\n.target sm_90`))).toEqual([
    [],
    ["warning module/unsupported-version"],
  ]);
});

test("CUDA 12.7 is never advised", async () => {
  const text = ".version 8.6\n.target sm_90";
  expect(lint(text, { cuda: "12.6" })[0].message).toContain("Use CUDA 12.8");
  expect((await query.compat(text)).modules[0].cuda).toBe("12.8");
});

test("sm_101 on CUDA 13 is told its new name", () => {
  expect(() => lint(PREAMBLE, { arch: "sm_101a", cuda: "13.0" })).toThrow(
    "sm_101a became sm_110a in CUDA 13.0",
  );
});
