import { existsSync, linkSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { unpackPackage, unpackSurveys } from "../../src/report/page-data.js";
import { spawned, folderWith } from "../support/shell.js";

const MODULE = ".version 8.0\n.target sm_80\n.address_size 64\n.entry k() {}\n";
const EMPTY_PAGE = readFileSync("dist/page.html", "utf8");
const SURVEY = /(?<=id="survey">)[^<]*/;

const pageIn = (cwd) => readFileSync(join(cwd, "out.html"), "utf8");
const surveyIn = async (page) =>
  unpackPackage((await unpackSurveys(SURVEY.exec(page)[0])).packages[0]);

test("with no input, it writes the empty page", () => {
  const cwd = folderWith({});
  expect(spawned("report --output out.html", { cwd })).toEqual({
    status: 0,
    stdout: "",
    stderr: "",
  });
  expect(pageIn(cwd) === EMPTY_PAGE).toBe(true);
  expect(Buffer.byteLength(EMPTY_PAGE)).toBeLessThan(2_000_000);
  for (const name of ["preact", "uplot", "chevrotain"]) {
    expect(new RegExp(`^${name} \\d`, "m").test(EMPTY_PAGE), name).toBe(true);
  }
});

test("an input changes nothing in the page but its data", async () => {
  const name = "$&<!--<script>.ptx";
  const cwd = folderWith({ [name]: MODULE });
  expect(spawned(["report", name, "--output", "out.html"], { cwd }).status).toBe(0);
  expect(pageIn(cwd).replace(SURVEY, "") === EMPTY_PAGE).toBe(true);
  expect((await surveyIn(pageIn(cwd))).result.file).toBe(name);
});

test("it reads standard input, and writes standard output", async () => {
  const { status, stdout } = spawned("report - --output -", { input: MODULE });
  expect(status).toBe(0);
  expect((await surveyIn(stdout)).libraries[0].fatbins[0].images[0].contents.kernels[0].name).toBe(
    "k",
  );
});

test("a file's errors are printed, its warnings are not, and the page has both", async () => {
  const cwd = folderWith({
    "a.ptx": `${MODULE}.entry w() .minnctapersm 2 {}\n.entry e() .maxntid 0 {}`,
  });
  const { status, stderr } = spawned("report a.ptx --output out.html", { cwd });
  expect([status, stderr.includes("error:"), stderr.includes("warning:")]).toEqual([
    1,
    true,
    false,
  ]);
  expect((await surveyIn(pageIn(cwd))).result.diagnostics).toHaveLength(2);
});

test.each([
  ["report a.ptx", "--output"],
  ["report b.ptx --output out.html", "b.ptx: no such file"],
  ["report a.ptx --output nowhere/out.html", "nowhere/out.html: cannot write"],
])("%s fails", (args, message) => {
  const cwd = folderWith({ "a.ptx": MODULE });
  expect(spawned(args, { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  });
  expect(existsSync(join(cwd, "out.html"))).toBe(false);
});

test.each(["./a.ptx", "soft", "hard"])("it does not write over its input as %s", (output) => {
  const cwd = folderWith({ "a.ptx": MODULE });
  symlinkSync("a.ptx", join(cwd, "soft"));
  linkSync(join(cwd, "a.ptx"), join(cwd, "hard"));
  const { status, stderr } = spawned(`report a.ptx --output ${output}`, { cwd });
  expect([status, stderr]).toEqual([2, expect.stringContaining("would replace this input")]);
  expect(readFileSync(join(cwd, output), "utf8")).toBe(MODULE);
});
