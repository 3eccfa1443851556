import { expect, test } from "vitest";
import { showDrivers, showKernels } from "../../src/report/compat.js";
import { showBytes } from "../../src/report/figures.js";
import { launchVerdict } from "../../src/report/launch.js";
import { FIXTURES } from "../support/fixtures.js";
import {
  allByRole,
  binary,
  byRole,
  cellsOf,
  choose,
  click,
  countOf,
  fill,
  jsonOf,
  openPage,
  PREAMBLE,
  settled,
  textOf,
  textsOf,
  valueOf,
} from "./browser.js";

const LIBRARY = binary("one-kernel-lacks-arch.so");
const plain = (message) => message.replaceAll("`", "").slice(1);

test.each([
  [LIBRARY, ""],
  [binary("jit-fallback-too-new.fatbin"), "570.86"],
  [binary("demo-1.0-py3-none-linux_x86_64.whl"), ""],
])("each GPU has the answer of `compat` for %s, driver %j", async (file, driver) => {
  const page = await openPage(file);
  await fill(page, "textbox", "Driver", driver);
  await click(page, "button", "Show older GPUs");
  await settled(page);
  const { gpus } = jsonOf("compat", file, ...(driver ? ["--driver", driver] : []));
  expect((await cellsOf(page, ".gpu-table tbody tr")).reverse()).toEqual(
    gpus.map((gpu) => [
      expect.stringContaining(gpu.capability),
      expect.stringContaining(gpu.verdict.slice(1)),
      showKernels(gpu),
      "",
      expect.stringContaining(plain(gpu.summary)),
      (["yes", "likely"].includes(gpu.verdict) && showDrivers(gpu)) || "–",
    ]),
  );
});

test("a GPU's row gives the reason, the missing kernels and the way out", async () => {
  const page = await openPage(LIBRARY);
  await click(page, "link", "11.0 Jetson Thor");
  await textOf(page, ".verdict").toContain("Partly: only 1 of 2 kernels");
  const [{ error, why, fix, kernels }] = jsonOf("compat", LIBRARY, "--gpu", "11.0").gpus[0]
    .problems;
  for (const text of [error, why, fix]) await textOf(page, ".problem").toContain(plain(text));
  await textOf(page, ".names a").toBe(kernels.join("\n"));
  await click(page, "link", "List all missing kernels");
  await textOf(page, ".grid-body .cell-name").toBe("decay");
});

test("the user's GPU is picked out, and a wrong name or driver is explained", async () => {
  const page = await openPage(LIBRARY);
  await fill(page, "combobox", "Your GPU", "NVIDIA GeForce RTX 4090");
  await textOf(page, ".gpu-table .selected").toMatch(/^8\.9.*yours/);
  await fill(page, "combobox", "Your GPU", "RTX 4099");
  await textOf(page, "#field-gpu-error").toContain("The nearest are");
  await fill(page, "textbox", "Driver", "12.4");
  await textOf(page, "#field-driver-error").toContain("not a driver version");
});

test("the kernels have the figures of `bounds`", async () => {
  const page = await openPage(LIBRARY, { hash: "view=kernels&gpu=A100" });
  const { kernels } = jsonOf("bounds", LIBRARY, "--gpu", "A100");
  const rows = await cellsOf(page, ".grid-body .grid-row");
  expect(rows.map(([name, _loads, _block, ...figures]) => [name, ...figures])).toEqual(
    kernels.map((kernel) => [
      kernel.name,
      ...[kernel.registers, kernel.registerBudget].map(String),
      ...[kernel.sharedBytes, kernel.stackBytes].map(showBytes),
      String(kernel.spills),
      showBytes(kernel.codeBytes),
    ]),
  );
});

test("25,000 kernels are searched, sorted and walked by keyboard, a screen at a time", async () => {
  const name = (n) => `k${String(n).padStart(5, "0")}`;
  const entry = (_, n) => `.entry ${name(n)}() .maxntid ${n === 777 ? 1024 : 64} {}\n`;
  const page = await openPage();
  await choose(page, "many.ptx", PREAMBLE + Array.from({ length: 25_000 }, entry).join(""));
  await click(page, "link", "Kernels 25,000");
  const active = "[aria-selected=true] .cell-name";

  await (await byRole(page, "grid")).press("End");
  await page.keyboard.press("ArrowUp");
  await textOf(page, active).toBe("k24998");
  expect((await allByRole(page, "row")).length).toBeLessThan(200);
  await page.keyboard.press("Enter");
  await textOf(page, ".kernel-title h2").toBe("k24998");
  await page.goBack();
  await textOf(page, `.grid:focus ${active}`).toBe("k24998");

  await click(page, "button", "Block");
  await click(page, "button", "Block");
  await textOf(page, "#row-0 .cell-name").toBe("k00777");
  await fill(page, "searchbox", "", "k2499");
  await textOf(page, active).toBe("k24998");
  await fill(page, "searchbox", "", "K1234");
  await textOf(page, ".kernels [role=status]").toBe("10 of 25,000 kernels");
  await fill(page, "searchbox", "", "nothing");
  await textOf(page, ".kernels .empty h2").toBe("No kernel matches");
});

test("a kernel shows its header, and its parameters with their padding", async () => {
  const page = await openPage();
  await choose(page, "k.ptx", `${PREAMBLE}.entry k(.param .u8 a, .param .align 8 .b8 b[60]) {}`);
  await click(page, "link", "Kernels 1");
  await click(page, "gridcell", /^k$/);
  await textOf(page, ".source").toContain(".param .align 8 .b8 b[60]");
  expect(await cellsOf(page, ".parameter-table tbody tr")).toEqual([
    ["0", "0", "1", ".u8", "a"],
    ["", "1", "7", "padding", ""],
    ["1", "8", "60", ".b8[60]", "b"],
  ]);
  const spans = await page.$$eval(".byte-piece", (pieces) =>
    pieces.map(({ style }) => style.gridColumn),
  );
  expect(spans).toEqual([1, 7, 8, 16, 4].map((bytes) => `span ${bytes}`));
});

test("the launch form has the verdict of `launch`", async () => {
  const file = binary("real-registers-512-threads.fatbin");
  const [{ name, arch }] = jsonOf("bounds", file).kernels;
  const page = await openPage(file, { hash: `view=kernels&kernel=${name}&gpu=${arch}` });
  for (const [block, shared] of [
    ["16x8", "20K"],
    ["2048", "0"],
    ["128", "60K"],
  ]) {
    await fill(page, "textbox", "Block", block);
    await fill(page, "textbox", "Dynamic shared", shared);
    const flags = ["--kernel", name, "--gpu", arch, "--block", block, "--dynamic-shared", shared];
    const result = jsonOf("launch", file, ...flags);
    const { verdict, rest } = launchVerdict(result);
    await textOf(page, ".verdict").toContain(`${verdict.slice(1)} ${rest}`);
    await textOf(page, ".launch .rule").toBe(result.diagnostics.map(({ rule }) => rule).join("\n"));
    const percent = `${Math.round(result.occupancy.percent)}% at`;
    await textOf(page, ".chart b").toMatch(new RegExp(`^(?:${percent} .*\n?){3}$`));
    await expect.poll(() => countOf(page, ".chart canvas")).toBe(3);
  }
  await fill(page, "textbox", "Block", "16 by 16");
  await textOf(page, "#field-block-error").toContain("one to three positive whole numbers");
  expect(await countOf(page, ".verdict")).toBe(0);
});

test("the diagnostics are those of `lint`", async () => {
  const file = `${FIXTURES}/../src/web/example.ptx`;
  const page = await openPage(file, { hash: "view=diagnostics" });
  const { diagnostics } = jsonOf("lint", file);
  const shown = await textsOf(page, ".rule-group");
  expect([shown.length, diagnostics.length]).toEqual([2, 2]);
  for (const [index, { line, rule, message }] of diagnostics.entries()) {
    for (const text of [`line ${line}`, rule, plain(message), "Rule:"]) {
      expect(shown[index]).toContain(text);
    }
  }
});

test("PTX is linted as it is edited", async () => {
  const page = await openPage();
  await click(page, "button", "Paste PTX");
  await fill(page, "textbox", "PTX text", `${PREAMBLE}.entry k() .maxntid 0 {}`);
  await textOf(page, ".rule-group .rule").toBe("header/zero-bound");
  await click(page, "button", "line 4");
  await page.keyboard.type(".maxntid 64");
  await textOf(page, ".empty h2").toBe("No errors or warnings");
  expect(await valueOf(page, "textbox", "PTX text")).toBe(`${PREAMBLE}.entry k() .maxntid 64 {}`);
});

test("reload keeps what was typed, and Back undoes a step and not a letter", async () => {
  const page = await openPage(LIBRARY);
  await (await byRole(page, "combobox", "Your GPU")).type("A100");
  await click(page, "link", "Kernels 2");
  await click(page, "gridcell", "decay");
  await (await byRole(page, "textbox", "Block")).type("96");
  await page.reload();
  await textOf(page, ".verdict").toContain("on 8.0 (A100) with block 96");
  await page.goBack();
  await textOf(page, "[aria-selected=true] .cell-name").toBe("decay");
  await page.goBack();
  await textOf(page, ".gpu-table .selected").toContain("yours");
});
