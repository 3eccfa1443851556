import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Packer } from "../support/packer.js";
import { folderWith, spawned } from "../support/shell.js";
import {
  answer,
  binary,
  cellsOf,
  choose,
  jsonOf,
  openPage,
  PREAMBLE,
  settled,
  textOf,
} from "./browser.js";

const LIBRARY = binary("one-kernel-lacks-arch.so");
const gpuField = (page) => page.getByRole("combobox", { name: "Your GPU" });
const driverField = (page) => page.getByRole("textbox", { name: "Driver" });
const greens = (page) => expect.poll(() => page.locator("main .good, main canvas").count());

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
  await page.getByRole("link", { name: "9.0 H100" }).click();
  await gpuField(page).fill("GTX 1080");
  await textOf(page, ".verdict").toContain("No kernel loads");
  await page.getByRole("link", { name: "11.0 Jetson Thor" }).click();
  await page.getByRole("link", { name: "List all missing kernels" }).click();
  await textOf(page, ".grid-body .cell-name").toBe("decay");
  expect(await gpuField(page).inputValue()).toBe("GTX 1080");
  await page.getByRole("gridcell", { name: "decay" }).click();
  await gpuField(page).fill("A100");
  await page.goBack();
  await textOf(page, ".kernels .card-foot").toContain("8.0 (A100)");
  expect(await gpuField(page).inputValue()).toBe("A100");
});

test("a field that is not valid gets no answer, and its error is not covered", async () => {
  const page = await openPage(LIBRARY, { hash: "gpu=A100" });
  await driverField(page).fill("12.8");
  await textOf(page, "#field-driver-error").toContain("is a CUDA version");
  await greens(page).toBe(0);
  await gpuField(page).fill("RTX 4091");
  await textOf(page, "#field-gpu-error").toContain("The nearest are");
  const [first, second] = await Promise.all(
    ["gpu", "driver"].map((name) => page.locator(`#field-${name}-error`).boundingBox()),
  );
  expect(first.y + first.height).toBeLessThanOrEqual(second.y);

  await gpuField(page).fill("NVIDIA A100-SXM4-40GB, 580.65.06, 8.0");
  await expect
    .poll(() => Promise.all([gpuField(page).inputValue(), driverField(page).inputValue()]))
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
    /largest block that launches has \d+ threads.*128 registers that you gave/,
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
  const editor = page.getByRole("textbox", { name: "PTX text" });
  await page.getByRole("link", { name: "Diagnostics" }).click();
  await editor.press("Control+End");
  await editor.pressSequentially(" .entry j() {}");
  await page.getByRole("link", { name: "Kernels 2" }).click();
  await page.evaluate(() => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "stray");
    document.body.dispatchEvent(new ClipboardEvent("paste", { bubbles: true, clipboardData }));
  });
  const asked = [];
  page.on("dialog", (dialog) => asked.push(dialog.type()) && dialog.dismiss());
  await page.getByRole("button", { name: "Close the file" }).click();
  await page.evaluate(() => location.reload());
  await expect.poll(() => asked).toEqual(["confirm", "beforeunload"]);
  await page.getByRole("link", { name: "Diagnostics" }).click();
  expect(await editor.inputValue()).toBe(`${text} .entry j() {}`);
  for (let presses = 0; presses < 20; presses++) await editor.press("Control+z");
  expect(await editor.inputValue()).toBe(text);
});

test("a folder gets the answer of `doctor`, chosen or written, and each package opens", async () => {
  const [written, empty] = [
    await openPage(answer("venv"), { hash: "gpu=A100" }),
    await openPage(undefined, { hash: "gpu=A100" }),
  ];
  await empty.locator("input[webkitdirectory]").setInputFiles(answer("venv"));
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
    await page.getByRole("link", { name: "vendor-rand" }).click();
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
  await page.locator(".treemap > .tile").first().click();
  await textOf(page, ".size-table tbody th").toBe("scale\nfill\n(other)");
});

test("spills are shown, and the name stays in view on a phone", async () => {
  const page = await openPage(answer("spills.cubin"), {
    hash: "view=kernels&sort=-spills",
    viewport: { width: 360, height: 800 },
  });
  await textOf(page, ".grid-body .cell-spills").toBe("278\n0");
  await page.locator(".grid").evaluate((grid) => grid.scrollTo(400, 0));
  expect((await page.locator("#row-0 .cell-name").boundingBox()).x).toBeGreaterThan(0);
  await page.getByRole("gridcell", { name: "scale" }).click();
  await textOf(page, ".figures").toContain("Spills278");
});

test("long names can be told apart and searched for, and diagnostics lead to their kernels", async () => {
  const entry = (_, n) => `.entry _Z3fftI${"Lj1000E".repeat(30)}Lj${n}EEvv() .minnctapersm 2 {}\n`;
  const page = await openPage();
  await choose(page, "k.ptx", PREAMBLE + Array.from({ length: 40 }, entry).join(""));
  await page.getByRole("link", { name: "Kernels 40" }).click();
  await settled(page);
  const labels = await page.locator(".grid-body .cell-name").allTextContents();
  expect(new Set(labels).size).toBe(40);
  await page.getByRole("searchbox").fill(labels[1]);
  await textOf(page, ".grid-body .cell-name").toBe(labels[1]);
  await page.getByRole("link", { name: "Diagnostics 40" }).click();
  await page.getByText("40 warnings", { exact: true }).click();
  expect(await page.locator(".diagnostic").count()).toBe(10);
  await page.locator(".kernel-link").first().click();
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
