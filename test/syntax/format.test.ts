import fc from "fast-check";
import { expect, test } from "vitest";
import { ptxFixtures, readFixture } from "../support/fixtures.js";
import { format, parseModule, printModule } from "../../src/index.js";
import { parseHeader } from "../../src/syntax/parse-node.js";
import { withoutSpans } from "../../src/text/span.js";
import { anyDefinition, SEEDED } from "../support/arbitraries.js";

test.each(ptxFixtures().filter((path) => path.includes("nvcc")))(
  "%s changes by stray spaces only",
  (path) => {
    const text = readFixture(path);
    expect(format(text).replaceAll(" ", "")).toBe(text.replaceAll(" ", ""));
  },
);

test.each([
  [".entry k(.param .u32 a) .maxntid 0x20 {}", ".entry k(\n\t.param .u32 a\n)\n.maxntid 32\n{}"],
  [".extern .func f(.reg .b32 a);", ".extern .func f\n(\n\t.reg .b32 a\n)\n;"],
  [".extern .func f\n()\n.noreturn ;", ".extern .func f\n()\n.noreturn;"],
  [".entry k(.param .u32 a)\r\n{}", ".entry k(\r\n\t.param .u32 a\r\n)\r\n{}"],
  [
    ".entry k(.param .u32 a // rows\n, /* out */ .param .u64 b) // end\n{}",
    ".entry k(\n\t.param .u32 a, // rows\n\t/* out */\n\t.param .u64 b\n) // end\n{}",
  ],
  [".entry k( .param .u32 ) {}", ".entry k( .param .u32 ) {}"],
  [".entry\xa0k( ) {}", ".entry\xa0k( ) {}"],
])("formats %j", (text, expected) => {
  expect(format(text)).toBe(expected);
});

test("keeps the tree and every comment, and is idempotent", () => {
  const comments = (text) =>
    text
      .replace(/"[^"]*"/g, (string) => (string === '"c"' ? string : ""))
      .match(/\/\* c \*\/|\/\/ c|# 1 "c"/g);
  fc.assert(
    fc.property(anyDefinition, (text) => {
      const formatted = format(text);
      expect(withoutSpans(parseHeader(formatted))).toEqual(withoutSpans(parseHeader(text)));
      expect(comments(formatted)).toEqual(comments(text));
      expect(format(formatted)).toBe(formatted);
    }),
    SEEDED,
  );
});

test("printModule keeps each body with its header, and each comment with its node", () => {
  const module = parseModule(
    ".entry a(\n.reg .b32 n, // count\n.reg .b32 p // data\n)\n{ x }\n.entry b() { y }",
  );
  const [a, b] = module.functions;
  expect(() => printModule({ ...module, functions: [b, a] })).toThrow(RangeError);
  const header = { ...a.header, params: withoutSpans(a.header.params.slice(1)) };
  expect(printModule({ ...module, functions: [{ ...a, header }, b] })).toContain(
    "(\n\t// count\n\t.reg .b32 p // data\n)",
  );
});

test("printModule prints the tree that it is given", () => {
  const module = parseModule("// top\n.entry a() { x }\n");
  const functions = [{ ...module.functions[0], header: parseHeader(".entry b() .maxnreg 32") }];
  expect(printModule({ ...module, functions })).toBe("// top\n.entry b()\n.maxnreg 32\n{ x }\n");
  expect(() => printModule({ ...module, functions: [] })).toThrow(RangeError);
});
