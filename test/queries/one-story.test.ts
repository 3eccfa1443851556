import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { coverageOf } from "../../src/analysis/load/coverage.js";
import { inventoryOf } from "../../src/analysis/load/inventory.js";
import { query } from "../../src/index.js";
import { sourceOf } from "../../src/input/input.js";
import { Doctor } from "../../src/queries/doctor.js";
import { kernelRows } from "../../src/queries/kernel-rows.js";
import { surveyInput } from "../../src/queries/report.js";
import { toGpu } from "../../src/targets/target.js";
import { FIXTURES } from "../support/fixtures.js";
import { Packer } from "../support/packer.js";
import { bytesOf } from "../support/ptx.js";
import { folderWith, jsonOf, spawned } from "../support/shell.js";

const GPUS = ["T4", "A100", "8.6", "H100", "12.0"];
const LOADING =
  /^(?:launch\/(?:not-loaded|needs-linking|shared-pointer)|arch|module|syntax|header)/;
const BINARIES = ["answers", "binaries", "trust"].flatMap((folder) =>
  readdirSync(join(FIXTURES, folder))
    .filter((name) => /\.(?:so|dll|cubin|fatbin|whl|conda|a|o)$/.test(name))
    .map((name) => `${folder}/${name}`),
);

test.each(BINARIES)("every command tells one story of %s", async (file) => {
  const bytes = bytesOf(file);
  const together = await query.compat(bytes, { gpu: GPUS });
  const [survey] = (await surveyInput(sourceOf(bytes), {})).packages;
  const inventory = inventoryOf(survey);
  const examine = (gpu) => new Doctor({ gpu }).examine(sourceOf(bytes), {});
  const doctor = await examine(GPUS);
  for (const [index, gpu] of GPUS.entries()) {
    const [alone] = (await query.compat(bytes, { gpu })).gpus;
    expect(together.gpus[index], gpu).toEqual(alone);
    expect(coverageOf(inventory, { gpu: toGpu(gpu) }).verdict, gpu).toBe(alone.verdict);

    // `doctor` is about what a program can load, which objects and static libraries are not.
    const { packages } = (await examine(gpu)).gpus[0];
    expect(doctor.gpus[index].packages.map(({ verdict }) => verdict)).toEqual(
      packages.map(({ verdict }) => verdict),
    );
    const isAllRead = packages[0]?.libraries.length === survey.libraries.length;
    if (isAllRead) expect(packages[0].verdict, gpu).toBe(alone.verdict);

    const listed = new Set((await query.bounds(bytes, { gpu })).kernels.map(({ name }) => name));
    const rows = kernelRows(inventory, { gpu: toGpu(gpu) });
    for (const name of new Set(rows.map((row) => row.name))) {
      const isServed = !alone.missingKernels.includes(name);
      if (isServed) expect(listed, gpu).toContain(name);
      if (rows.filter((row) => row.name === name).length > 1) continue;
      const { diagnostics } = await query.launch(bytes, { gpu, kernel: name, block: { x: 1 } });
      const loads = !diagnostics.some(({ rule }) => LOADING.test(rule));
      if (alone.verdict !== "unknown") expect(loads, `${name} on ${gpu}`).toBe(isServed);
    }

    const kept = coverageOf(inventory, { gpu: toGpu(gpu) }).served;
    for (const by of ["arch", "kernel"]) {
      const { advice } = await query.size(bytes, { gpu, by });
      const dropped = advice
        .filter(({ kind }) => kind === "unneeded-cubins")
        .flatMap(({ what }) => what.match(/sm_\w+/g));
      const used = [...kept.values()]
        .filter(({ image }) => image.kind === "cubin")
        .map(({ image }) => image.arch.toNvccArch());
      expect(used.filter((arch) => dropped.includes(arch))).toEqual([]);
    }
  }
});

const ptxFor = (sm, entries) => ({
  kind: "ptx",
  sm,
  payload: Buffer.from(`.version 8.8\n.target sm_${sm}\n.address_size 64\n${entries}\n`),
});
const WORK = "{ trap; }";

test.each([
  {
    what: "its parameters",
    gpus: ["A100"],
    verdict: "yes",
    fatbins: [
      [
        ptxFor(80, `.visible .entry k(.param .u32 n) ${WORK}`),
        ptxFor(90, `.visible .entry k(.param .u64 n) ${WORK}`),
      ],
      [ptxFor(90, `.visible .entry k(.param .u64 n) ${WORK}`)],
    ],
  },
  {
    what: "whether it does any work",
    gpus: ["A100", "H100"],
    verdict: "partly",
    fatbins: [
      [ptxFor(80, `.visible .entry other() ${WORK}`)],
      [ptxFor(90, ".visible .entry k() { ret; }"), ptxFor(100, `.visible .entry k() ${WORK}`)],
    ],
  },
])("an image that does not load counts where a kernel differs in $what", async (row) => {
  const packer = new Packer();
  const bytes = Buffer.concat(row.fatbins.map((images) => packer.fatbin(images)));
  const [survey] = (await surveyInput(sourceOf(bytes), {})).packages;
  const gpu = row.gpus;
  expect([
    coverageOf(inventoryOf(survey), { gpu: toGpu("A100") }).verdict,
    (await query.compat(bytes, { gpu })).gpus[0].verdict,
    (await new Doctor({ gpu }).examine(sourceOf(bytes), {})).gpus[0].verdict,
  ]).toEqual([row.verdict, row.verdict, row.verdict]);
});

test("threads change nothing in the result", async () => {
  const packer = new Packer();
  const cubin = bytesOf("answers/spills.cubin");
  const fatbins = Array.from({ length: Math.ceil(2 ** 26 / cubin.length) }, (_, index) =>
    packer.fatbin([
      { kind: "cubin", sm: 80, payload: index % 1000 === 999 ? cubin.subarray(0, 4096) : cubin },
    ]),
  );
  const library = packer.elf([{ name: ".nv_fatbin", bytes: Buffer.concat(fatbins) }]);
  const cwd = folderWith({ "k.so": library });
  const { status, stdout } = spawned("compat k.so --gpu A100 --format json", { cwd });
  const inTurn = await query.compat(library, { gpu: "A100", file: "k.so" });
  expect([status, inTurn.gpus[0].verdict]).toEqual([1, "unknown"]);
  expect(JSON.parse(stdout)).toEqual([inTurn]);
  expect(spawned("doctor k.so --gpu A100 --host x86_64", { cwd }).status).toBe(2);
}, 60_000);

test.each([
  ["", "is empty"],
  ["version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n", "git lfs pull"],
  ["<!DOCTYPE html>\n<html>Not Found</html>", "Download the file again"],
])("%j in the place of a library is named, and does not pass", async (text, why) => {
  const files = { "good.so": bytesOf("answers/good.so"), "other.so": text };
  const parts = Object.entries(files).map(([name, bytes]) => ({ name, bytes: Buffer.from(bytes) }));
  const cwd = folderWith({
    "k.whl": new Packer().zip(parts),
    "dir/good.so": files["good.so"],
    "dir/other.so": text,
  });
  for (const command of [
    "compat k.whl --gpu A100",
    "doctor dir --gpu A100 --host x86_64",
    "size dir",
  ]) {
    const { status, diagnostics } = await jsonOf(command, { cwd });
    expect(status, command).not.toBe(0);
    expect(diagnostics).toMatchObject([
      { member: "other.so", message: expect.stringContaining(why) },
    ]);
  }
  const { status, stdout } = spawned("lint dir --binaries", { cwd });
  expect([status, stdout]).toEqual([1, expect.stringContaining("other.so")]);
});
