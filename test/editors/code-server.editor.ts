import { execFileSync, spawn } from "node:child_process";
import { delimiter, dirname, join, resolve } from "node:path";
import { launch } from "puppeteer-core";
import { expect, onTestFinished, test } from "vitest";
import { readFixture } from "../support/fixtures.js";
import { folderWith } from "../support/shell.js";
import { findProgram } from "../support/find-program.js";

const SCALE = `.version 8.8
.target sm_80
.address_size 64

.visible .entry _Z5scalePffi(
  .param .u64 data,
  .param .f32 factor,
  .param .u32 count
)
.maxntid 512
.minnctapersm 3
.reqnctapercluster 2
{
  .reg .b32 %r<2>;
  ld.param.u32 %r1, [count];
  ret;
}
`;

const SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.activityBar.location": "hidden",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "editor.minimap.enabled": false,
  "breadcrumbs.enabled": false,
  "editor.hover.above": false,
  "chat.disableAIFeatures": true,
  "extensions.autoCheckUpdates": false,
};

const withError = (name) =>
  readFixture(`producers/${name}`).replace(/(?<=\.entry [^{]*\))(?=\s*[.{])/, " .noreturn");

test("with the .vsix, VS Code shows an error and fixes it", async () => {
  const home = folderWith({
    "data/User/settings.json": JSON.stringify(SETTINGS),
    "project/ptx-header.config.json": '{ "gpu": ["A100", "H100"] }',
    "project/scale.ptx": SCALE,
    "project/more/nvcc.ptx": withError("nvcc-kernels-sm90.ptx"),
    "project/more/triton.ptx": withError("triton-saxpy-sm80.ptx"),
    "project/more/ptx-header.config.json": "{}",
  });
  const program = findProgram("CODE_SERVER", "code-server");
  // Its script wants the Node that was installed beside it.
  const env = { PATH: dirname(program) + delimiter + process.env.PATH, HOME: home };
  const folders = [
    "--user-data-dir",
    join(home, "data"),
    "--extensions-dir",
    join(home, "extensions"),
  ];
  execFileSync(program, [...folders, "--install-extension", resolve("ptx-header.vsix")], { env });
  const quiet = [
    "--auth=none",
    "--disable-telemetry",
    "--disable-update-check",
    "--disable-workspace-trust",
  ];
  const server = spawn(program, [...folders, ...quiet, "--bind-addr=127.0.0.1:0"], {
    env,
    detached: true,
  });
  onTestFinished(() => void process.kill(-Number(server.pid)));
  let log = "";
  server.stdout.on("data", (text) => (log += text));
  await expect.poll(() => log).toMatch(/listening on http/);

  const browser = await launch({
    executablePath: findProgram("CHROMIUM", "chromium", "chromium-browser"),
    args: ["--no-sandbox", "--disable-gpu"],
  });
  const page = await browser.newPage();
  onTestFinished(() => browser.close());
  await page.setViewport({ width: 900, height: 460 });
  const [url] = /http:\S+/.exec(log);
  const textOf = (selector) =>
    expect.poll(() =>
      page.$$eval(selector, (all) =>
        all.map((each) => each.innerText.replaceAll("\xa0", " ")).join("\n"),
      ),
    );
  const errors = () =>
    expect.poll(() =>
      page
        .$eval("[id='status.problems']", (each) => each.innerText.trim().split(/\s+/)[0])
        .catch(() => ""),
    );
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.down(key);
    for (const key of keys.reverse()) await page.keyboard.up(key);
  };

  await page.goto(`${url}?ew=true`);
  await errors().toBe("0");
  for (const name of ["more/nvcc.ptx", "more/triton.ptx", "scale.ptx"]) {
    await press("Control", "p");
    await page.locator(".quick-input-box input").fill(join(home, "project", name));
    await textOf(".quick-input-list .label-name").toContain(name.split("/").at(-1));
    await press("Enter");
    await errors().toBe("1");
    if (name === "scale.ptx") {
      await textOf(".view-line").toContain("offset 12");
      await page.locator(".view-line span span::-p-text(_Z5scale)").hover();
      await textOf(".monaco-hover").toMatch(/scale\(float\*, float, int\)[^]*H100/);
      // The picture of docs/editors.md.
      if (process.env.PICTURE) await page.screenshot({ path: process.env.PICTURE });
    }
    await page.click(".monaco-editor .view-line");
    await press("F8");

    await textOf(".marker-widget").toMatch(/header\/misplaced-directive|module\/|arch\//);
    await press("Escape");
    await press("Control", ".");
    await textOf(".action-widget").toMatch(/Remove|Raise|Change/);
    await press("Enter");
    await errors().toBe("0");
    await press("Control", "s");
    await expect.poll(() => page.$(".tab.dirty")).toBe(null);
  }
});
