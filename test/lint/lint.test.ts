import { expect, test } from "vitest";
import { query, kernelsOf, lint, parseModule } from "../../src/index.js";
import { dumped, PREAMBLE } from "../support/ptx.js";

const brief = (text, options) =>
  lint(text, options).map(({ severity, rule }) => `${severity} ${rule}`);

test("gives every diagnostic in one run, with lines and columns", () => {
  expect(
    lint(".version 8.0\n.target sm_80\n.entry k() .explicitcluster\n  .maxnreg 0 {}"),
  ).toMatchObject([
    {
      message: expect.stringContaining("`.explicitcluster` needs sm_90; this module targets sm_80"),
      line: 3,
      column: 12,
      endLine: 3,
      endColumn: 28,
    },
    { rule: "header/zero-bound", line: 4, column: 3 },
  ]);
});

test("reports once an error that several architectures share", () => {
  const text = ".version 8.0\n.target sm_75\n.entry k() .maxnreg 16 .maxntid 1 .reqntid 1 {}";
  expect(
    lint(text, { arch: ["sm_80", "sm_86"], gpu: "H100" }).map(({ message }) => message),
  ).toEqual([
    expect.stringContaining("on sm_80, sm_86 and sm_90"),
    expect.stringContaining("cannot both"),
  ]);
});

test("an arch is literal, and a GPU also takes its own code", () => {
  const text = ".version 8.0\n.target sm_90a";
  expect(brief(text, { arch: "sm_90" })).toEqual(["error arch/incompatible-target"]);
  expect(brief(text, { gpu: "90" })).toEqual([]);
});

test("a dump fails only where no module and no cubin serves", () => {
  const text =
    dumped("sm_80") + dumped("sm_90a", ".entry k() {}") + dumped("sm_120", ".entry k() {}");
  expect(brief(text, { gpu: ["A10", "H100", "RTX 5090"] })).toEqual([]);
  expect(brief(text, { gpu: ["T4", "B200"] })).toEqual([
    "error arch/incompatible-target",
    "error arch/incompatible-target",
  ]);
});

test("a newer ISA turns nothing unknown into an error, and its kernels are still read", () => {
  const text =
    '.version 9.9\n.target sm_130\n.pragma "new";\n.entry k() .new 4 .maxntid 64 {}\n.new_section {}';
  expect(new Set(lint(text).map(({ severity }) => severity))).toEqual(new Set(["warning"]));
  expect(kernelsOf(parseModule(text))).toMatchObject([{ name: "k", maxntid: { x: 64 } }]);
  expect(brief(text, { cuda: "13.2" })).toContain("error module/unsupported-version");
});

test("with no toolkit named, an accent in a comment is a warning", () => {
  expect(brief(".version 8.0\n.target sm_60 // \xe9")).toEqual([
    "warning syntax/non-ascii-comment",
  ]);
});

test("severities can be set, and bad options name the nearest good ones", () => {
  const text = `${PREAMBLE}.entry k() .maxnreg 0 {}`;
  expect(
    brief(text, {
      rules: { "header/zero-bound": "off", "policy/require-thread-bound": "warning" },
    }),
  ).toEqual(["warning policy/require-thread-bound"]);
  expect(() => lint(text, { rules: { "zero-bound": "off" } })).toThrow(
    /nearest are header\/zero-bound/,
  );
  expect(() => lint(text, { gpu: "H101" })).toThrow(/H100/);
  expect(() => lint(text, { cuda: "12.10" })).toThrow(/nearest are 12\.9/);
  expect(() => lint(text, { arch: "sm_70", cuda: "13.0" })).toThrow(/sm_75/);
});

test.each([
  ["\xef\xbb\xbf@.entry k() {}\n\0", "@.entry k() {}\n"],
  [
    "@.entry k() .maxntid 1 .maxnctapersm 2 .maxnctapersm 0x4 {}",
    "@.entry k() .maxntid 1 .minnctapersm 0x4 {}",
  ],
  ["@.entry k()\n.maxnreg 32\n.maxnreg 64\n{}", "@.entry k()\n.maxnreg 64\n{}"],
  [
    "@.entry k() .maxnctapersm 2 .minnctapersm 4 {}",
    "@.entry k() .maxnctapersm 2 .minnctapersm 4 {}",
  ],
  [
    ".version 2.0\n.target sm_20\n.entry k() .maxnctapersm 2 {}",
    ".version 2.0\n.target sm_20\n.entry k() .maxnctapersm 2 {}",
  ],
])("fixes %j only where the meaning is certain", async (text, expected) => {
  expect((await query.lint(text.replace("@", PREAMBLE), { fix: true })).output).toBe(
    expected.replace("@", PREAMBLE),
  );
});

test("a toolkit's number in the place of an ISA is pointed out", () => {
  expect(lint(".version 12.4\n.target sm_90")).toMatchObject([
    { message: expect.stringContaining("write `.version 8.4`") },
  ]);
});
