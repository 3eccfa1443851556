import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { query } from "../../src/index.js";
import { FIXTURES } from "../support/fixtures.js";
import { Packer } from "../support/packer.js";
import { bytesOf, records } from "../support/ptx.js";
import { cli } from "../support/shell.js";

const VIEWS = ["arch", "library", "template", "kernel", "section"];
const ALL = bytesOf("answers/all.fatbin");
const pack = new Packer();
const total = (rows, field = "bytes") => rows.reduce((sum, row) => sum + row[field], 0);
const adviceOf = async (input, kind, options) =>
  (await query.size(input, options)).advice.find((advice) => advice.kind === kind);

test.each(records("sizes/followed.jsonl"))(
  "the advice for $file saves what nvcc's next build saved",
  async ({ file, kind, gpu, saved }) => {
    const { saves, estimated } = await adviceOf(gunzipSync(bytesOf(`sizes/${file}`)), kind, {
      gpu,
    });
    expect(Math.abs(saves / saved - 1)).toBeLessThanOrEqual(estimated ? 0.25 : 0.02);
  },
);

test.each([
  "answers/ab.whl",
  "answers/rdc-ptx.so",
  "answers/blob.so",
  "answers/cut.fatbin",
  "answers/k.ptx",
  "as-saved/cuobjdump-two-targets.ptx",
])("each view of %s adds up to one total", async (file) => {
  const { deviceBytes } = await query.size(bytesOf(file));
  expect(deviceBytes).toBeGreaterThan(0);
  for (const options of VIEWS.flatMap((by) => [{ by }, { by, top: 1 }, { by, kernel: "*" }])) {
    const { rows } = await query
      .size(bytesOf(file), options)
      .catch(() => query.size(bytesOf(file), { by: options.by }));
    expect([options, total(rows)]).toEqual([options, deviceBytes]);
    expect(rows.every(({ bytes }) => Number.isInteger(bytes) && bytes >= 0)).toBe(true);
  }
});

test("the bytes of a damaged fatbin are `(other)`, beside an error", async () => {
  for (const length of [40, 5000, 30_000]) {
    const { rows, deviceBytes, diagnostics } = await query.size(ALL.subarray(0, length));
    expect([deviceBytes, rows.at(-1).name, diagnostics[0].severity]).toEqual([
      length,
      "(other)",
      "error",
    ]);
  }
});

test("no device code is 0 bytes, and LTO IR belongs to no kernel", async () => {
  expect(await query.size(pack.elf([{ name: ".data", bytes: Buffer.alloc(9) }]))).toMatchObject({
    deviceBytes: 0,
    rows: [],
    diagnostics: [{ rule: "binary/no-device-code", severity: "warning" }],
  });
  const lto = pack.fatbin([{ kind: "lto", sm: 90, payload: Buffer.alloc(800) }]);
  expect(await query.size(lto)).toMatchObject({
    rows: [{ name: "sm_90 LTO IR" }, { name: "(other)" }],
    templates: [{ name: "(other)", bytes: lto.length }],
    advice: [],
  });
});

test("`a` code that a GPU loads is never dropped", async () => {
  const payload = bytesOf("answers/free.cubin");
  const fatbin = pack.fatbin(
    [80, 90]
      .map((sm) => ({ kind: "cubin", sm, payload }))
      .concat({ kind: "cubin", sm: 90, payload, flags: 0x100000 }),
  );
  expect(await adviceOf(fatbin, "unneeded-cubins", { gpu: "H100" })).toMatchObject({
    what: expect.stringContaining("sm_80 and sm_90:"),
    gpusLost: expect.arrayContaining(["8.0", "8.9"]),
  });
  expect(await adviceOf(fatbin, "unneeded-cubins")).toMatchObject({
    what: expect.stringContaining("for sm_90:"),
    gpusLost: [],
  });
});

test("a wheel also has the saving in its download, which deflate has made smaller", async () => {
  const { saves, savesInDownload } = await adviceOf(
    pack.zip([{ name: "k.fatbin", bytes: ALL }]),
    "unneeded-cubins",
    { gpu: ["A100", "H100"] },
  );
  expect(savesInDownload / saves).toSatisfy((ratio) => ratio > 0.05 && ratio < 0.4);
});

test("against an old file, rows that are gone are listed, and libraries pair across versions", async () => {
  const { rows } = await query.size(bytesOf("answers/small.fatbin"), { against: ALL });
  expect(rows).toContainEqual(
    expect.objectContaining({ name: "sm_75 cubin", bytes: 0, change: -16040 }),
  );
  const [against, now] = ["libk.so.1.2", "libk.so.1.3"].map((name) =>
    pack.zip([{ name, bytes: ALL }]),
  );
  expect((await query.size(now, { against, by: "library" })).rows).toMatchObject([
    { name: "libk.so.1.3", change: 0 },
  ]);
});

test.each([
  "size all.fatbin --gpu A100 --gpu H100",
  "size all.fatbin --by section",
  "size all.fatbin --against small.fatbin --format markdown",
])("%s", async (args) => {
  expect((await cli(args, { cwd: join(FIXTURES, "answers") })).stdout).toMatchSnapshot();
});

test("a cubin with a kernel of its own stays, and dropping all code is no advice", async () => {
  const fatbinWith = (name) =>
    pack.fatbin(
      [
        [80, "barriers"],
        [89, name],
      ].map(([sm, file]) => ({ kind: "cubin", sm, payload: bytesOf(`answers/${file}.cubin`) })),
    );
  expect(await adviceOf(fatbinWith("barriers"), "unneeded-cubins")).toBeDefined();
  expect(await adviceOf(fatbinWith("free"), "unneeded-cubins")).toBeUndefined();
  expect(await query.size(fatbinWith("free"), { gpu: "H100", by: "arch" })).toMatchObject({
    advice: [{ kind: "uncompressed" }],
    diagnostics: [{ message: expect.stringContaining("nothing in this file loads on 9.0") }],
  });
});

test("text that is not PTX is no device code", async () => {
  expect((await query.size("Dear reader,")).deviceBytes).toBe(0);
});
