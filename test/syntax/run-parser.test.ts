import fc from "fast-check";
import { expect, test } from "vitest";
import { parseModule, parseModules } from "../../src/index.js";
import { anyDefinition, SEEDED } from "../support/arbitraries.js";
import { dumped, PREAMBLE } from "../support/ptx.js";

const MEANINGS = ["functions", "variables", "aliases", "pragmas", "sections", "diagnostics"];

/** Each text must be read as it is with blanks in the place of the others. */
function expectReadAsIfAlone(...texts) {
  const together = parseModule(PREAMBLE + texts.join(""));
  const alone = texts.map((text, at) =>
    parseModule(PREAMBLE + " ".repeat(texts.slice(0, at).join("").length) + text),
  );
  for (const key of MEANINGS) expect(together[key]).toEqual(alone.flatMap((one) => one[key]));
}

/** Other words, of other lengths, where the token type allows them. */
const respelled = (text) =>
  text
    .replace(/(?<![\w.$%#] ?)[1-9]\d*/g, "$&7")
    .replace(/\.[bsu]32\b/g, ".f16x2")
    .replace(/\.maxntid\b/g, ".reqntid")
    .replace(/\.visible\b/g, ".weak")
    .replace(/\.global\b/g, ".shared")
    .replace("ret;", "{ exit; }");

test("a header is read the same after one with the same token types", () => {
  fc.assert(
    fc.property(anyDefinition, (text) => expectReadAsIfAlone(text, respelled(text), text)),
    SEEDED,
  );
});

test.each([
  ['.func f() .pragma "a";', '.entry k() .pragma "a";'],
  [".func f()\n", ".entry k()\n"],
  [".entry k(.param .u64 .ptr .global a) {}", ".entry k(.param .u64 .ptr .reg a) {}"],
  [".entry k(.param .u64 .ptr .texref a) {}", ".entry k(.param .u64 .ptr .u32 a) {}"],
  [".entry k() .maxnreg 1 {}", ".entry k() .maxnreg 4294967296 {}"],
  [".entry k() .one 1 {}", ".entry k() .maxnrg 2 {}"],
  [".global .u32 a<2>;", ".shared .f64 other<40>;"],
  [".alias a, b;", ".alias longer, c;"],
  [".section .debug_a {}", ".section .debug_other { 1 }"],
])("%j does not lend its words to %j", (first, second) => {
  expectReadAsIfAlone(first, second);
});

test("each banner keeps its own architecture", () => {
  const [{ dump }] = parseModules(dumped("sm_80") + dumped("sm_90") + dumped("sm_100"));
  expect(dump.cubins).toEqual(["sm_80", "sm_90", "sm_100"]);
});

test("reading goes on when no more trees are kept", () => {
  const counts = Array.from({ length: 400 }, (_, index) => 1 + (index % 200));
  const kernel = (count) => `.entry k(${Array(count).fill(".param .u32 a").join()}) {}`;
  const { functions } = parseModule(PREAMBLE + counts.map(kernel).join(""));
  expect(functions.map(({ header }) => header.params.length)).toEqual(counts);
});
