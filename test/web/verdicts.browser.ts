import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Packer } from "../support/packer.js";
import { folderWith, spawned } from "../support/shell.js";
import {
  answer,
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
  press,
  settled,
  textOf,
  textsOf,
  valueOf,
} from "./browser.js";

const LIBRARY = binary("one-kernel-lacks-arch.so");
const GPU = ["combobox", "Your GPU"];
const DRIVER = ["textbox", "Driver"];
const EDITOR = ["textbox", "PTX text"];
const boxOf = async (page, selector) => (await page.waitForSelector(selector)).boundingBox();
const greens = (page) => expect.poll(() => countOf(page, "main .good, main canvas"));

test.each(["all.fatbin", "ab.whl", "good.so"])(
  "half of %s is unknown, and gets no advice to rebuild",
  async (name) => {
    const page = await openPage(undefined, { hash: "gpu=T4" });
    const bytes = readFileSync(answer(name));
    await choose(page, name, bytes.subarray(0, bytes.length / 2));
    await textOf(page, ".verdict").toMatch(/unknown/i);
    await textOf(page, "main").toContain("damaged");
    await textOf(page, "main").not.toContain("gencode");
    await greens(page).toBe(0);
  },
);

test("the answer is for the GPU that was typed last, and no link or step back changes that GPU", async () => {
  const page = await openPage(LIBRARY);
  await click(page, "link", "9.0 H100");
  await fill(page, ...GPU, "GTX 1080");
  await textOf(page, ".verdict").toContain("No kernel loads");
  await click(page, "link", "11.0 Jetson Thor");
  await click(page, "link", "List all missing kernels");
  await textOf(page, ".grid-body .cell-name").toBe("decay");
  expect(await valueOf(page, ...GPU)).toBe("GTX 1080");
  await click(page, "gridcell", "decay");
  await fill(page, ...GPU, "A100");
  await page.goBack();
  await textOf(page, ".kernels .card-foot").toContain("8.0 (A100)");
  expect(await valueOf(page, ...GPU)).toBe("A100");
});

test("a field that is not valid gets no answer, and its error is not covered", async () => {
  const page = await openPage(LIBRARY, { hash: "gpu=A100" });
  await fill(page, ...DRIVER, "12.8");
  await textOf(page, "#field-driver-error").toContain("is a CUDA version");
  await greens(page).toBe(0);
  await fill(page, ...GPU, "RTX 4091");
  await textOf(page, "#field-gpu-error").toContain("The nearest are");
  const [first, second] = await Promise.all(
    ["gpu", "driver"].map((name) => boxOf(page, `#field-${name}-error`)),
  );
  expect(first.y + first.height).toBeLessThanOrEqual(second.y);

  await fill(page, ...GPU, "NVIDIA A100-SXM4-40GB, 580.65.06, 8.0");
  await expect
    .poll(() => Promise.all([valueOf(page, ...GPU), valueOf(page, ...DRIVER)]))
    .toEqual(["NVIDIA A100-SXM4-40GB", "580.65.06"]);
  await page.evaluate(() => (location.hash = "view=kernels&kernel=decay&gpu=A100&block=abc"));
  await textOf(page, "#field-block-error").toContain("whole numbers");
  await greens(page).toBe(0);
});

test("each figure says whose it is", async () => {
  const page = await openPage(LIBRARY, { hash: "view=kernels&gpu=11.0" });
  expect((await cellsOf(page, ".grid-body .grid-row"))[1]).toEqual([
    "decay",
    "missing",
    ...Array(7).fill("–"),
  ]);
  await page.evaluate(() => (location.hash = "view=kernels&kernel=decay&gpu=A100&registers=128"));
  await textOf(page, "[aria-label=Parameters] .card-aside").toContain("on sm_80");
  await textOf(page, ".launch-answer").toMatch(
    /largest block that launches has \d+ threads[^]*128 registers that you gave/,
  );
  await page.evaluate(() => (location.hash = "gpu=A100&driver=570"));
  await textOf(page, ".problem").toContain("r580");
  await textOf(page, ".verdict").not.toContain("Drivers");
});

test("kernels for other GPUs are quiet", async () => {
  const page = await openPage(answer("chooses.so"), { hash: "gpu=H100" });
  await textOf(page, ".verdict").toContain("Likely");
  await textOf(page, ".card-body").toContain("meant for other GPUs");
  await textOf(page, ".problem").toBe("");
  await textOf(page, ".gpu-table tbody th").not.toMatch(/^[\d.]+ *$/m);
});

test("edited PTX survives a stray paste, a change of tab and a refusal to leave", async () => {
  const page = await openPage();
  const text = `${PREAMBLE}.entry k() {}`;
  await choose(page, "k.ptx", text);
  await click(page, "link", "Diagnostics");
  await (await byRole(page, ...EDITOR)).focus();
  await press(page, "Control+End");
  await page.keyboard.type(" .entry j() {}");
  await click(page, "link", "Kernels 2");
  await page.evaluate(() => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "stray");
    document.body.dispatchEvent(new ClipboardEvent("paste", { bubbles: true, clipboardData }));
  });
  const asked = [];
  page.on("dialog", (dialog) => asked.push(dialog.type()) && dialog.dismiss());
  await click(page, "button", "Close the file");
  await page.evaluate(() => location.reload());
  await expect.poll(() => asked).toEqual(["confirm", "beforeunload"]);
  await click(page, "link", "Diagnostics");
  expect(await valueOf(page, ...EDITOR)).toBe(`${text} .entry j() {}`);
  await (await byRole(page, ...EDITOR)).focus();
  for (let presses = 0; presses < 20; presses++) await press(page, "Control+z");
  expect(await valueOf(page, ...EDITOR)).toBe(text);
});

test("a folder gets the answer of `doctor`, chosen or written, and each package opens", async () => {
  const [written, empty] = [
    await openPage(answer("venv"), { hash: "gpu=A100" }),
    await openPage(undefined, { hash: "gpu=A100" }),
  ];
  await (await empty.$("input[webkitdirectory]")).uploadFile(answer("venv"));
  const [{ packages }] = jsonOf("doctor", answer("venv"), "--gpu", "A100", "--host", "x86_64").gpus;
  for (const page of [written, empty]) {
    await textOf(page, ".verdict").toBe("Works only in part");
    await textOf(page, ".problem").toContain("_linalg");
    const rows = (await cellsOf(page, "tbody tr")).map(([name, verdict]) => [
      name,
      verdict.toLowerCase(),
    ]);
    expect(rows).toEqual(
      packages.map(({ name, version, verdict }) => [`${name} ${version}`, verdict]),
    );
    await click(page, "link", "vendor-rand");
    await textOf(page, ".verdict").toContain("Yes");
  }
});

test("several files are all read", async () => {
  const page = await openPage();
  await choose(page, [answer("ab.whl"), answer("good.so")]);
  await textOf(page, "h1, tbody th").toBe("2 files\nab.whl\ngood.so");
});

test("the Size tab has the figures and the advice of `size`, and leads down to the templates", async () => {
  const page = await openPage(answer("all.fatbin"), { hash: "view=size&gpu=H100" });
  const { rows, advice } = jsonOf("size", answer("all.fatbin"), "--gpu", "H100");
  await textOf(page, ".size-table tbody th").toBe(rows.map(({ name }) => name).join("\n"));
  for (const { what } of advice) await textOf(page, ".advice").toContain(what);
  await page.locator(".treemap > .tile").click();
  await textOf(page, ".size-table tbody th").toBe("scale\nfill\n(other)");
});

test("spills are shown, and the name stays in view on a phone", async () => {
  const page = await openPage(answer("spills.cubin"), {
    hash: "view=kernels&sort=-spills",
    width: 360,
  });
  await textOf(page, ".grid-body .cell-spills").toBe("278\n0");
  await page.$eval(".grid", (grid) => grid.scrollTo(400, 0));
  expect((await boxOf(page, "#row-0 .cell-name")).x).toBeGreaterThan(0);
  await click(page, "gridcell", "scale");
  await textOf(page, ".figures").toContain("Spills278");
});

test("long names can be told apart and searched for, and diagnostics lead to their kernels", async () => {
  const entry = (_, n) => `.entry _Z3fftI${"Lj1000E".repeat(30)}Lj${n}EEvv() .minnctapersm 2 {}\n`;
  const page = await openPage();
  await choose(page, "k.ptx", PREAMBLE + Array.from({ length: 40 }, entry).join(""));
  await click(page, "link", "Kernels 40");
  await settled(page);
  const labels = await textsOf(page, ".grid-body .cell-name");
  expect(new Set(labels).size).toBe(40);
  await fill(page, "searchbox", "", labels[1]);
  await textOf(page, ".grid-body .cell-name").toBe(labels[1]);
  await click(page, "link", "Diagnostics 40");
  await page.click("summary ::-p-text(40 warnings)");
  expect(await countOf(page, ".diagnostic")).toBe(10);
  await page.click(".kernel-link");
  await textOf(page, ".kernel-title h2").toBe(labels[0]);
});

test("a written report opens as its own results, and source code is told to compile", async () => {
  const report = join(folderWith({}), "report.html");
  spawned(["report", LIBRARY, "--output", report]);
  const page = await openPage();
  await choose(page, report);
  await textOf(page, "nav").toContain("Kernels 2");
  await choose(page, "k.cu", "__global__ void k() {}");
  await textOf(page, "[role=alert]").toContain("Compile it first");
});

test("the progress of a wheel only goes forward", async () => {
  const page = await openPage();
  await page.evaluate(() => {
    window.shares = [];
    new MutationObserver(() =>
      window.shares.push(...[...document.querySelectorAll("progress")].map(({ value }) => value)),
    ).observe(document.body, { subtree: true, attributes: true, childList: true });
  });
  const bytes = readFileSync(answer("all.fatbin"));
  await choose(
    page,
    "k.whl",
    new Packer().zip(Array.from({ length: 200 }, (_, n) => ({ name: `${n}.fatbin`, bytes }))),
  );
  const shares = await page.evaluate(() => window.shares);
  expect(shares.at(-1)).toBeGreaterThan(0);
  expect(shares).toEqual(shares.toSorted((a, b) => a - b));
});
