import { expect, test } from "vitest";
import { Random } from "../support/random.js";
import { format, kernelsOf, lint, parseModules } from "../../src/index.js";
import { dumped } from "../support/ptx.js";
import { spawned, folderWith } from "../support/shell.js";

/** Modules both shorter and longer than a buffer, with errors whose rules read the text again. */
function library(seed, extras) {
  const random = new Random(seed);
  const kernel = (_, index) =>
    `.entry k${index}(.param .u32 a) ${random.pick([".maxnreg 0", ".maxnreg 32 .maxnreg 40", ""])}\n` +
    `{\n${"mov.v2 {%r1, %r2}; // }\n".repeat(random.pick([1, 300, 9000]))}${String(random.pick(extras))}}\n`;
  return Array.from({ length: 30 }, () =>
    dumped("sm_80", Array.from({ length: random.between(1, 5) }, kernel).join("")),
  ).join("");
}

const jsonOf = (args, options) => JSON.parse(spawned(`${args} --format json`, options).stdout)[0];

test.each([
  ["plain", library(1, [""])],
  ["with bytes that ptxas refuses", library(2, ["", "", "", "// \xe9\n", "\0"])],
  ["with a body left open", `${library(3, [""])}.entry open() {\n${library(4, [""])}`],
])("a dump of many buffers, %s, is read as the library reads it", (_, input) => {
  const cwd = folderWith({ "k.ptx": input });
  const diagnostics = lint(input).map(({ span: _, ...fields }) => fields);
  expect(diagnostics.length).toBeGreaterThan(20);
  // The command gives each edit its lines too.
  const withLines = (fix) => ({
    ...fix,
    edits: fix.edits.map((edit) => expect.objectContaining(edit)),
  });
  expect(jsonOf("lint k.ptx", { cwd }).diagnostics).toEqual(
    diagnostics.map((each) => (each.fixes ? { ...each, fixes: each.fixes.map(withLines) } : each)),
  );
  expect(jsonOf("bounds -", { input }).kernels).toEqual(
    parseModules(input).flatMap((module) => kernelsOf(module)),
  );
});

test("a module at a time, format gives what it gives for the whole text", () => {
  const input = library(5, [""]);
  expect(spawned("format -", { input }).stdout === format(input)).toBe(true);
});
