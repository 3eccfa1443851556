import { Labels } from "../../src/names/labels.js";
import { expect, test } from "vitest";
import { query } from "../../src/index.js";
import { bytesOf, PREAMBLE } from "../support/ptx.js";
import { cli, spawned } from "../support/shell.js";

const moduleOf = (...names) => PREAMBLE + names.map((name) => `.entry ${name}() {}\n`).join("");
const matched = async (input, kernel) =>
  (await query.bounds(input, { kernel })).kernels.map(({ name }) => name);

const NAMES = [
  "_ZN6vision3ops12_GLOBAL__N_115nms_kernel_implIN3c104HalfEEEvidPKT_Py",
  `_ZN2ns6kernelI${"N5outer5innerIiEE".repeat(30)}EEvv`,
  "_ZN2ns6taggedB5cxx11Ev",
  `plain_${"x".repeat(90)}_end`,
  "_RMSNorm_fwd",
  "_Z1kPi",
  "_Z1kPiPf",
];

test("launch takes each name exactly as bounds shows it", async () => {
  const input = moduleOf(...NAMES);
  const rows = (await cli("bounds -", { input })).stdout.split("\n").slice(3, -1);
  const names = rows.map((row) => row.trim().split(/ {2,}/).at(-1));
  const labels = new Labels(names);
  expect(names.map((name) => labels.of(name, 30))).toContain("nms_kernel_impl<c10::Half>");
  for (const width of [Infinity, 30, 10]) {
    const chosen = await Promise.all(
      names.map((name) => query.launch(input, { gpu: "H100", kernel: labels.of(name, width) })),
    );
    expect(chosen.map(({ kernel }) => kernel)).toEqual(NAMES);
  }
});

test("an ABI tag may be left out", async () => {
  expect(await matched(moduleOf(...NAMES), "ns::tagged")).toEqual([NAMES[2]]);
});

test("a name without its namespaces counts only if nothing matches in full", async () => {
  expect(await matched(moduleOf("_ZN2ns1kEv", "k"), "k")).toEqual(["k"]);
  expect(await matched(moduleOf("_ZN2ns1kEv", "j"), "k")).toEqual(["_ZN2ns1kEv"]);
  const { output } = await query.edit(moduleOf("_ZN2ns1kEv", "k"), {
    kernel: "k",
    set: ".maxnreg 32",
  });
  expect(output.match(/\w+(?=\(\) \.maxnreg)/g)).toEqual(["k"]);
});

test("a name that is too costly to demangle affects only itself", async () => {
  expect(await matched(bytesOf("cases/slow-to-demangle.ptx"), "ops::*")).toHaveLength(2);
});

test("without the demangler, a pattern that needs it is a failure, and not a miss", async () => {
  const input = moduleOf("ops_plain", "_ZN3ops1aEv");
  expect(
    spawned(["edit", "-", "--kernel", "ops*", "--set", ".maxnreg 32"], {
      input,
      node: ["--jitless"],
    }),
  ).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining("WebAssembly"),
  });
});
