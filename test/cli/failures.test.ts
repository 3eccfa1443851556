import {
  chmodSync,
  chownSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { globSearch } from "../../src/cli/glob.js";
import { PREAMBLE } from "../support/ptx.js";
import { cli, folderWith, shell } from "../support/shell.js";

// Work that was not done never ends in exit 0.

const many = (count, directives = "") =>
  PREAMBLE + Array.from({ length: count }, (_, n) => `.entry k${n}( ) ${directives} {}\n`).join("");
const filesOf = ({ stdout }) => JSON.parse(stdout).map(({ file }) => file);
const isRoot = process.getuid?.() === 0;

/** Root may read anything, so it runs a copy of the command as another user. */
function asAnotherUser(args, cwd, user = { uid: 65_534, gid: 65_534 }) {
  const copy = folderWith({});
  cpSync("dist", copy, { recursive: true });
  cpSync(process.execPath, join(copy, "node"));
  for (const folder of [copy, cwd]) chmodSync(folder, 0o777);
  return spawnSync(join(copy, "node"), [join(copy, "cli.cjs"), ...args], {
    cwd,
    encoding: "utf8",
    ...(isRoot && user),
  });
}

test.each([
  "format",
  "edit --set '.maxnreg 32'",
  "parse",
  "bounds",
  "bounds --format json",
  "lint --format sarif",
  "bindings --lang c",
])("%s is exit 2 when its output is cut short", (command) => {
  const cwd = folderWith({ "k.ptx": many(2000) });
  expect(shell(`ulimit -f 8; ph ${command} k.ptx > out`, { cwd })).toMatchObject({
    status: 2,
    stderr: "ptx-header: cannot write to standard output: file too large\n",
  });
});

test.runIf(existsSync("/dev/full"))("so is --help on a full disk", () => {
  expect(shell("ph --help > /dev/full").status).toBe(2);
});

test("after a closed pipe it stays quiet, finishes, and exits with the true status", () => {
  const warned = Object.fromEntries(
    [1, 2, 3].map((n) => [`${n}.ptx`, many(500, ".maxnreg 32 .maxnreg 40")]),
  );
  const cwd = folderWith({ ...warned, "z.ptx": `\xef\xbb\xbf${PREAMBLE}` });
  const statusOf = (command) =>
    shell(`ph ${command} | head -1 > /dev/null; exit \${PIPESTATUS[0]}`, { cwd });
  expect(statusOf("lint .")).toEqual({ status: 1, stdout: "", stderr: "" });
  expect(statusOf("lint --fix . 2>&1").status).toBe(0);
  expect(readFileSync(join(cwd, "z.ptx"), "latin1")).toBe(PREAMBLE);
});

test.each([".", "**/*.ptx"])(
  "in %s, a dangling link and a path that is not UTF-8 are failures",
  async (input) => {
    const cwd = folderWith({ "a.ptx": PREAMBLE });
    symlinkSync("gone", join(cwd, "dangling.ptx"));
    symlinkSync("gone", join(cwd, "unrelated"));
    const folder = Buffer.from(`${cwd}/caf\xe9`, "latin1");
    mkdirSync(folder);
    writeFileSync(Buffer.concat([folder, Buffer.from("/b.ptx")]), PREAMBLE);
    const run = await cli(["lint", input, "--format", "json"], { cwd });
    expect([run.status, filesOf(run)]).toEqual([2, ["a.ptx"]]);
    expect(run.stderr.trim().split("\n")).toEqual([
      expect.stringMatching(/dangling.ptx: no such/),
      expect.stringMatching(/b.ptx: .*not valid UTF-8/),
    ]);
  },
);

test("a folder that cannot be read is a failure, unless it is ignored", () => {
  const cwd = folderWith({
    "a.ptx": PREAMBLE,
    "closed/b.ptx": PREAMBLE,
    "ignore.json": '{ "ignore": "closed" }',
  });
  chmodSync(join(cwd, "closed"), 0);
  const runs = [[], ["--config", "ignore.json"]].map((flags) =>
    asAnotherUser(["lint", ".", ...flags], cwd),
  );
  chmodSync(join(cwd, "closed"), 0o755);
  expect(runs).toMatchObject([
    { status: 2, stderr: expect.stringContaining("closed: permission denied") },
    { status: 0, stderr: "" },
  ]);
});

test.each([".", "**/*.ptx", "*/k.ptx", "{src,.hidden}/*.ptx"])(
  "%s takes dot-folders, and a loop of links once",
  async (input) => {
    const cwd = folderWith({ "src/k.ptx": PREAMBLE, ".hidden/k.ptx": PREAMBLE });
    symlinkSync("..", join(cwd, "src/up"));
    expect(filesOf(await cli(["lint", input, "--format", "json"], { cwd }))).toEqual([
      ".hidden/k.ptx",
      "src/k.ptx",
    ]);
  },
);

test("on Windows, a backslash in a pattern separates folders", () => {
  const { root, takes } = globSearch("dir\\sub\\*.ptx", "\\");
  expect([root, takes("k.ptx")]).toEqual(["dir/sub", true]);
});

test.each([
  "lint --fix <(cat k.ptx)",
  "lint --fix pipe",
  "format --write pipe",
  "edit pipe --unset maxnreg --write",
])("%s is refused before anything is read", (command) => {
  expect(
    shell(`mkfifo pipe; ph ${command}`, { cwd: folderWith({ "k.ptx": PREAMBLE }) }),
  ).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("not a regular file"),
  });
});

test("a file with a long name in CJK is rewritten", async () => {
  const name = `${"核".repeat(80)}.ptx`;
  const cwd = folderWith({ [name]: many(1) });
  expect([(await cli(["format", "--write", name], { cwd })).status, readdirSync(cwd)]).toEqual([
    0,
    [name],
  ]);
});

test.runIf(isRoot && existsSync("/usr/bin/setpriv"))(
  "a member of a file's group keeps the group",
  () => {
    const cwd = folderWith({ "k.ptx": many(1) });
    cpSync("dist", join(cwd, "dist"), { recursive: true });
    cpSync(process.execPath, join(cwd, "node"));
    chmodSync(cwd, 0o777);
    chownSync(join(cwd, "k.ptx"), 1234, 4321);
    chmodSync(join(cwd, "k.ptx"), 0o664);
    expect(
      shell(
        "setpriv --reuid 2345 --regid 2345 --groups 4321 ./node dist/cli.cjs format --write k.ptx",
        { cwd },
      ).status,
    ).toBe(0);
    expect(statSync(join(cwd, "k.ptx"))).toMatchObject({ uid: 2345, gid: 4321 });
  },
);

test.each([
  [
    "damaged",
    (folder, cache) => writeFileSync(cache, readFileSync(cache).fill(0x41, 2000, 60_000)),
  ],
  ["unreadable", (folder, cache) => shell(`rm '${cache}'; mkdir '${cache}'`)],
  [
    "stale",
    (folder) =>
      shell("sed -i 's/and --max-warnings allows/AND --max-warnings allows/' main.cjs", {
        cwd: folder,
      }),
  ],
])("a %s code cache is not used", (state, spoil) => {
  const cwd = folderWith({ "k.ptx": many(1, ".maxnreg 8") });
  cpSync("dist", cwd, { recursive: true });
  for (const name of readdirSync(cwd).filter((file) => file.endsWith(".cache"))) {
    spoil(cwd, join(cwd, name));
  }
  const { status, stderr } = spawnSync(
    process.execPath,
    ["cli.cjs", "lint", "k.ptx", "--max-warnings", "0"],
    { cwd, encoding: "utf8" },
  );
  const isStale =
    state === "stale" && readFileSync(join(cwd, "main.cjs"), "utf8").includes("AND --max");
  expect([status, stderr]).toEqual([
    1,
    `ptx-header: 1 warning, ${isStale ? "AND" : "and"} --max-warnings allows 0\n`,
  ]);
});
