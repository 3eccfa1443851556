import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { expect, test } from "vitest";
import { readFixture } from "./support/fixtures.js";
import { cli, CLI, folderWith } from "./support/shell.js";

const PAGES = [
  "README.md",
  "CONTRIBUTING.md",
  ...readdirSync("docs").flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
];

function blocks(language, pages = PAGES) {
  const fence = new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, "gm");
  return pages.flatMap((page) =>
    [...readFileSync(page, "utf8").matchAll(fence)].map(([, code], index) => ({
      page,
      index,
      code,
    })),
  );
}

/** A project that has the package and vitest installed, and a kernels.ptx. */
function projectWith(files) {
  const cwd = folderWith({
    "kernels.ptx": readFixture("producers/nvcc-kernels-sm90.ptx"),
    "node_modules/.keep": "",
    ...files,
  });
  symlinkSync(resolve("."), join(cwd, "node_modules/ptx-header"));
  symlinkSync(resolve("node_modules/vitest"), join(cwd, "node_modules/vitest"));
  return cwd;
}

test.each(blocks("js").filter(({ code }) => !code.includes("vitest")))(
  "$page: example $index prints what its comments say",
  ({ code }) => {
    const said = [...code.matchAll(/console\.log\(.*\); \/\/ (.*)/g)].map(
      ([, line]) => `${line}\n`,
    );
    const cwd = projectWith({ "example.mjs": code });
    expect(
      execFileSync(process.execPath, ["example.mjs"], { cwd, encoding: "utf8", env: {} }),
    ).toBe(said.join(""));
  },
);

test.each(blocks("js").filter(({ code }) => code.includes("vitest")))(
  "$page: the golden test fails on a changed header alone",
  ({ code }) => {
    const cwd = projectWith({ "golden.test.mjs": code });
    const statusAfter = (from, to) => {
      writeFileSync(
        join(cwd, "kernels.ptx"),
        readFileSync(join(cwd, "kernels.ptx"), "latin1").replace(from, to),
      );
      return spawnSync(process.execPath, [resolve("node_modules/vitest/vitest.mjs"), "run"], {
        cwd,
        env: {},
      }).status;
    };
    expect([
      statusAfter("", ""),
      statusAfter("ret;", "exit;"),
      statusAfter(".maxntid 256", ".maxntid 128"),
    ]).toEqual([0, 0, 1]);
  },
);

test.each(blocks("console"))(
  "$page: transcript $index is what the command prints",
  async ({ code }) => {
    const [command, ...lines] = code.replace(/\.\.\.\n$/, "").split("\n");
    const shown = lines.join("\n");
    const words = command.match(/'[^']*'|\S+/g).map((word) => word.replaceAll("'", ""));
    expect((await cli(words.slice(3), { cwd: "." })).stdout.slice(0, shown.length)).toBe(shown);
  },
);

test("the guide's CI step passes, until a bound tightens", () => {
  const [record, compare] = blocks("sh", ["docs/ci.md"])
    .at(-1)
    .code.replaceAll("npx ptx-header", '"$0" "$1"')
    .split("\n");
  const cwd = projectWith({});
  const statusOf = (script) =>
    spawnSync("sh", ["-c", script, process.execPath, CLI], { cwd }).status;
  expect([statusOf(record), statusOf(compare)]).toEqual([0, 0]);
  writeFileSync(
    join(cwd, "kernels.ptx"),
    readFileSync(join(cwd, "kernels.ptx"), "latin1").replace(".maxntid 256", ".maxntid 128"),
  );
  expect(statusOf(compare)).toBe(1);
});

test("the recipe accepts today's kernels, and fails one that gets worse, with a summary", () => {
  const [look, accept, check] = blocks("sh", ["docs/ci.md"]).map(({ code }) =>
    code.replaceAll("npx ptx-header", '"$0" "$1"'),
  );
  const cwd = folderWith({
    "ptx-header.config.json": blocks("json", ["docs/ci.md"])[0].code,
    "build/k.cubin": readFixture("answers/free.cubin"),
  });
  const run = (script) =>
    spawnSync("sh", ["-ec", script, process.execPath, CLI], {
      cwd,
      env: { GITHUB_STEP_SUMMARY: "summary.md" },
      encoding: "utf8",
    });
  expect([look, accept, check].map((script) => run(script).status)).toEqual([0, 0, 0]);
  writeFileSync(join(cwd, "build/k.cubin"), readFixture("answers/spills.cubin"), "latin1");
  expect(run(check)).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^::error .*278 spill/),
  });
  expect(readFileSync(join(cwd, "summary.md"), "utf8")).toMatch(
    /### Passed[^]*### Failed[^]*`scale`/,
  );
});

test("the example config is taken", async () => {
  const cwd = folderWith({
    "ptx-header.config.json": blocks("jsonc", ["docs/configuration.md"])[0].code,
  });
  expect(await cli("lint -", { cwd, input: ".version 8.0\n.target sm_80" })).toEqual({
    status: 0,
    stdout: "",
    stderr: "",
  });
});

test.each(PAGES)("%s links only to files that exist", (page) => {
  const links = [...readFileSync(page, "utf8").matchAll(/\]\(([^)#]+)[^)]*\)/g)].map(
    ([, path]) => path,
  );
  expect(links.filter((path) => !existsSync(join(dirname(page), path)))).toEqual([]);
});
