import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { judgeLaunch } from "../../src/queries/judge-launch.js";
import { kernelDetail, launchCurves } from "../../src/survey/kernel-detail.js";
import { kernelRows } from "../../src/survey/kernel-rows.js";
import { overviewOf } from "../../src/survey/overview.js";
import { surveyFile } from "../../src/survey/survey.js";
import { toGpu } from "../../src/targets/target.js";
import { FIXTURES } from "../support/fixtures.js";

const binary = (name) => surveyFile(readFileSync(`${FIXTURES}/binaries/${name}`), {});
const ptx = (text) => surveyFile(`.version 8.0\n.target sm_80\n.address_size 64\n${text}`, {});

describe("overviewOf", () => {
  test("counts each name once, and explains each rule", async () => {
    expect(overviewOf(await binary("one-kernel-lacks-arch.so"))).toMatchObject({
      hasCode: true,
      kernels: 2,
    });
    const { warnings, rules } = overviewOf(await ptx(".entry k() .minnctapersm 2 {}"));
    expect([warnings, ...rules.keys()]).toEqual([1, "header/minnctapersm-alone"]);
  });

  test.each(["", "Dear reader,", "\x7FELF"])("finds no code in %j", async (text) => {
    const overview = overviewOf(await surveyFile(Buffer.from(text), {}));
    expect(overview.hasCode).toBe(false);
    expect(overview.errors).toBeGreaterThan(0);
  });
});

describe("kernelRows", () => {
  const loads = ({ fatbins }, gpu, driver) =>
    Object.fromEntries(
      kernelRows(fatbins, gpu && toGpu(gpu), driver).map((row) => [row.name, row.loads]),
    );

  test("says how a GPU gets each kernel", async () => {
    const library = await binary("one-kernel-lacks-arch.so");
    expect(loads(library)).toEqual({ clear: undefined, decay: undefined });
    expect(loads(library, "11.0")).toEqual({ clear: "cubin", decay: "missing" });
    const module = await ptx(".entry k() {}");
    expect(loads(module, "H100")).toEqual({ k: "jit" });
    expect(loads(module, "A100", 470)).toEqual({ k: "missing" });
  });

  test("has the figures of the image that the GPU loads, or else the highest", async () => {
    const { fatbins } = await binary("one-kernel-lacks-arch.so");
    const { copies } = kernelDetail(fatbins, "clear");
    const codeOn = (gpu) => kernelRows(fatbins, gpu).find(({ name }) => name === "clear").codeBytes;
    expect(codeOn(toGpu("A100"))).toBe(copies.find(({ arch }) => arch === "sm_80").codeBytes);
    expect(codeOn()).toBe(Math.max(...copies.map(({ codeBytes }) => codeBytes)));
  });
});

describe("kernelDetail", () => {
  test("takes a GPU that the kernel was built for, and marks the copy that loads", async () => {
    const { fatbins } = await binary("one-kernel-lacks-arch.so");
    const loaded = ({ copies }) => copies.filter((copy) => copy.isLoaded).map(({ arch }) => arch);
    expect(kernelDetail(fatbins, "decay")).toMatchObject({ capability: "12.0", header: null });
    expect(loaded(kernelDetail(fatbins, "decay", toGpu("A10")))).toEqual(["sm_80"]);
    expect(loaded(kernelDetail(fatbins, "decay", toGpu("T4")))).toEqual([]);
    expect(kernelDetail(fatbins, "nothing")).toBeUndefined();
  });

  test("gives a cubin's parameters the types of the PTX beside it", async () => {
    const { fatbins } = await binary("stored.fatbin");
    const { name } = kernelRows(fatbins).find(({ params }) => params.length > 0);
    const { kernel, header, layout } = kernelDetail(fatbins, name);
    expect([kernel.image, kernel.params[0].type]).toEqual(["cubin", null]);
    expect(layout.fields[0].param.type).not.toBeNull();
    expect(header).toContain(name);
  });
});

test("each curve passes through the launch", async () => {
  const { fatbins } = await ptx(".entry k() {}");
  const options = { file: "", block: { x: 10, y: 10 }, registers: 70, dynamicShared: 1000 };
  const result = judgeLaunch(fatbins, "k", toGpu("A100"), options);
  const curves = Object.values(launchCurves(fatbins, toGpu("A100"), result));
  expect(curves.map(({ current }) => current)).toEqual([100, 70, 1000]);
  for (const { curve, current } of curves) {
    expect(curve).toContainEqual([current, result.occupancy.percent]);
  }
  const refused = judgeLaunch(fatbins, "k", toGpu("T4"), options);
  expect(launchCurves(fatbins, toGpu("T4"), refused)).toBeUndefined();
});
