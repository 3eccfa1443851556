import { findProgram } from "../support/find-program.js";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { launch } from "puppeteer-core";
import { afterAll, expect, onTestFinished, vi } from "vitest";
import { FIXTURES } from "../support/fixtures.js";
import { spawned, folderWith } from "../support/shell.js";

export const PREAMBLE = ".version 8.0\n.target sm_80\n.address_size 64\n";

export const binary = (name) => join(FIXTURES, "binaries", name);

export const answer = (name) => join(FIXTURES, "answers", name);

const browser = await launch({
  executablePath: findProgram("CHROMIUM", "chromium", "chromium-browser"),
  // The sandbox does not start as root, as in a container.
  args: ["--no-sandbox", "--disable-gpu", "--disable-quic"],
});
afterAll(() => browser.close());

/**
 * Opens from disk the page that `report` writes for a file, or the empty page. The test fails if
 * the page makes a request, throws, or logs an error such as a breach of its security policy.
 */
export async function openPage(
  file,
  { hash = "", allowsErrors = false, colorScheme = "light", width = 1280 } = {},
) {
  const output = join(folderWith({}), "report.html");
  spawned(["report", ...(file ? [file] : []), "--output", output]);
  const url = pathToFileURL(output).href;
  const context = await browser.createBrowserContext();
  const page = await context.newPage();
  await page.setViewport({ width, height: 800 });
  await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: colorScheme }]);
  const problems = [];
  page.on("request", (request) => {
    if (![url, "blob:", "data:"].some((own) => request.url().startsWith(own))) {
      problems.push(request.url());
    }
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
  await page.evaluate(async () => {
    for (let frames = 0; frames < 2; frames++) await new Promise(requestAnimationFrame);
  });
  await expect.poll(() => countOf(page, "[aria-busy=true]")).toBe(0);
}

/** Chooses files by their paths, or one by its name and bytes. */
export async function choose(page, name, bytes) {
  const paths = bytes === undefined ? [name].flat() : [join(folderWith({ [name]: bytes }), name)];
  await (await page.$("input[type=file]")).uploadFile(...paths);
  await settled(page);
}

/** What a screen reader is given with a role, and with a name that has this text or pattern. */
export async function allByRole(page, role, name = "") {
  const flat = (node) => [node, ...(node.children ?? []).flatMap(flat)];
  const fits = (text) => (name instanceof RegExp ? name.test(text) : text.includes(name));
  return flat(await page.accessibility.snapshot({ interestingOnly: false })).filter(
    (node) => node.role === role && fits((node.name ?? "").replaceAll(/\s+/g, " ").trim()),
  );
}

/** Waits until there is exactly one such element. */
export const byRole = (page, role, name) =>
  vi.waitFor(async () => {
    await settled(page);
    const found = await allByRole(page, role, name);
    expect(found.length, `${role} ${name}`).toBe(1);
    return found[0].elementHandle();
  }, 30_000);

export const click = async (page, role, name) => (await byRole(page, role, name)).click();

/** Replaces the text of a field in one step, as a paste does. */
export async function fill(page, role, name, text) {
  const field = await byRole(page, role, name);
  await field.focus();
  await field.evaluate((element) => element.select());
  await (text ? page.keyboard.sendCharacter(text) : page.keyboard.press("Delete"));
}

export const valueOf = async (page, role, name) =>
  (await byRole(page, role, name)).evaluate(({ value }) => value);

/** A key, or several at once as in `Shift+Tab`. */
export async function press(page, chord) {
  const keys = chord.split("+");
  for (const key of keys) await page.keyboard.down(key);
  for (const key of keys.toReversed()) await page.keyboard.up(key);
}

export const textsOf = (page, selector) =>
  page.$$eval(selector, (all) => all.map(({ textContent }) => textContent));

export const countOf = async (page, selector) => (await textsOf(page, selector)).length;

export const textOf = (page, selector) =>
  expect.poll(async () => (await textsOf(page, selector)).join("\n"));

/** The text of each cell of each row. */
export const cellsOf = (page, rows) =>
  page.$$eval(rows, (all) =>
    all.map((row) => [...row.children].map((cell) => cell.textContent.trim())),
  );

export const jsonOf = (...args) => JSON.parse(spawned([...args, "--format", "json"]).stdout)[0];
