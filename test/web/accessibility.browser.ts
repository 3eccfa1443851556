import axe from "axe-core";
import { expect, test } from "vitest";
import {
  answer,
  binary,
  byRole,
  choose,
  click,
  openPage,
  press,
  settled,
  textOf,
} from "./browser.js";

const VIEWS = [
  "",
  "gpu=T4&driver=570",
  "view=kernels&gpu=H100",
  "view=kernels&search=nothing",
  "view=kernels&kernel=tiled_matmul",
  "view=kernels&kernel=tiled_matmul&block=512",
  "view=diagnostics",
  "gpu=RTX+4091&driver=12.8",
  "view=size",
];

test.each([
  ["light", 1280],
  ["dark", 1280],
  ["light", 360],
  ["dark", 360],
])("each view is accessible and fits, in the %s theme at %i pixels", async (colorScheme, width) => {
  const page = await openPage(undefined, { colorScheme, width });
  await page.evaluate(axe.source);
  const check = async (view) => {
    await settled(page);
    const found = await page.evaluate(async () => ({
      violations: (await window.axe.run()).violations.flatMap(({ id, nodes }) =>
        nodes.map(({ html }) => `${id}: ${html}`),
      ),
      overflow: document.documentElement.scrollWidth - innerWidth,
      clipped: [...document.querySelectorAll(".card")]
        .filter((card) => card.scrollWidth > card.clientWidth)
        .map((card) => card.ariaLabel),
    }));
    expect(found, view).toEqual({ violations: [], overflow: 0, clipped: [] });
  };

  await check("the first screen");
  await click(page, "button", "Try an example");
  await textOf(page, "h1").toBe("example.ptx");
  for (const hash of VIEWS) {
    await page.evaluate((to) => (location.hash = to), hash);
    await check(hash);
  }
  await choose(page, binary("one-kernel-lacks-arch.so"));
  await click(page, "link", "11.0 Jetson Thor");
  await check("some kernels");
  await choose(page, "letter.txt", "Dear reader,");
  await check("a bad file");
  await choose(page, [answer("all.fatbin"), answer("forgotten.so")]);
  for (const hash of [
    "",
    "gpu=H100",
    "package=0&view=size&gpu=H100",
    "package=0&view=size&within=0",
  ]) {
    await page.evaluate((to) => (location.hash = to), hash);
    await check(hash);
  }
});

test("the keyboard alone leads from the first screen to a launch", async () => {
  const page = await openPage();
  const tabTo = async (role, name, key = "Tab") => {
    const target = await byRole(page, role, name);
    for (let presses = 0; presses < 60; presses++) {
      if (await target.evaluate((element) => element === document.activeElement)) return;
      await press(page, key);
    }
    throw new Error(`${key} does not reach ${role} ${name}`);
  };
  await tabTo("button", "Use the dark theme");
  await page.keyboard.press("Enter");
  await expect.poll(() => page.$eval("html", ({ dataset }) => dataset.theme)).toBe("dark");
  await tabTo("button", "Try an example");
  await page.keyboard.press("Enter");
  await tabTo("link", "7.5 T4");
  await page.keyboard.press("Enter");
  await textOf(page, ".verdict").toContain("No kernel loads");
  await tabTo("link", "Kernels 4", "Shift+Tab");
  await page.keyboard.press("Enter");
  await tabTo("grid");
  for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await tabTo("textbox", "Block");
  await page.keyboard.type("2048");
  await textOf(page, ".kernel-title h2, .verdict").toMatch(/^saxpy\nDoes not launch/);
});
