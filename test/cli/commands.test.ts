import { query } from "../../src/index.js";
import { prettyBounds } from "../../src/report/bounds.js";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { dumped, PREAMBLE } from "../support/ptx.js";
import { cli, spawned, statusesOf, folderWith } from "../support/shell.js";

const KERNELS = "producers/nvcc-kernels-sm90.ptx";

test.each([
  `bounds ${KERNELS}`,
  `bounds ${KERNELS} --kernel gather --params --arch sm_100`,
  `bounds ${KERNELS} --kernel ops::fill<d* --demangle --format json`,
  "bounds as-saved/cuobjdump-two-targets.ptx as-saved/no-preamble.ptx",
  "lint reports/01-maxntid-with-reqntid.ptx reports/02-cluster-on-sm80.ptx as-saved/utf8-bom.ptx",
  "lint reports/02-cluster-on-sm80.ptx --format json",
  "lint as-saved/utf16-from-powershell.ptx",
  "compat reports/05-sm90a-on-blackwell.ptx",
  "compat as-saved/cuobjdump-two-targets.ptx --gpu T4 --gpu A10",
  "compat reports/05-sm90a-on-blackwell.ptx --gpu H100 --format json",
  `launch ${KERNELS} --kernel saxpy --gpu H100 --block 100 --tile 8`,
  `launch ${KERNELS} --kernel exchange --gpu H100 --block 32x33 --grid 3,2 --registers 40`,
  `launch ${KERNELS} --kernel saxpy --gpu A100 --block 64 --format json`,
  "launch reports/01-maxntid-with-reqntid.ptx --gpu H100 --block 128",
  "launch headers/ptx-1.4.ptx --gpu K80 --block 64",
  "diff reports/14-launch-over-maxntid.ptx reports/03-version-newer-than-driver.ptx",
  "format reports/27-first-func-is-a-helper.ptx --check",
  "edit reports/14-launch-over-maxntid.ptx --set .explicitcluster",
  "parse as-saved/no-preamble.ptx --spans",
  "explain param/offset-varies",
  "explain launch/exceeds-maxntid",
  "bounds binaries/demo-1.0-py3-none-linux_x86_64.whl",
  "compat binaries/one-kernel-lacks-arch.so --gpu 11.0 --gpu A100",
  "launch binaries/real-registers-512-threads.fatbin --gpu H100 --block 512",
  "diff binaries/cuda13.2-sm75.cubin binaries/cuda13.2-sm120.cubin",
  "lint binaries/cuda13.2-sm75.cubin --rule policy/require-thread-bound=error",
])("%s", async (args) => {
  const { status, stdout, stderr } = await cli(args);
  expect(`${stdout}${stderr}exit ${status}`).toMatchSnapshot();
});

test.each([
  ["lint missing.ptx", "missing.ptx: no such file"],
  ["lint sources", "has no .ptx file"],
  ["lint *.nothing", "no file matches"],
  [`lint ${KERNELS} --rule nope=off`, "unknown rule `nope`"],
  [`lint ${KERNELS} --rule param/name=loud`, "off, warning or error"],
  [`lint ${KERNELS} --arch sm_73`, "sm_72"],
  [`lint ${KERNELS} --format xml`, "pretty, json, sarif, github"],
  ["lint - --fix", "cannot write to standard input"],
  [`bounds ${KERNELS} --kernel saxpi`, "The nearest are `saxpy`"],
  [`launch ${KERNELS} --gpu H100 --block 32`, "Name one with --kernel"],
  [`launch ${KERNELS} --gpu H100 --block 0`, "such as 128, 16,16 or 16x16"],
  [`launch ${KERNELS} --gpu H100 --block 1,2,3,4`, "such as 128"],
  [`launch ${KERNELS} --gpu H100 --block abc`, "such as 128"],
  [`launch ${KERNELS} --gpu H100 --block 32 --kernel saxpy --tile 3`, "1, 2, 4, 8, 16 or 32"],
  [`edit ${KERNELS}`, "nothing to do"],
  [`edit ${KERNELS} --set .maxnreg`, "expected an integer"],
  [`edit ${KERNELS} --unset maxtnid`, "maxntid"],
  [`diff ${KERNELS} as-saved/cut-short.ptx`, "cannot compare"],
  ["explain block-too-large", "launch/block-too-large"],
])("%s is exit 2", async (args, message) => {
  expect(await cli(args)).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});

test.each([
  "lint",
  "bounds",
  "parse",
  "compat",
  "launch",
  "link",
  "bindings",
  "format",
  "edit",
  "diff",
  "explain",
])("%s has help with an example, within 80 columns", async (name) => {
  const { status, stdout } = await cli(`${name} --help`);
  expect(stdout).toMatch(new RegExp(`Example:\\n.*ptx-header ${name} `));
  expect([status, stdout.split("\n").filter((line) => line.length > 80)]).toEqual([0, []]);
});

test("--version is the package's", async () => {
  expect((await cli("--version")).stdout.trim()).toBe(
    JSON.parse(readFileSync("package.json", "utf8")).version,
  );
});

test("a bad file does not stop the rest, which come from folders, globs and standard input", async () => {
  const cwd = folderWith({ "a/b/x.ptx": PREAMBLE, "y.ptx": PREAMBLE });
  const { status, stdout } = await cli("bounds missing.ptx a y.* - --format json", {
    cwd,
    input: PREAMBLE,
  });
  expect([status, JSON.parse(stdout).map(({ file }) => file)]).toEqual([
    2,
    [join("a", "b", "x.ptx"), "y.ptx", "-"],
  ]);
});

test("warnings fail a run only past --max-warnings", async () => {
  const input = `${PREAMBLE}.entry k() .maxnreg 8 {}`;
  expect(
    await statusesOf(["lint -", "lint - --max-warnings 1", "lint - --max-warnings 0"], { input }),
  ).toEqual([0, 0, 1]);
});

test.each(["json", "ptx"])(
  "parse --format %s does not change when only a body does",
  async (format) => {
    const parse = (body) =>
      cli(`parse - --format ${format}`, { input: `${PREAMBLE}.entry j() ${body}.entry k() {}` });
    const [a, b] = [await parse("{}\n"), await parse("{\n\tret;\n}\n.global .b8 $str[2];\n")];
    expect(a).toEqual(b);
    expect(a.stdout).toContain("sm_90");
  },
);

test("on a terminal, a name of 1,500 characters leaves the table within 80 columns", async () => {
  const name = `_ZN2ns6kernelI${"N5outer5innerIiEE".repeat(90)}EEvv`;
  const { kernels } = await query.bounds(
    `${PREAMBLE}.entry ${name}(.param .u32 ${name}_param_0) {}`,
    { demangle: true },
  );
  const theme = { width: 80, wraps: true, paint: (_, text) => text };
  const text = prettyBounds("k.ptx", kernels, {
    demangle: () => kernels[0].demangled,
    params: true,
    theme,
  });
  expect(text).toContain("kernel<...inner<int>,...");
  expect(text.split("\n").filter((line) => line.length > 80)).toEqual([]);
});

test("a Rust name is demangled, and matches without its hash", async () => {
  const input = `${PREAMBLE}.entry _ZN4demo3add17h0123456789abcdefE() {}`;
  expect((await cli("bounds - --kernel demo::add", { input })).stdout).toContain("demo::add");
});

test("a static kernel of an -rdc build is demangled", async () => {
  const input = `${PREAMBLE}.entry __nv_static_4__a_b__Z4statPi() {}`;
  expect((await cli("bounds - --kernel stat", { input })).stdout).toContain("stat(int*)");
});

test("without WebAssembly, names stay mangled and the work is done", async () => {
  const { status, stdout, stderr } = spawned(`bounds ${KERNELS}`, { node: ["--jitless"] });
  expect([status, stdout]).toEqual([0, expect.stringContaining("_Z8exchangePi")]);
  expect(stderr.match(/names stay mangled/g)).toHaveLength(1);
});

test("launch says what it assumes of a GPU that only a cubin serves", async () => {
  const input = dumped("sm_80") + dumped("sm_90", ".entry k() {}");
  expect(await cli("launch - --gpu A100 --block 32", { input })).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("launch/cubin-assumed"),
  });
  expect((await cli("launch - --gpu T4 --block 32", { input })).status).toBe(1);
  expect((await cli("explain launch/cubin-assumed")).stdout).toContain("cubins alone");
});

test("diff does not pass a file that ptxas now refuses, or a dump with no PTX", async () => {
  const cwd = folderWith({
    "a.ptx": `${PREAMBLE}.entry k() .reqntid 32 {}`,
    "b.ptx": `${PREAMBLE}.entry k() .reqntid 32 .maxntid 32 {}`,
    "c.ptx": dumped("sm_80"),
  });
  expect(await statusesOf(["diff a.ptx b.ptx", "diff c.ptx c.ptx"], { cwd })).toEqual([1, 2]);
});
