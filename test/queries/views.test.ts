import { inventoryOf } from "../../src/analysis/load/inventory.js";
import { byFatbin, loadedKernel } from "../../src/analysis/load/loaded-kernel.js";
import { resolve } from "../../src/analysis/load/resolve.js";
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { judgeLaunch } from "../../src/queries/judge-launch.js";
import { kernelDetail, launchCurves } from "../../src/queries/kernel-detail.js";
import { kernelRows, keyedKernels } from "../../src/queries/kernel-rows.js";
import { overviewOf } from "../../src/queries/overview.js";
import { sourceOf } from "../../src/input/input.js";
import { surveyInput } from "../../src/queries/report.js";
import { toGpu } from "../../src/targets/target.js";
import { FIXTURES } from "../support/fixtures.js";

async function surveyed(input) {
  const [survey] = (await surveyInput(sourceOf(input), {})).packages;
  const inventory = inventoryOf(survey);
  const detail = (name, gpu) =>
    kernelDetail(inventory, keyedKernels(inventory).get(name), name, gpu && toGpu(gpu));
  const rows = (gpu, driver) => kernelRows(inventory, gpu && { gpu: toGpu(gpu), driver });
  return { overview: overviewOf(survey), inventory, detail, rows };
}

const binary = (name) => surveyed(readFileSync(`${FIXTURES}/binaries/${name}`));
const ptx = (text) => surveyed(`.version 8.0\n.target sm_80\n.address_size 64\n${text}`);

describe("overviewOf", () => {
  test("counts each name once, and explains each rule", async () => {
    expect((await binary("one-kernel-lacks-arch.so")).overview).toMatchObject({
      hasCode: true,
      kernels: 2,
    });
    const { warnings, rules } = (await ptx(".entry k() .minnctapersm 2 {}")).overview;
    expect([warnings, ...Object.keys(rules)]).toEqual([1, "header/minnctapersm-alone"]);
  });

  test.each(["", "Dear reader,", "\x7FELF"])("finds no code in %j", async (text) => {
    const { overview } = await surveyed(Buffer.from(text));
    expect(overview.hasCode).toBe(false);
    expect(overview.errors).toBeGreaterThan(0);
  });
});

describe("kernelRows", () => {
  const loads = ({ rows }, gpu, driver) =>
    Object.fromEntries(rows(gpu, driver).map((row) => [row.name, row.loads]));

  test("says how a GPU gets each kernel", async () => {
    const library = await binary("one-kernel-lacks-arch.so");
    expect(loads(library)).toEqual({ clear: null, decay: null });
    expect(loads(library, "11.0")).toEqual({ clear: "cubin", decay: "missing" });
    const module = await ptx(".entry k() {}");
    expect(loads(module, "H100")).toEqual({ k: "jit" });
    expect(loads(module, "A100", 470)).toEqual({ k: "missing" });
  });

  test("has the figures of the image that the GPU loads, or else the highest", async () => {
    const { detail, rows } = await binary("one-kernel-lacks-arch.so");
    const { copies } = detail("clear");
    const codeOn = (gpu) => rows(gpu).find(({ name }) => name === "clear").codeBytes;
    expect(codeOn("A100")).toBe(copies.find(({ arch }) => arch === "sm_80").codeBytes);
    expect(codeOn()).toBe(Math.max(...copies.map(({ codeBytes }) => codeBytes)));
  });
});

describe("kernelDetail", () => {
  test("takes a GPU that the kernel was built for, and marks the copy that loads", async () => {
    const { detail } = await binary("one-kernel-lacks-arch.so");
    const loaded = ({ copies }) => copies.filter((copy) => copy.isLoaded).map(({ arch }) => arch);
    expect(detail("decay")).toMatchObject({ capability: "12.0", header: null });
    expect(loaded(detail("decay", "A10"))).toEqual(["sm_80"]);
    expect(loaded(detail("decay", "T4"))).toEqual([]);
  });

  test("gives a cubin's parameters the types of the PTX beside it", async () => {
    const { detail, rows } = await binary("stored.fatbin");
    const { name } = rows().find(({ params }) => params.length > 0);
    const { kernel, header, layout } = detail(name);
    expect([kernel.image, kernel.params[0].type]).toEqual(["cubin", null]);
    expect(layout.fields[0].param.type).not.toBeNull();
    expect(header).toContain(name);
  });
});

test("each curve passes through the launch", async () => {
  const { inventory } = await ptx(".entry k() {}");
  const judge = (name) => {
    const gpu = toGpu(name);
    const loaded = loadedKernel(inventory.kernels[0].copies, byFatbin(resolve(inventory, gpu)));
    const result = judgeLaunch(loaded, gpu, options);
    return { result, curves: launchCurves(loaded.definition, gpu, result) };
  };
  const options = {
    file: "",
    demangled: "k",
    block: { x: 10, y: 10 },
    registers: 70,
    dynamicShared: 1000,
  };
  const { result, curves: byFigure } = judge("A100");
  const curves = Object.values(byFigure);
  expect(curves.map(({ current }) => current)).toEqual([100, 70, 1000]);
  for (const { curve, current } of curves) {
    expect(curve).toContainEqual([current, result.occupancy.percent]);
  }
  expect(judge("T4").curves).toBeUndefined();
});
