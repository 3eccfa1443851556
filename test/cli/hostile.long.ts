import { expect, test } from "vitest";
import { Random } from "../support/random.js";
import { PREAMBLE } from "../support/ptx.js";
import { spawned, folderWith } from "../support/shell.js";

const MB = 2 ** 20;
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join("");
const random = new Random(1);

// The tests' own timeout is the guard against a hang.
test.each([
  [
    "a million nested braces",
    () => `${PREAMBLE}.entry k() ${"{".repeat(1e6)}${"}".repeat(1e6)}`,
    0,
    "",
  ],
  ["a million open braces", () => `${PREAMBLE}.entry k() ${"{".repeat(1e6)}`, 1, "never closed"],
  ["a 30 MB comment", () => `${PREAMBLE}/*${"* ".repeat(15 * MB)}*/ .entry k() {}`, 0, ""],
  ["a 30 MB initialiser", () => `${PREAMBLE}.global .b8 a[] = {${"1,".repeat(15 * MB)}1};`, 0, ""],
  ["a million unclosed comments", () => PREAMBLE + "/* ".repeat(1e6), 1, "never closed"],
  [
    "100,000 kernels",
    () => PREAMBLE + many(1e5, (n) => `.entry k${n}(.param .u32 a) .maxntid 64 {}`),
    0,
    "",
  ],
  [
    "100,000 errors",
    () => PREAMBLE + many(1e5, (n) => `.entry k${n}() .maxnreg 0 {}`),
    1,
    "99500 more not shown",
  ],
  [
    "100,000 syntax errors",
    () => PREAMBLE + many(1e5, (n) => `.entry k${n}(, {}\n`),
    1,
    "limit of 10000",
  ],
  [
    "100,000 repeated directives",
    () => `${PREAMBLE}.entry k() ${".maxnreg 32 ".repeat(1e5)}{}`,
    0,
    "more not shown",
  ],
  [
    "100,000 pragmas on a .func",
    () => `${PREAMBLE}.func f() ${'.pragma "a"; '.repeat(1e5)}{}`,
    1,
    "more not shown",
  ],
  [
    "a 9 MB header",
    () => `${PREAMBLE}.entry k(${".param .u32 a,\n".repeat(0.6 * MB)} .param .u32 b) {}`,
    1,
    "8 MB",
  ],
  ["30 MB of one word", () => PREAMBLE + "a".repeat(30 * MB), 1, "8 MB"],
  [
    "8 MB of random bytes",
    () =>
      Buffer.alloc(8 * MB)
        .map(() => random.between(0, 255))
        .toString("latin1"),
    1,
    "binary file",
  ],
  [
    "8 MB of random bytes in a module",
    () =>
      PREAMBLE +
      Buffer.alloc(8 * MB)
        .map(() => random.between(0, 255))
        .toString("latin1"),
    1,
    "error",
  ],
])("%s ends cleanly under a 1 GB heap", (_, make, status, said) => {
  const cwd = folderWith({ "k.ptx": make() });
  expect(spawned("lint k.ptx", { cwd, node: ["--max-old-space-size=1024"] })).toEqual({
    status,
    stdout: expect.stringContaining(said),
    stderr: "",
  });
});

test("a name that would demangle to gigabytes is shown as it is", () => {
  const name = `_Z1k1AIiiE${many(34, (n) => `S_IS${n.toString(36).toUpperCase()}_S${n.toString(36).toUpperCase()}_E`)}`;
  expect(spawned("bounds -", { input: `${PREAMBLE}.entry ${name}() {}` })).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("_Z1k1A"),
    stderr: "",
  });
});

test("a cubin that is only a header gets one line", () => {
  expect(
    spawned("lint -", { input: "\x7fELF\x02\x01\x01\0\0//\x89\xca\n.version 8.0" }).stdout,
  ).toMatch(/^[^\n]*binary\/damaged]\n$/);
});

test.each([
  "lint .",
  "lint . --format json",
  "lint . --format github",
  "lint . --format sarif",
  "bounds .",
  "parse .",
  "compat . --gpu T4",
  "link .",
])("%s lets no control character out", (args) => {
  const cwd = folderWith({
    "a\x1b[2J.ptx": `${PREAMBLE}.entry k( ) .pragma "\x1b[2J\x07\xc2\x9b"; {} \x1b`,
  });
  const { stdout, stderr } = spawned(args, { cwd });
  const shown = Buffer.from(stdout + stderr, "latin1").toString();
  expect(shown).toContain("2J");
  expect(shown).not.toMatch(/[\0-\x08\x0b-\x1f\x7f-\x9f]/);
});
