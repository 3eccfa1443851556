import { findBrowser } from "./find-browser.js";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { afterAll, expect, onTestFinished } from "vitest";
import { FIXTURES } from "../support/fixtures.js";
import { spawned, folderWith } from "../support/shell.js";

export const PREAMBLE = ".version 8.0\n.target sm_80\n.address_size 64\n";

export const binary = (name) => join(FIXTURES, "binaries", name);

export const answer = (name) => join(FIXTURES, "answers", name);

const browser = await chromium.launch({
  executablePath: findBrowser("CHROMIUM", "chromium", "chromium-browser"),
  args: ["--disable-gpu", "--disable-quic"],
});
afterAll(() => browser.close());

/**
 * Opens from disk the page that `report` writes for a file, or the empty page. The test fails if
 * the page makes a request, throws, or logs an error such as a breach of its security policy.
 */
export async function openPage(file, { hash = "", allowsErrors = false, ...options } = {}) {
  const output = join(folderWith({}), "report.html");
  spawned(["report", ...(file ? [file] : []), "--output", output]);
  const url = pathToFileURL(output).href;
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...options });
  const page = await context.newPage();
  const problems = [];
  context.on("request", (request) => {
    if (![url, "blob:"].some((own) => request.url().startsWith(own))) problems.push(request.url());
  });
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => {
    if (message.type() === "error" && !allowsErrors) problems.push(message.text());
  });
  onTestFinished(async () => {
    await context.close();
    expect(problems).toEqual([]);
  });
  await page.goto(`${url}#${hash}`);
  await settled(page);
  return page;
}

/** Waits until every question has its answer on the screen. */
export async function settled(page) {
  await page.waitForFunction(async () => {
    for (let frames = 0; frames < 2; frames++) await new Promise(requestAnimationFrame);
    return true;
  });
  await expect.poll(() => page.locator("[aria-busy=true]").count()).toBe(0);
}

/** Chooses a file by its path, or by its name and bytes. */
export async function choose(page, name, bytes) {
  const file = bytes === undefined ? name : { name, mimeType: "", buffer: Buffer.from(bytes) };
  await page.locator("input[type=file]").first().setInputFiles(file);
  await settled(page);
}

export const textOf = (page, selector) =>
  expect.poll(async () => (await page.locator(selector).allTextContents()).join("\n"));

/** The text of each cell of each row. */
export const cellsOf = (page, rows) =>
  page
    .locator(rows)
    .evaluateAll((all) =>
      all.map((row) => [...row.children].map((cell) => cell.textContent.trim())),
    );

export const jsonOf = (...args) => JSON.parse(spawned([...args, "--format", "json"]).stdout)[0];
