import { expect, test } from "vitest";
import { diffModules, parseModule, parseModules } from "../../src/index.js";
import { dumped, PREAMBLE } from "../support/ptx.js";

const kernel = (header, preamble = PREAMBLE) => parseModule(`${preamble}.entry k${header} {}`);
const summary = (changes) =>
  changes.map(({ kind, breaking }) => `${breaking ? "breaking" : "compatible"} ${kind}`);

test.each([
  ["(.param .u32 a) .maxntid 0x100", "(.param .s32 b) .maxntid 16, 16", []],
  ["(.param .f32 a)", "(.param .b32 a)", []],
  ["(.param .u32 a)", "(.param .f32 a)", ["breaking param-changed"]],
  [
    "(.param .u32 a, .param .u32 b)",
    "(.param .u32 a, .param .align 8 .u32 b)",
    ["breaking param-changed"],
  ],
  ["(.param .u32 a)", "(.param .u64 a)", ["breaking param-changed"]],
  ["()", "(.param .u32 a)", ["breaking param-added"]],
  ["(.param .u32 a)", "()", ["breaking param-removed"]],
  ["() .maxntid 256", "() .maxntid 128", ["breaking block"]],
  ["() .maxntid 128", "() .maxntid 256", ["compatible block"]],
  ["() .reqntid 128", "() .maxntid 128", ["compatible block"]],
  ["() .maxntid 128", "() .reqntid 128", ["breaking block"]],
  ["() .reqntid 16, 8", "() .reqntid 8, 16", ["breaking block"]],
  ["()", "() .maxntid 1024", ["compatible register-budget"]],
  ["()", "() .explicitcluster", ["breaking cluster"]],
  ["() .reqnctapercluster 2", "() .reqnctapercluster 2 .explicitcluster", []],
  ["() .reqnctapercluster 2 .explicitcluster", "() .explicitcluster", ["breaking cluster"]],
  ["() .maxclusterrank 4", "() .maxclusterrank 8", ["compatible cluster"]],
  ["() .maxclusterrank 4", "() .maxclusterrank 2", ["breaking cluster"]],
  [
    "() .reqntid 32 .reqnctapercluster 2",
    "() .reqntid 32 .reqnctapercluster 2 .blocksareclusters",
    ["breaking grid"],
  ],
])("from %s to %s", (before, after, expected) => {
  expect(summary(diffModules(kernel(before), kernel(after)))).toEqual(expected);
});

test("a GPU or a driver that no longer loads the file breaks", () => {
  const [old, current] = [
    kernel("()", ".version 8.0\n.target sm_80\n"),
    kernel("()", ".version 8.7\n.target sm_86\n"),
  ];
  expect(diffModules(old, current).map(({ message }) => message)).toEqual([
    "the file no longer loads on 8.0 (A100). Keep the old file for those GPUs.",
    "the file needs driver r570 (`.version 8.7`); it needed driver r525. Update older drivers.",
  ]);
  expect(summary(diffModules(current, old))).toEqual(["compatible gpus", "compatible driver"]);
});

test("in dumps, kernels pair by name and target", () => {
  const before = parseModules(dumped("sm_80", ".entry a() {}") + dumped("sm_90", ".entry a() {}"));
  const after = parseModules(dumped("sm_90", ".entry a() {}") + dumped("sm_80", ".entry b() {}"));
  expect(diffModules(before, after)).toMatchObject([
    { kind: "kernel-removed", kernel: "a", message: expect.stringContaining("sm_80") },
    { kind: "kernel-added", kernel: "b", breaking: false },
  ]);
});

test("an offset that moves only on a later GPU breaks, unless an architecture is named", () => {
  const [before, after] = [16, 32].map((align) =>
    kernel(`(.param .align ${align} .b8 b[32])`, ".version 8.0\n.target sm_75\n"),
  );
  expect(diffModules(before, after)).toMatchObject([
    {
      breaking: true,
      message: expect.stringContaining("on sm_90, parameter 0 changed: it is at offset 16"),
    },
  ]);
  expect(diffModules(before, after, "sm_75")).toEqual([]);
});
