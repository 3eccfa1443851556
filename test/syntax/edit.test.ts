import fc from "fast-check";
import { expect, test } from "vitest";
import { DIRECTIVE_KINDS } from "../../src/syntax/directive.js";
import {
  editHeaders,
  parseModule,
  printModule,
  removeDirective,
  setDirective,
} from "../../src/index.js";
import { parseDirective, parseHeader } from "../../src/syntax/parse-node.js";
import { withoutSpans } from "../../src/text/span.js";
import { anyDefinition, anyDirective, anyPrefix, SEEDED } from "../support/arbitraries.js";
import { PREAMBLE } from "../support/ptx.js";

const edited = (text, edit) => editHeaders(parseModule(text), edit).source;

test.each([
  [".entry k() {}", ".maxnreg 64", ".entry k() .maxnreg 64 {}"],
  [".entry k()\r\n{}", ".maxnreg 64", ".entry k()\r\n.maxnreg 64\r\n{}"],
  [
    ".entry k()\n  .maxntid 0x100 // why\n{}",
    ".maxnreg 64",
    ".entry k()\n  .maxntid 0x100 // why\n  .maxnreg 64\n{}",
  ],
  [".entry k() .maxnreg\t0x20 {}", ".maxnreg 64", ".entry k() .maxnreg\t64 {}"],
  [".entry k() .maxnreg 0x40 {}", ".maxnreg 64", ".entry k() .maxnreg 0x40 {}"],
  [
    ".entry k() .maxntid 0x100, /* y */ 1 {}",
    ".maxntid 256, 2, 3",
    ".entry k() .maxntid 0x100, /* y */ 2, 3 {}",
  ],
  [".entry k() .maxnreg 0x20.maxntid 1 {}", ".maxnreg 64", ".entry k() .maxnreg 64 .maxntid 1 {}"],
  [
    ".entry k() .maxnreg 24 .maxntid 1 .maxnreg 32 {}",
    ".maxnreg 64",
    ".entry k() .maxntid 1 .maxnreg 64 {}",
  ],
  [".entry k() {}", ".visible", ".visible .entry k() {}"],
  [".func f() .abi_preserve 8;", ".noreturn", ".func f() .noreturn .abi_preserve 8;"],
])("in %j, sets %s", (text, directive, expected) => {
  expect(edited(text, (header) => setDirective(header, parseDirective(directive)))).toBe(expected);
});

test.each([
  [".entry k()\n.maxntid 1\n.maxnreg 32\r\n{}", "MaxNReg", ".entry k()\n.maxntid 1\n{}"],
  [".entry k() .maxnreg 32 {}", "MaxNReg", ".entry k() {}"],
  [".entry k()\n.maxnreg 32 // why\n{}", "MaxNReg", ".entry k()\n// why\n{}"],
  [".entry k() .maxnreg /* why */ 32 {}", "MaxNReg", ".entry k() /* why */ {}"],
  [".visible .entry k() {}", "Visibility", ".entry k() {}"],
])("from %j, removes %s", (text, kind, expected) => {
  expect(edited(text, (header) => removeDirective(header, kind))).toBe(expected);
});

test("another change reprints that one header, with its comments", () => {
  const text = ".entry a( .param .u32 n ) // kept\n{ x }\n.entry b( ) { y }";
  expect(edited(text, (header) => (header.name === "a" ? { ...header, name: "c" } : header))).toBe(
    ".entry c(\n\t.param .u32 n\n) // kept\n{ x }\n.entry b( ) { y }",
  );
});

test("a header that was not all understood is never reprinted", () => {
  const text = ".version 9.9\n.target sm_90\n.entry k() .new 4 {}";
  expect(edited(text, (header) => setDirective(header, { kind: "MaxNReg", value: 32 }))).toContain(
    ".new 4 .maxnreg 32",
  );
  expect(() => edited(text, (header) => ({ ...header, name: "j" }))).toThrow(/would lose text/);
});

test("after any edit, the source parses to the edited tree, and the text around it is unchanged", () => {
  const step = fc.oneof(
    fc
      .oneof(anyDirective, anyDirective, anyPrefix)
      .map((directive) => (header) => setDirective(header, directive)),
    fc.constantFrom(...DIRECTIVE_KINDS).map((kind) => (header) => removeDirective(header, kind)),
    fc.constant((header) => ({ ...header, params: header.params.slice(1) })),
  );
  const [before, after] = [
    `${PREAMBLE}.entry  before( ) .maxnreg 0x20 { }\n`,
    "{ ret; } // end\n.func  after ;",
  ];
  fc.assert(
    fc.property(anyDefinition, fc.array(step, { minLength: 1, maxLength: 3 }), (text, steps) => {
      const module = parseModule(before + text.slice(0, -"{ ret; }".length) + after);
      const { header } = module.functions[1];
      const wanted = steps.reduce((changed, next) => next(changed), header);
      const result = editHeaders(module, (each) => (each === header ? wanted : each));
      expect(result.source.startsWith(before) && result.source.endsWith(after)).toBe(true);
      expect(withoutSpans(result.functions[1]?.header ?? result.source)).toEqual(
        withoutSpans(wanted),
      );
      expect(withoutSpans(parseModule(printModule(result)).functions[1].header)).toEqual(
        withoutSpans(wanted),
      );
      expect(result.source.match(/\/\/ c|\/\* c \*\//g)).toEqual(
        module.source.match(/\/\/ c|\/\* c \*\//g),
      );
    }),
    { ...SEEDED, numRuns: 3000 },
  );
});

test("a directive's name is not taken for its kind", () => {
  expect(() => removeDirective(parseHeader(".entry k()"), "maxntid")).toThrow(
    "did you mean `MaxNTid`?",
  );
});
