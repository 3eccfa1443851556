import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { launch } from "puppeteer-core";
import { expect, onTestFinished, test } from "vitest";
import { FIXTURES } from "../support/fixtures.js";
import { folderWith, spawned } from "../support/shell.js";
import { findProgram } from "../support/find-program.js";

const WHEEL = join(FIXTURES, "binaries", "demo-1.0-py3-none-linux_x86_64.whl");

test("Firefox opens the example, a wheel, and a written report", async () => {
  const cwd = folderWith({});
  spawned("report --output empty.html", { cwd });
  spawned(["report", WHEEL, "--output", "written.html"], { cwd });
  const browser = await launch({
    browser: "firefox",
    executablePath: findProgram("FIREFOX", "firefox-esr", "firefox"),
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const open = (name) => page.goto(`${pathToFileURL(join(cwd, name)).href}#gpu=H100`);
  const shown = () =>
    expect.poll(() =>
      page.$$eval("h1, .verdict strong", (all) =>
        all.map(({ textContent }) => textContent).join("\n"),
      ),
    );

  await open("empty.html");
  await page.$$eval("button", (all) =>
    all.find(({ textContent }) => textContent === "Try an example").click(),
  );
  await shown().toBe("example.ptx\nYes: all kernels load");
  await (await page.$("input[type=file]")).uploadFile(WHEEL);
  await shown().toMatch(/^demo-1.0.*whl\nYes: all kernels load$/);
  await open("written.html");
  await shown().toMatch(/\/demo-1.0.*whl\nYes: all kernels load$/);
});
