import { expect, test } from "vitest";
import { RULES } from "../../src/lint/rules.js";
import { volume } from "../../src/analysis/kernel/shape.js";
import { checkLaunch, occupancy } from "../../src/index.js";
import { parseHeader } from "../../src/syntax/parse-node.js";
import { Target } from "../../src/targets/target.js";
import { kernelWith, records } from "../support/ptx.js";

const H100 = Target.from(9, 0);
const dims = (extents) =>
  extents && Object.fromEntries(extents.map((extent, at) => ["xyz"[at], extent]));
const answers = records("launches/h200.jsonl").map((answer) => {
  const launch = {
    ...answer,
    block: dims(answer.block),
    grid: dims(answer.grid ?? [1]),
    cluster: dims(answer.cluster),
  };
  return {
    answer,
    diagnostics: checkLaunch(kernelWith(answer.directives ?? "", answer.target), H100, launch),
  };
});

test.each(answers)("agrees with the driver on $answer", ({ answer, diagnostics }) => {
  const fails = diagnostics.some(
    ({ rule, severity }) => severity === "error" || rule === "launch/grid-over-driver-limit",
  );
  const optsIn = diagnostics.some(({ rule }) => rule.endsWith("opt-in"));
  expect([!fails && !optsIn, !fails]).toEqual(
    [answer.plain, answer.optedIn].map((status) => status === "CUDA_SUCCESS"),
  );
  if (fails) return;
  const threads = volume(dims(answer.block));
  expect(diagnostics.some(({ rule }) => rule === "launch/implied-block")).toBe(
    (answer.threadsRun ?? threads) !== threads,
  );
  expect(occupancy(H100, { ...answer, threads }).blocksPerSm).toBe(answer.blocksPerSm);
});

test("each rule that the docs call confirmed on a GPU was met there", () => {
  const met = new Set(answers.flatMap(({ diagnostics }) => diagnostics.map(({ rule }) => rule)));
  expect(
    RULES.filter((rule) => rule.checkLaunch).filter(
      ({ id, basis }) => basis === "GPU" && !met.has(id),
    ),
  ).toEqual([]);
});

test.each([
  ["", { block: { x: 32, y: 33 } }, "Use a block of 32x32."],
  ["", { block: { x: 1, y: 1, z: 65 } }, "Use a block of 1x1x64."],
  [
    ".maxntid 128",
    { block: { x: 16, y: 16 } },
    "the block has 256 threads; `.maxntid` allows 128. Use a block of 16x8.",
  ],
  [".reqnctapercluster 2, 2", { block: { x: 32 }, grid: { x: 5, y: 2 } }, "Use a grid of 6x2."],
  [".maxclusterrank 4", { block: { x: 32 }, cluster: { x: 5 } }, "Use a cluster of 4."],
  ["", { block: { x: 1024 }, registers: 65 }, "Use a block of 896."],
  [".reqntid 1024", { block: { x: 1024 }, registers: 65 }, "Build with `.maxnreg 64`."],
  ["", { block: { x: 32 }, sharedBytes: 49_153 }, "cudaFuncAttributeMaxDynamicSharedMemorySize"],
  ["", { block: { x: 100 }, tile: 8 }, "only lanes 0 to 3"],
])("%s %j names the way out", (directives, launch, advice) => {
  expect(checkLaunch(kernelWith(directives), H100, launch)).toMatchObject([
    { message: expect.stringContaining(advice) },
  ]);
});

test("the budget alone never fails a launch", () => {
  expect(checkLaunch(kernelWith(""), H100, { block: { x: 1024 }, tile: 32 })).toEqual([]);
  expect(checkLaunch(kernelWith(".maxnreg 64"), H100, { block: { x: 1024 } })).toEqual([]);
  expect(checkLaunch(kernelWith(".maxnreg 65"), H100, { block: { x: 1024 } })).toMatchObject([
    { severity: "warning" },
  ]);
});

test("a device is known to lack clusters, or is not known at all", () => {
  const rules = (gpu, launch) =>
    checkLaunch(kernelWith("", "sm_30"), gpu, launch).map(({ rule }) => rule);
  expect(rules("8.9", { block: { x: 32 }, cluster: { x: 2 } })).toEqual([
    "launch/clusters-unsupported",
  ]);
  expect(rules("3.5", { block: { x: 2048 } })).toEqual(["launch/unknown-limits"]);
  expect(() => occupancy(Target.from(3, 5), { threads: 32, registers: 32 })).toThrow(/not known/);
  expect(() => rules("9.0", { block: { x: 0 } })).toThrow(RangeError);
});

test("occupancy says what limits it", () => {
  expect(occupancy(H100, { threads: 256, registers: 64 })).toEqual({
    blocksPerSm: 4,
    warpsPerSm: 32,
    maxWarpsPerSm: 64,
    percent: 50,
    limitedBy: ["registers"],
  });
});

test("a header will do for a kernel", () => {
  expect(
    checkLaunch(parseHeader(".entry k() .maxntid 128"), H100, { block: { x: 129 } }),
  ).toMatchObject([{ rule: "launch/exceeds-maxntid" }]);
});
