import { expect, test } from "vitest";
import { query } from "../../src/index.js";
import { bytesOf, dumped, PREAMBLE } from "../support/ptx.js";
import { cli, jsonOf } from "../support/shell.js";

const kernel = (directives = "", body = "") => `${PREAMBLE}.entry k() ${directives} { ${body} }`;
const rulesOf = ({ diagnostics }) => diagnostics.map(({ rule }) => rule);

test("a cubin's real registers decide, unless others are given", async () => {
  const input = bytesOf("binaries/real-registers-512-threads.fatbin");
  const run = (x, registers) => query.launch(input, { gpu: "10.3", block: { x }, registers });
  expect(await run(512)).toMatchObject({
    launches: false,
    image: "cubin",
    occupancy: { registers: 150, registersAssumed: false },
  });
  expect(await run(384)).toMatchObject({ launches: true, diagnostics: [] });
  expect(await run(512, 128)).toMatchObject({ launches: true });
});

test.each([
  ["", 32_768, 50],
  [" --dynamic-shared 8K", 40_960, 33],
  [" --dynamic-shared 8KiB", 40_960, 33],
  [" --shared 0", 0, 100],
])("static shared memory comes from the PTX%s", async (flags, sharedBytes, percent) => {
  const result = await jsonOf(
    `launch cases/static-shared-32k.ptx --gpu A10 --block 256 --registers 40${flags}`,
  );
  expect([result.sharedBytes, Math.round(result.occupancy.percent)]).toEqual([
    sharedBytes,
    percent,
  ]);
});

test("with unknown registers, a large block launches only on a condition", async () => {
  const command = "launch - --gpu H100 --block 1024";
  const result = await jsonOf(command, { input: kernel() });
  expect(result).toMatchObject({
    status: 0,
    launches: true,
    maxRegisters: 64,
    occupancy: { percent: 50, registers: 64 },
  });
  expect(rulesOf(result)).toEqual(["launch/registers-unknown"]);
  expect((await cli(command, { input: kernel() })).stdout.split("\n")[1]).toMatch(
    /^launches only with at most 64 registers/,
  );
});

test.each([
  [{}, ["--registers", "--dynamic-shared"]],
  [{ registers: 32 }, ["--dynamic-shared"]],
  [{ dynamicShared: 0 }, ["--registers"]],
  [{ registers: 32, shared: 0 }, []],
])("with %j, the assumptions are about %j", async (given, flags) => {
  const { assumptions } = await query.launch(kernel(), {
    gpu: "H100",
    grid: { x: 1 },
    driver: 580,
    ...given,
  });
  expect(assumptions.map((text) => /--[\w-]+/.exec(text)[0])).toEqual(flags);
});

test("without a block, it takes .reqntid, or else recommends one", async () => {
  expect(await query.launch(kernel(".reqntid 16, 8"), { gpu: "H100" })).toMatchObject({
    block: { x: 16, y: 8, z: 1 },
    blockFrom: "reqntid",
  });
  const best = await query.launch(kernel(), { gpu: "H100", registers: 32, shared: 100_000 });
  expect(best).toMatchObject({
    block: { x: 1024 },
    blockFrom: "recommended",
    occupancy: { percent: 100 },
  });
});

test("each of several GPUs gets an answer", async () => {
  const { status, stdout } = await cli("launch - --gpu H100 --gpu A100 --format json", {
    input: kernel(),
  });
  expect([status, JSON.parse(stdout).map(({ launches }) => launches)]).toEqual([1, [true, false]]);
});

test("the next step of occupancy is named, if there is one", async () => {
  expect(
    (await cli("launch - --gpu H100 --block 256 --registers 48", { input: kernel() })).stdout,
  ).toMatch(/at 40 registers: 75%. Ask for it with `__launch_bounds__\(256,\s6\)`/);
  expect(
    (await query.launch(kernel(), { gpu: "H100", block: { x: 256 }, registers: 32 })).occupancy
      .nextStep,
  ).toBeNull();
});

test("a grid of clusters is also given in blocks", async () => {
  const input = kernel(".reqntid 32 .reqnctapercluster 2, 3 .blocksareclusters");
  expect((await query.launch(input, { gpu: "H100", grid: { x: 4 } })).gridInBlocks).toEqual({
    x: 8,
    y: 3,
    z: 1,
  });
});

test("registers above the budget are warned of", async () => {
  const rules = async (registers) =>
    rulesOf(await query.launch(kernel(".maxnreg 40"), { gpu: "H100", registers }));
  expect([await rules(40), await rules(41)]).toEqual([[], ["launch/registers-over-budget"]]);
});

// The answers of ptxas 13.0.
test.each([
  ["", true],
  [".reqntid 384", true],
  [".minnctapersm 1", true],
  [".maxntid 384 .minnctapersm 10", true],
  [".maxntid 384 .local_maxnreg 64", true],
  [".maxntid 384 .minnctapersm 1", false],
  [".maxnreg 64", false],
])("setmaxnreg under %j is ignored: %s", async (directives, ignored) => {
  const input = `.version 8.8\n.target sm_90a\n.func f() { setmaxnreg.dec.sync.aligned.u32 40; }\n.entry k() ${directives} { call f; }`;
  for (const result of [await query.lint(input), await query.launch(input, { gpu: "H100" })]) {
    expect(rulesOf(result).includes("launch/setmaxnreg-ignored")).toBe(ignored);
  }
});

// The budgets in the cubins of ptxas 13.0.
test.each([
  ["-maxrregcount=32", "", 32],
  ["--maxrregcount 8", "", 24],
  ["-maxrregcount=300", "", 255],
  ["-maxrregcount=32", ".maxntid 256", 255],
  ["-maxrregcount=32", ".maxnreg 64", 64],
  ["-maxrregcount=32", ".maxntid 4096", 32],
  ["-maxntid=512 -minnctapersm=4", "", 32],
  ["-maxrregcount=32 --override-directive-values", ".maxnreg 64", 32],
])("the options %j give %j a budget of %i", async (options, directives, budget) => {
  const dump = dumped("sm_80", `.entry k() ${directives} {}`).replace(
    "host = linux",
    `ptxasOptions = ${options} `,
  );
  expect((await query.bounds(dump)).kernels[0].registerBudget).toBe(budget);
});

test("the arguments are checked against the header", async () => {
  const run = async (args) =>
    await jsonOf(`launch reports/15-hidden-params-and-reqntid.ptx --gpu H100 --args ${args}`);
  expect(await run("ptr,ptr,i32")).toMatchObject({
    status: 1,
    diagnostics: [{ rule: "launch/argument-count", message: expect.stringMatching(/5[^]*Triton/) }],
  });
  expect(await run("ptr,ptr,i32,ptr,ptr")).toMatchObject({ status: 0, diagnostics: [] });
});

test("on sm_107, only shared memory is not known", async () => {
  const run = (shared) =>
    query.launch(".version 9.4\n.target sm_107\n.entry k() {}", {
      gpu: "10.7",
      block: { x: 256 },
      registers: 32,
      shared,
    });
  expect(await run(0)).toMatchObject({ launches: true, occupancy: { blocksPerSm: 4 } });
  expect(await run(100_000)).toMatchObject({ launches: null, occupancy: null });
});
