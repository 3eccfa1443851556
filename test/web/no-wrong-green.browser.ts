import { join } from "node:path";
import { expect, test } from "vitest";
import { FIXTURES } from "../support/fixtures.js";
import { Packer } from "../support/packer.js";
import { bytesOf } from "../support/ptx.js";
import { folderWith } from "../support/shell.js";
import {
  answer,
  byRole,
  cellsOf,
  choose,
  click,
  countOf,
  fill,
  openPage,
  PREAMBLE,
  press,
  settled,
  textOf,
  textsOf,
  valueOf,
} from "./browser.js";

const GOOD = bytesOf("answers/good.so");

const paste = (page, selector, text) =>
  page.$eval(
    selector,
    (element, pasted) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", pasted);
      element.dispatchEvent(
        new ClipboardEvent("paste", { bubbles: true, cancelable: true, clipboardData }),
      );
    },
    text,
  );

/** As from a file manager, and so with the browser's own rules for a page on disk. */
async function drop(page, path) {
  const session = await page.createCDPSession();
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", {
      type,
      x: 300,
      y: 300,
      data: { items: [], files: [path], dragOperationsMask: 1 },
    });
  }
  await settled(page);
}

const fields = async (page) => [
  await valueOf(page, "combobox", "Your GPU"),
  await valueOf(page, "textbox", "Driver"),
];

test("a line that is typed gives its driver, and a second driver is refused", async () => {
  const page = await openPage(answer("good.so"));
  await page.type("#field-gpu", "A100, 535");
  await textOf(page, ".verdict").toContain("No kernel loads");
  await press(page, "Tab");
  expect(await fields(page)).toEqual(["A100", "535"]);
  await fill(page, "combobox", "Your GPU", "");
  await page.type("#field-gpu", "A100, 580");
  await textOf(page, ".field-error").toContain("Keep one");
  expect(await countOf(page, ".verdict")).toBe(0);
});

test("two lines that are pasted over a value name two GPUs", async () => {
  const page = await openPage(answer("good.so"), { hash: "gpu=B200&driver=590" });
  await paste(page, "#field-gpu", "NVIDIA A100-SXM4-40GB, 580.65.06\nTesla T4, 580.65.06\n");
  expect(await fields(page)).toEqual(["NVIDIA A100-SXM4-40GB, Tesla T4", "580.65.06"]);
  await textOf(page, ".verdict strong").toBe("Yes: all kernels load\nNo kernel loads");
});

test("a folder that is dropped is read, and all that was passed over is named", async () => {
  const folder = folderWith({
    "good.so": GOOD,
    "empty.so": "",
    "lfs.so": "version https://git-lfs.github.com/spec/v1\n",
    "page.whl": "<!DOCTYPE html><p>404",
    "k.cu": "__global__ void k() {}",
    "dist/k.whl": new Packer().zip([{ name: "k.so", bytes: GOOD }]),
  });
  const page = await openPage(undefined, { hash: "gpu=A100" });
  await drop(page, folder);
  await textOf(page, ".verdict").toBe("Cannot tell");
  const [text] = await textsOf(page, "main");
  for (const name of ["empty.so", "lfs.so", "page.whl", "k.cu", "dist/k.whl"]) {
    expect(text).toContain(name);
  }
});

test.each([
  { "e-1.dist-info/direct_url.json": '{ "url": "file:///e", "dir_info": { "editable": true } }' },
  { "e-1.dist-info/RECORD": "e/linked.so,,\n" },
])("an environment with a part that a browser cannot follow is unknown (%#)", async (files) => {
  const page = await openPage(undefined, { hash: "gpu=A100" });
  await drop(page, folderWith({ ...files, "k/k.so": GOOD }));
  await textOf(page, ".verdict").toBe("Cannot tell");
  await textOf(page, ".problem").toContain("ptx-header doctor");
});

test("an x86-64 library is not yes on a DGX Spark", async () => {
  const fatbin = bytesOf("binaries/cuda13.2-sm120.cubin");
  const library = new Packer().elf([{ name: ".rodata", bytes: fatbin }]);
  const page = await openPage(join(folderWith({ "k.so": library }), "k.so"), {
    hash: "gpu=RTX+5090",
  });
  await textOf(page, ".verdict strong").toMatch(/^Yes/);
  await fill(page, "combobox", "Your GPU", "DGX Spark");
  await textOf(page, ".verdict strong").toBe("No kernel loads");
  await textOf(page, "tr.selected .status").toBe("No");
});

test("a damaged file has no bar, and is never partly with none", async () => {
  const page = await openPage(answer("cut.fatbin"), { hash: "driver=570" });
  const rows = await cellsOf(page, ".gpu-table tbody tr");
  expect(
    rows.filter(([, verdict, kernels]) => verdict === "Partly" && kernels.startsWith("none")),
  ).toEqual([]);
  await fill(page, "textbox", "Driver", "");
  await textOf(page, ".gpu-table").toContain("Unknown");
  expect(await countOf(page, "tr:has(.status.unknown) .coverage")).toBe(0);
});

test("a launch that is not clear, or that no block can make, is not green", async () => {
  const page = await openPage(answer("free.cubin"), { hash: "view=kernels&kernel=scale&gpu=A100" });
  await textOf(page, ".launch-answer").toContain("largest block");
  expect(
    await page.$eval(".charts", (charts) => charts.getBoundingClientRect().bottom),
  ).toBeLessThanOrEqual(800);
  await fill(page, "textbox", "Dynamic shared", "1M");
  await textOf(page, ".verdict").toContain("Does not launch");
  await textOf(page, ".launch-answer").not.toContain("largest block");
  await fill(page, "textbox", "Registers", "0");
  await textOf(page, ".launch").toContain("at least 1 register");
  await fill(page, "textbox", "Block", "1,024");
  await textOf(page, ".field-error").toMatch(/1024.*1x24/);
});

test("kernels that are not linked get a note, and the detail has the list's figures", async () => {
  const packer = new Packer();
  const library = packer.elf([
    {
      name: ".nv_fatbin",
      bytes: packer.fatbin([
        { kind: "cubin", sm: 80, payload: bytesOf("answers/spills.cubin") },
        { kind: "cubin", sm: 86, payload: bytesOf("answers/free.cubin") },
      ]),
    },
    { name: ".rodata", bytes: bytesOf("separable/caller.cubin") },
  ]);
  const page = await openPage(join(folderWith({ "k.so": library }), "k.so"), {
    hash: "view=kernels&search=scale",
  });
  await textOf(page, ".card-foot").toContain("Not listed: 4 kernels");
  await textOf(page, ".grid-body .cell-spills").toBe("278");
  await page.click(".grid-body .grid-row");
  await textOf(page, ".figures").toContain("Spills278");
});

test("no name is cut off at 800 px, and namesakes show their library", async () => {
  const kernels = [1, 2].map((n) => `.entry ${"long_name_".repeat(12)}${n}() {}`).join("\n");
  const wheel = new Packer().zip(
    ["a/one.ptx", "a/two.ptx"].map((name) => ({ name, bytes: Buffer.from(PREAMBLE + kernels) })),
  );
  const page = await openPage(join(folderWith({ "k.whl": wheel }), "k.whl"), {
    hash: "view=kernels",
    width: 800,
  });
  await textOf(page, ".grid-body .cell-name").toContain("two.ptx");
  expect(new Set(await textsOf(page, ".grid-body .cell-name")).size).toBe(4);
  expect(
    await page.$$eval(
      ".grid-body .cell-name > span",
      (all) => all.filter((each) => each.scrollHeight > each.clientHeight + 1).length,
    ),
  ).toBe(0);
});

test("the editor keeps its text, takes a paste beside it, and says why a large one has none", async () => {
  const page = await openPage();
  await click(page, "button", "Paste PTX");
  await byRole(page, "textbox", "PTX text");
  await paste(page, "main", `${PREAMBLE}.entry k() {}`);
  await textOf(page, "nav").toContain("Kernels 1");
  const unreadable = "<!doctype html><title>ptx-header</title>";
  await fill(page, "textbox", "PTX text", unreadable);
  await textOf(page, "[role=alert]").toContain("Cannot read this text");
  expect(await valueOf(page, "textbox", "PTX text")).toBe(unreadable);
  await fill(page, "textbox", "PTX text", "");
  await textOf(page, "main").toContain("Nothing to check yet");
  await paste(page, "main", PREAMBLE + "// A line.\n".repeat(100_000));
  await textOf(page, "main").toContain("over 1 MB");
});

test("Back finds a rule's group still open", async () => {
  const kernels = Array.from({ length: 11 }, (_, n) => `.entry k${n}() .minnctapersm 2 {}`).join(
    "\n",
  );
  const page = await openPage(join(folderWith({ "k.ptx": PREAMBLE + kernels }), "k.ptx"), {
    hash: "view=diagnostics",
  });
  await page.click(".rule-group summary");
  await expect.poll(() => page.url()).toContain("toggled");
  await page.click(".kernel-link");
  await textOf(page, ".kernel-title h2").toBe("k0");
  await page.goBack();
  await expect.poll(() => countOf(page, ".rule-group[open]")).toBe(1);
});

test("the size view leads to the largest template, and warns where nothing loads", async () => {
  const page = await openPage(answer("good.so"), { hash: "view=size&gpu=T4" });
  await textOf(page, ".callout").toContain("Nothing in this file loads");
  const [name] = await textsOf(page, ".template-table a");
  await page.click(".template-table a");
  await textOf(page, ".grid-body").toContain(name);
});

test.each([
  ["other-major", /ops 1\.0 ops\/_C\.so.*libcudnn\.so\.8/],
  ["cpu-only", /torch 2\.8\.0\+cpu.*CPU build/],
])("the host's cause in %s shows with its package and library", async (name, text) => {
  const page = await openPage(join(FIXTURES, "trust", name), { hash: "gpu=H100" });
  await textOf(page, ".verdict").toBe("Does not work");
  await textOf(page, ".problem").toMatch(text);
});

test("a fix applies with a click, and can be undone", async () => {
  const text = `${PREAMBLE}/* \u{1f680} */ .func f() .maxntid 256 {}\n`;
  const page = await openPage(undefined, { hash: "view=diagnostics" });
  await choose(page, "k.ptx", Buffer.from(text.replaceAll("\n", "\r\n")));
  await click(page, "link", "Diagnostics");
  await click(page, "button", /^Remove.*maxntid/);
  expect(await valueOf(page, "textbox", "PTX text")).toBe(text.replace(" .maxntid 256", ""));
  await textOf(page, ".diagnostics").not.toContain("misplaced-directive");
  await click(page, "button", "Undo");
  expect(await valueOf(page, "textbox", "PTX text")).toBe(text);
  await textOf(page, ".diagnostics").toContain("misplaced-directive");
});
