import { spawnSync } from "node:child_process";
import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { format } from "../../src/index.js";
import { PREAMBLE } from "../support/ptx.js";
import { cli, CLI, folderWith } from "../support/shell.js";

const UNTIDY = `${PREAMBLE}// \xe9\r\n.entry a( ) {}\r\n.entry b( ) .maxntid 0x20 {}\r\n`;
const read = (cwd, file = "k.ptx") => readFileSync(join(cwd, file), "latin1");

test("edit changes the kernels that match, and no other byte", async () => {
  const cwd = folderWith({ "k.ptx": UNTIDY });
  const args = ["edit", "k.ptx", "--kernel", "b*", "--unset", "maxntid", "--set", ".maxnreg 64"];
  const expected = UNTIDY.replace(".maxntid 0x20", ".maxnreg 64");
  expect([(await cli(args, { cwd })).stdout, read(cwd)]).toEqual([expected, UNTIDY]);
  expect([(await cli([...args, "--write"], { cwd })).status, read(cwd)]).toEqual([0, expected]);
});

test("an edit that would add an error leaves the file as it was", async () => {
  const cwd = folderWith({ "k.ptx": UNTIDY });
  expect(await cli(["edit", "k.ptx", "--set", ".reqntid 32", "--write"], { cwd })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("cannot both"),
  });
  expect(read(cwd)).toBe(UNTIDY);
});

test("lint --fix says what it fixed and what remains", async () => {
  const cwd = folderWith({ "k.ptx": `\xef\xbb\xbf${PREAMBLE}.entry k() .maxnreg 0 {}` });
  expect(await cli("lint k.ptx --fix", { cwd })).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("header/zero-bound"),
    stderr: "k.ptx:1:1: fixed syntax/byte-order-mark\n",
  });
  expect(read(cwd)).toBe(`${PREAMBLE}.entry k() .maxnreg 0 {}`);
});

test("a write follows a symlink, keeps the mode, and is skipped when nothing changes", async () => {
  const cwd = folderWith({ "k.ptx": UNTIDY });
  chmodSync(join(cwd, "k.ptx"), 0o666);
  symlinkSync("k.ptx", join(cwd, "link.ptx"));
  expect((await cli("format link.ptx --write", { cwd })).status).toBe(0);
  const { mode, ino, mtimeMs } = statSync(join(cwd, "k.ptx"));
  expect([read(cwd), mode & 0o777, lstatSync(join(cwd, "link.ptx")).isSymbolicLink()]).toEqual([
    format(UNTIDY),
    0o666,
    true,
  ]);
  await cli("format k.ptx --write", { cwd });
  expect(statSync(join(cwd, "k.ptx"))).toMatchObject({ ino, mtimeMs });
});

test("a read-only file is an error, and stays", async () => {
  const cwd = folderWith({ "k.ptx": UNTIDY });
  chmodSync(join(cwd, "k.ptx"), 0o444);
  expect(await cli("format k.ptx --write", { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("read-only"),
  });
  expect(read(cwd)).toBe(UNTIDY);
});

test("a write that runs out of room is an error, and leaves the original and nothing else", () => {
  const text = UNTIDY + "// padding\n".repeat(1000);
  const cwd = folderWith({ "k.ptx": text });
  const { status, stderr } = spawnSync(
    "sh",
    ["-c", 'ulimit -f 4; exec "$0" "$1" format k.ptx --write', process.execPath, CLI],
    { cwd, encoding: "utf8" },
  );
  expect([status, stderr]).toEqual([2, expect.stringContaining("which is unchanged")]);
  expect([read(cwd), readdirSync(cwd)]).toEqual([text, ["k.ptx"]]);
});

test("a binary is never written", async () => {
  const binary = `\x7fELF${"\0".repeat(2 ** 21)}`;
  const cwd = folderWith({ "k.ptx": binary });
  for (const args of ["format k.ptx --write", "lint k.ptx --fix"]) {
    expect((await cli(args, { cwd })).status).toBe(1);
  }
  expect(read(cwd) === binary).toBe(true);
});

test("a file with a syntax error is not edited", async () => {
  const cwd = folderWith({ "k.ptx": `${UNTIDY}.entry c(, {}` });
  expect([
    (await cli(["edit", "k.ptx", "--set", ".maxnreg 64", "--write"], { cwd })).status,
    read(cwd),
  ]).toEqual([1, `${UNTIDY}.entry c(, {}`]);
});
