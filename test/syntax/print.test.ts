import fc from "fast-check";
import { expect, test } from "vitest";
import { parseDirective, parseHeader } from "../../src/syntax/parse-node.js";
import { printDirective, printHeader } from "../../src/index.js";
import { withoutSpans } from "../../src/text/span.js";
import { anyDirective, anyHeader, anyPrefix, SEEDED } from "../support/arbitraries.js";

test("any header prints, and parses back equal", () => {
  fc.assert(
    fc.property(anyHeader, (header) => {
      expect(withoutSpans(parseHeader(printHeader(header)))).toEqual(header);
    }),
    SEEDED,
  );
});

test("any directive prints, and parses back equal", () => {
  fc.assert(
    fc.property(fc.oneof(anyPrefix, anyDirective), (directive) => {
      expect(withoutSpans(parseDirective(printDirective(directive)))).toEqual(directive);
    }),
    SEEDED,
  );
});

test.each([
  { kind: "MaxNReg", value: -1 },
  { kind: "MaxNReg", value: 1.5 },
  { kind: "MaxNReg", value: 2 ** 32 },
  { kind: "MaxNReg" },
  { kind: "MaxNTid", dims: { x: 1, z: 2 } },
  { kind: "Pragma", values: ['a"b'] },
  { kind: "Pragma", values: [] },
  { kind: "Linkage", linkage: "common" },
  { kind: "Fast" },
  { kind: "MaxNTid", dims: { y: 4 } },
  { kind: "MaxNReg", dims: { x: 1 } },
  { kind: "Pragma", values: [3] },
])("refuses to print %j", (directive) => {
  expect(() => printDirective(directive)).toThrow(/cannot be written in PTX/);
});

test.each(["", "a b", "1k", "$", "WARP_SZ", "k() {} .entry j"])(
  "refuses to print the name %j",
  (name) => {
    expect(() => printHeader({ kind: "entry", name, params: [], directives: [] })).toThrow(
      /cannot be written in PTX/,
    );
  },
);
