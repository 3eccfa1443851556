import { describe, expect, test } from "vitest";
import { query, InputError } from "../../src/index.js";
import { bytesOf, PREAMBLE } from "../support/ptx.js";
import { cli } from "../support/shell.js";

const PTX = "producers/nvcc-kernels-sm90.ptx";
const DUMP = "as-saved/cuobjdump-two-targets.ptx";
const INVALID = "reports/01-maxntid-with-reqntid.ptx";
const WHEEL = "binaries/demo-1.0-py3-none-linux_x86_64.whl";
const PARTIAL = "binaries/one-kernel-lacks-arch.so";
const [CALLER, CALLEE] = ["caller", "callee"].map(
  (side) => `cases/void-declared-with-result.${side}.ptx`,
);

const QUERIES = { ...query };

const FORMS = {
  bytes: (path) => bytesOf(path),
  Blob: (path) => new Blob([bytesOf(path)]),
  string: (path) => (path.endsWith(".ptx") ? bytesOf(path).toString("latin1") : bytesOf(path)),
};

describe.each(Object.entries(FORMS))("given %s", (_, load) => {
  test.each([
    ["lint", INVALID, "--gpu T4 --cuda 12.9", { gpu: "T4", cuda: "12.9" }],
    [
      "lint",
      PTX,
      "--rule policy/require-thread-bound=error",
      { rule: "policy/require-thread-bound=error" },
    ],
    ["lint", "cases/accents-before-an-error.ptx", "", {}],
    ["lint", WHEEL, "--gpu T4", { gpu: ["T4"] }],
    ["bounds", PTX, "--kernel ops::* --demangle", { kernel: "ops::*", demangle: true }],
    ["bounds", DUMP, "--gpu H100", { gpu: "H100" }],
    ["bounds", WHEEL, "", {}],
    ["parse", DUMP, "--spans", { spans: true }],
    ["parse", WHEEL, "", {}],
    ["compat", INVALID, "", {}],
    ["compat", PARTIAL, "--gpu 11.0 --driver 580.65", { gpu: ["11.0"], driver: "580.65" }],
    ["launch", INVALID, "--gpu H100 --block 32", { gpu: "H100", block: { x: 32 } }],
    [
      "launch",
      WHEEL,
      "--gpu A100 --kernel transpose --dynamic-shared 1K --args ptr",
      { gpu: "A100", kernel: "transpose", dynamicShared: 1024, args: ["ptr"] },
    ],
  ])("query.%s of %s equals the command with %j", async (name, file, flags, options) => {
    const { stdout } = await cli([
      name,
      file,
      ...flags.split(" ").filter(Boolean),
      "--format",
      "json",
    ]);
    const result = await QUERIES[name](load(file), { ...options, file });
    expect(stdout).toBe(`${Buffer.from(JSON.stringify([result], null, 2)).toString("latin1")}\n`);
  });

  test("query.diff, query.link and a list for query.compat equal their commands", async () => {
    const printed = async (args) => JSON.parse((await cli(`${args} --format json`)).stdout);
    expect([await query.diff(load(PTX), load(WHEEL), { oldFile: PTX, file: WHEEL })]).toEqual(
      await printed(`diff ${PTX} ${WHEEL}`),
    );
    const file = [CALLER, CALLEE];
    expect(await query.link(file.map(load), { file })).toEqual(
      await printed(`link ${file.join(" ")}`),
    );
    expect([await query.compat(file.map(load), { file, gpu: "T4" })]).toEqual(
      await printed(`compat ${file.join(" ")} --together --gpu T4`),
    );
  });

  test.each([
    ["format", [], {}],
    [
      "edit",
      ["--set", ".maxnreg 40", "--kernel", "saxpy"],
      { set: ".maxnreg 40", kernel: "saxpy" },
    ],
    ["bindings", ["--lang", "c", "--arch", "sm_90"], { lang: "c", arch: "sm_90" }],
  ])("query.%s gives the text that the command prints", async (name, flags, options) => {
    const { output } = await QUERIES[name](load(PTX), options);
    expect(Buffer.from(output, "latin1").toString("latin1")).toBe(
      (await cli([name, PTX, ...flags])).stdout,
    );
  });
});

test("the queries lint before they answer", async () => {
  const [valid, invalid] = ["", ".maxntid 32"].map(
    (more) => `${PREAMBLE}.entry k() .reqntid 32 ${more} {}`,
  );
  expect(await query.launch(invalid, { gpu: "H100" })).toMatchObject({ launches: false });
  expect(await query.compat(invalid, { gpu: "H100" })).toMatchObject({ gpus: [{ loads: false }] });
  expect(await query.diff(valid, invalid)).toMatchObject({ breaking: true });
});

test("an edit that is refused has no output", async () => {
  const result = await query.edit(`${PREAMBLE}.entry k() .reqntid 32 {}`, { set: ".maxntid 32" });
  expect(result).toMatchObject({
    output: null,
    diagnostics: [{ rule: "header/conflicting-directives" }],
  });
});

test("a query that cannot answer says what it found in the file", async () => {
  const failure = await query
    .launch(`${PREAMBLE}.entry k(, {}`, { gpu: "H100" })
    .catch((error) => error);
  expect(failure).toBeInstanceOf(InputError);
  expect(failure.result.diagnostics).toMatchObject([{ rule: "syntax/unexpected-token", line: 4 }]);
});

test("a File is known by its name, and progress reaches its end", async () => {
  const file = new File([bytesOf(PTX)], "k.ptx");
  const calls = [];
  expect(await query.lint(file, { onProgress: (...call) => calls.push(call) })).toEqual({
    file: "k.ptx",
    diagnostics: [],
  });
  expect(calls.at(-1)).toEqual([file.size, file.size]);
});

test("a redeclaration shows both signatures and both places", async () => {
  const { diagnostics } = await query.lint(
    `${PREAMBLE}.func f(.param .b32 a);\n.func f(.param .b64 a) {}`,
    { file: "a" },
  );
  expect(diagnostics).toMatchObject([
    {
      line: 5,
      message: expect.stringContaining("`f(.b64)` here, and `f(.b32)` there"),
      related: [{ file: "a", line: 4, column: 7 }],
    },
  ]);
});

test("bindings ask for an architecture where offsets depend on it, and only there", async () => {
  const aligned = (align) =>
    `.version 8.0\n.target sm_80\n.entry k(.param .u8 a, .param .align ${align} .b8 b[64]) {}`;
  await expect(query.bindings(aligned(64), { lang: "c" })).rejects.toThrow(
    /offsets of `k` depend on the architecture.*--arch/,
  );
  expect((await query.bindings(aligned(64), { lang: "c", arch: "sm_90" })).output).toContain(
    "b) == 48",
  );
  expect((await query.bindings(aligned(16), { lang: "c" })).output).toContain("b) == 16");
  expect((await query.bindings(bytesOf(WHEEL), { lang: "c" })).notes).toEqual([
    expect.stringContaining("launch bounds of `pair`"),
  ]);
});
