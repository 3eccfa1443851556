import { expect, test } from "vitest";
import { query } from "../../src/index.js";
import { changesBetween } from "../../src/analysis/diff/diff.js";
import { kernelChanges } from "../../src/analysis/diff/kernel-changes.js";
import { withoutBuildHashes } from "../../src/names/build-hash.js";
import { fatbinsOf, packageOf } from "../../src/model/package.js";
import { readSide } from "../../src/queries/diff.js";
import { describeChange } from "../../src/report/sentences/changes.js";
import { bytesOf, PREAMBLE } from "../support/ptx.js";

const summary = (changes) =>
  changes.map(({ kind, breaking }) => `${breaking ? "breaking" : "compatible"} ${kind}`);

test.each([
  ["anonymous-namespace", []],
  ["swapped-pointer", ["breaking param-changed", "breaking param-changed"]],
  ["changed-func", ["breaking function-changed"]],
])("%s", async (name, expected) => {
  const { changes } = await query.diff(
    bytesOf(`cases/${name}.old.ptx`),
    bytesOf(`cases/${name}.new.ptx`),
  );
  expect(summary(changes)).toEqual(expected);
});

test.each([
  [".visible .global .b8 v[8];", ".visible .global .b8 v[16];", ["breaking variable-changed"]],
  [".visible .global .b8 v[8];", ".visible .const .b8 v[8];", ["breaking variable-changed"]],
  [".visible .global .b8 v[8];", ".global .b8 v[8];", ["breaking variable-removed"]],
  [".visible .global .b8 v[8];", ".visible .global .b64 v;", []],
  [".global .b8 $str[8];", "", []],
  [".visible .func f() {}", "", ["breaking function-removed"]],
  [".weak .func f() {}", "", []],
  [
    ".visible .func f(.param .align 8 .b8 a[16]) {}",
    ".visible .func f(.param .align 16 .b8 a[16]) {}",
    ["breaking function-changed"],
  ],
  // A newer compiler writes `.ptr` where an older one did not.
  [".entry k(.param .u64 a) {}", ".entry k(.param .u64 .ptr .align 1 a) {}", []],
  [
    ".entry k(.param .u64 .ptr .global a) {}",
    ".entry k(.param .u64 .ptr .const a) {}",
    ["breaking param-changed"],
  ],
])("from %j to %j", async (before, after, expected) => {
  expect(summary((await query.diff(PREAMBLE + before, PREAMBLE + after)).changes)).toEqual(
    expected,
  );
});

test("only a build's hashes are ignored in a name", () => {
  const name = (scope, rest = "1kEv") => withoutBuildHashes(`_ZN2v1${scope.length}${scope}${rest}`);
  const first = name("_GLOBAL__N__c7722e0c_7_anon_cu_1a2b3c4d");
  expect(name("_GLOBAL__N__d0093a4f_7_anon_cu_99887766_12345")).toBe(first);
  expect(name("_GLOBAL__N__c7722e0c_7_else_cu_1a2b3c4d")).not.toBe(first);
  expect(name("_GLOBAL__N__c7722e0c_7_anon_cu_1a2b3c4d", "1jEv")).not.toBe(first);
  expect(withoutBuildHashes("__nv_static_4__a_b__Z1kv")).toBe(
    withoutBuildHashes("__nv_static_5__cd_e__Z1kv"),
  );
});

test("the same code in another container is no change", async () => {
  expect(
    (await query.diff(bytesOf("binaries/lz4.fatbin"), bytesOf("binaries/kernels.dll"))).changes,
  ).toEqual([]);
});

test("a kernel that one GPU loses is named", async () => {
  const fatbins = fatbinsOf(await readSide(bytesOf("binaries/one-kernel-lacks-arch.so"), {}));
  const [first, ...rest] = fatbins;
  const without = [
    { ...first, images: first.images.filter(({ arch }) => arch.base !== 120) },
    ...rest,
  ];
  expect(changesBetween(packageOf(fatbins), packageOf(without)).map(describeChange)).toEqual([
    {
      kind: "gpus",
      breaking: true,
      kernel: first.images[0].contents.kernels[0].name,
      message: expect.stringMatching(/^on 12.0 .* and 12.1 .*no longer loads/),
    },
  ]);
});

test.each([
  [{ registers: 64 }, ["compatible registers"]],
  [{ registers: 65 }, ["breaking registers"]],
  [{ sharedBytes: 4096 }, ["compatible shared-memory"]],
  [{ stackBytes: 64 }, ["compatible stack"]],
])("between cubins, %j is %j", async (change, expected) => {
  const { kernels } = await query.bounds(bytesOf("binaries/cuda13.2-sm120.cubin"), {
    kernel: "idle",
  });
  expect(summary([...kernelChanges(kernels[0], { ...kernels[0], ...change })])).toEqual(expected);
});
