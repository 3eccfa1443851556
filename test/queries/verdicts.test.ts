import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { lint, query } from "../../src/index.js";
import { toGpu } from "../../src/targets/target.js";
import { bytesOf } from "../support/ptx.js";
import { cli, folderWith } from "../support/shell.js";

const module = (directives) =>
  `.version 8.0\n.target sm_80\n.address_size 64\n.visible .entry k() ${directives} {}`;

test.each(["", ".maxntid 1024", ".maxntid 256", ".reqntid 128", ".maxntid 512 .minnctapersm 1"])(
  "the next step for %j is one that ptxas obeys",
  async (directives) => {
    let steps = 0;
    for (const registers of [40, 64, 96]) {
      const { occupancy } = await query.launch(module(directives), {
        gpu: "A100",
        block: { x: 128 },
        registers,
      });
      if (!occupancy.nextStep?.bounds) continue;
      const { maxntid, minnctapersm } = occupancy.nextStep.bounds;
      const set = [maxntid && `.maxntid ${maxntid}`, `.minnctapersm ${minnctapersm}`].filter(
        Boolean,
      );
      const { output } = await query.edit(module(directives), { kernel: "k", set });
      expect(lint(output, { gpu: "A100" })).toEqual([]);
      expect((await query.bounds(output)).kernels[0].registerBudget).toBeLessThanOrEqual(
        occupancy.nextStep.registers,
      );
      steps++;
    }
    expect(steps).toBeGreaterThan(0);
  },
);

test("report replaces a page or an empty file, and nothing else", async () => {
  const cwd = folderWith({ "lib.so": bytesOf("answers/good.so") });
  expect(await cli("report --output lib.so", { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("not a page"),
  });
  expect(readFileSync(join(cwd, "lib.so"))).toEqual(bytesOf("answers/good.so"));
});

test.each([
  ["NVIDIA B300 SXM6 PC", 103],
  ["NVIDIA PG506-232", 80],
  ["Tesla T4, 535.104.05, 7.5", 75],
  ["NVIDIA A10G, 550.54.15", 86],
])("%s is a GPU", (name, sm) => {
  expect(toGpu(name).sm).toBe(sm);
});

test("an x86-64 library is noted on a GPU that has only an Arm host", async () => {
  const { gpus } = await query.compat(bytesOf("answers/good.so"), { gpu: "11.0" });
  expect(gpus[0].notes.join()).toContain("Arm host");
});

test("generated Python refuses a misspelt field", async () => {
  const { output } = await query.bindings(bytesOf("answers/typed.cubin"), { lang: "python" });
  expect(output).toMatch(/__slots__[^]*c_float/);
});
