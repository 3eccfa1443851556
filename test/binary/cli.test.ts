import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { binaryFixture, ptxEntry } from "../support/entries.js";
import { join } from "../support/packer.js";
import { cli, folderWith } from "../support/shell.js";
import { objectOf, pack } from "./read.js";

const BAD = pack.fatbin([ptxEntry("k", ".reqntid 2048")]);
const WHEEL = pack.zip([
  { name: "p/lib.so", bytes: pack.elf([{ name: ".nv_fatbin", bytes: BAD }]) },
]);

test("a diagnostic names its member and image, and points at the file on disk", async () => {
  const cwd = folderWith({ "p.whl": WHEEL });
  const lint = async (format) => (await cli(`lint p.whl --format ${format}`, { cwd })).stdout;
  const place = /p\/lib\.so.*sm_80/;
  expect(await lint("pretty")).toMatch(place);
  expect(JSON.parse(await lint("json"))).toMatchObject([
    { file: "p.whl", diagnostics: [{ member: "p/lib.so", image: "ptx", arch: "sm_80", line: 4 }] },
  ]);
  const [result] = JSON.parse(await lint("sarif")).runs[0].results;
  expect(result.locations[0].physicalLocation.artifactLocation.uri).toBe("p.whl");
  expect(result.message.text).toMatch(place);
  expect(await lint("github")).toMatch(/^::error file=p\.whl,.*::.*p\/lib\.so.*sm_80/);
});

test("a folder's binaries are read only with --binaries", async () => {
  const cwd = folderWith({ "lib/k.so.1": objectOf("k"), "cpu.so": pack.elf([]), "a.txt": "a" });
  expect(await cli("bounds .", { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("It has 2 binary files: add --binaries"),
  });
  const { status, stdout } = await cli("bounds . --binaries --format json", { cwd });
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject([{ file: "lib/k.so.1", kernels: [{ name: "k" }] }]);
});

test.each(["cuda12.9-sm52.cubin", "kernels.dll", "demo-1.0-py3-none-linux_x86_64.whl"])(
  "reads %s from standard input",
  async (name) => {
    const kernelsOf = ({ stdout }) => JSON.parse(stdout)[0].kernels;
    const piped = kernelsOf(await cli("bounds - --format json", { input: binaryFixture(name) }));
    expect(piped).toEqual(kernelsOf(await cli(`bounds binaries/${name} --format json`)));
    expect(piped.length).toBeGreaterThan(0);
  },
);

test.each([
  "bounds",
  "bounds --gpu H100",
  "lint",
  "lint --format github",
  "compat --gpu T4",
  "launch --gpu H100 --kernel *x*",
  "diff k.o",
])("%s prints hostile names as text, and writes no file", async (command) => {
  // The name keeps its length, and the cluster becomes too large so that lint has a word to say.
  const text = binaryFixture("cuda13.2-sm90a.cubin")
    .toString("latin1")
    .replaceAll("pair", "\x1b\n\x07x")
    .replace("\x04\x3d\x0c\0\x02", "\x04\x3d\x0c\0\x20");
  const member = { name: "../out\x1b[2J\r\n::error::x.cubin", bytes: join(text) };
  const root = folderWith({ "in/p.whl": pack.zip([member]), "in/k.o": objectOf("k") });
  const { stdout, stderr } = await cli(`${command} p.whl`, { cwd: `${root}/in` });
  expect(stdout).not.toBe("");
  expect(stdout + stderr).not.toMatch(/[\0-\t\v-\x1f]|^::error::x/m);
  expect(readdirSync(root, { recursive: true, encoding: "utf8" }).sort()).toEqual([
    "in",
    "in/k.o",
    "in/p.whl",
  ]);
});

test.each(["", "--gpu A100"])(
  "bounds %s explains the mark on bounds that differ",
  async (flags) => {
    const fatbins = [64, 128].map((threads) => pack.fatbin([ptxEntry("k", `.maxntid ${threads}`)]));
    const cwd = folderWith({ "k.fatbin": join(...fatbins) });
    expect((await cli(`bounds k.fatbin ${flags}`.trim(), { cwd })).stdout).toMatch(
      /\d\*[^]*A \* marks/,
    );
  },
);

test("in a pipe, a name is never cut", async () => {
  const name = `_Z3fftI${"Lj1000E".repeat(30)}Lj7EEvv`;
  const cwd = folderWith({ "k.fatbin": pack.fatbin([ptxEntry(name)]) });
  expect((await cli("bounds k.fatbin", { cwd })).stdout).toContain(
    `fft<${"(unsigned int)1000, ".repeat(30)}(unsigned int)7>()`,
  );
});
