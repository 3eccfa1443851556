import fc from "fast-check";
import { expect, test } from "vitest";
import {
  buildModule,
  callsIn,
  lint,
  normalize,
  parseHeader,
  parseModule,
  printHeader,
  printModule,
} from "../../src/index.js";
import { anyDirective, anyHeader, anyPrefix, SEEDED } from "../support/arbitraries.js";
import { readFixture } from "../support/fixtures.js";

/** As a program builds one: directives in any order, and defaults given or left out. */
const byHand = fc
  .tuple(anyHeader, fc.array(fc.oneof(anyPrefix, anyDirective), { maxLength: 6 }), fc.boolean())
  .map(([header, directives, isTerse]) => ({
    ...header,
    directives,
    returns: header.returns ?? (isTerse ? undefined : []),
    params: header.params.map((param) => ({
      hidden: false,
      ...param,
      ...(isTerse && { space: undefined }),
    })),
  }))
  .filter(({ kind, returns }) => kind === "func" || !returns?.length);

test("a header that is built by hand comes back equal", () => {
  fc.assert(
    fc.property(byHand, (header) => {
      expect(normalize(parseHeader(printHeader(header)))).toStrictEqual(normalize(header));
      expect(normalize(normalize(header))).toStrictEqual(normalize(header));
    }),
    SEEDED,
  );
});

test("only what has the same meaning is made equal", () => {
  const of = (directives) => normalize(parseHeader(`.entry k() ${directives}`));
  expect(of(".maxntid 0x100, 1, 1")).toStrictEqual(of(".maxntid 256"));
  expect(of(".maxntid 256, 1, 2").directives[0].dims).toEqual({ x: 256, y: 1, z: 2 });
  expect(of(".maxnreg 32 .maxnreg 64")).not.toEqual(of(".maxnreg 64 .maxnreg 32"));
});

test("a module equals its printed form, and not one with another body", () => {
  const text = readFixture("producers/nvcc-kernels-sm90.ptx").replaceAll("(\n\t.param", "( .param");
  const module = parseModule(text);
  expect(normalize(parseModule(printModule(module)))).toStrictEqual(normalize(module));
  expect(normalize(parseModule(text.replace("ret;", "exit;")))).not.toEqual(normalize(module));
});

const header = parseHeader(".visible .entry k()");

test.each([
  ["sm_50", ".entry k()", "4.0"],
  ["sm_90", ".entry k()", "7.8"],
  ["sm_90a", ".entry k()", "8.0"],
  ["sm_80", ".func f() .abi_preserve 8", "9.0"],
  ["sm_80", ".entry k(.param .b8 big[5000])", "8.1"],
])("a module for %s with %s gets ISA %s", (target, text, isa) => {
  const module = buildModule({ target, functions: [{ header: parseHeader(text), body: "ret;" }] });
  expect([module.version.isa, lint(module.source)]).toEqual([isa, []]);
});

test("a function with no body is a prototype, and a version may be given", () => {
  const functions = [
    { header: parseHeader(".extern .func f()") },
    { header, body: "call f; // last" },
  ];
  const module = buildModule({ target: "sm_90", version: "8.8", functions });
  expect(module.functions.map(({ body }) => !!body)).toEqual([false, true]);
  expect([module.version.isa, lint(module.source)]).toEqual(["8.8", []]);
});

test.each([
  [{ target: "sm_73" }, /sm_73/],
  [{ version: "8.9" }, /no PTX ISA `8.9`/],
  [{ verison: "8.8" }, /did you mean `version`/],
  [{ functions: [{ header, body: "} .entry j() {" }] }, /body of `k`/],
  [{ functions: [{ header, body: "/* ret;" }] }, /body of `k`/],
])("buildModule refuses %j", (parts, message) => {
  expect(() => buildModule({ target: "sm_90", functions: [], ...parts })).toThrow(message);
});

test("a lone header is judged under an ISA, or under that of a toolkit", () => {
  const abi = parseHeader(".func f() .abi_preserve 8");
  const rulesOf = (options) => lint(abi, { arch: "sm_90", ...options }).map(({ rule }) => rule);
  expect([{}, { isa: "9.0" }, { isa: "8.8" }, { cuda: "12.9" }].map(rulesOf)).toEqual([
    [],
    [],
    ["arch/isa-too-old"],
    ["arch/isa-too-old"],
  ]);
  expect(() => lint(abi, { ias: "8.8" })).toThrow(TypeError);
  expect(() => lint(".version 9.0", { isa: "8.8" })).toThrow(TypeError);
});

test("calls and prototypes are typed nodes", () => {
  const body =
    "p: .callprototype (.reg .b32 _) _ (); add.u32 a, b, c; @q call.uni (_), f, (a, -(1)), p;";
  const module = buildModule({ target: "sm_90", functions: [{ header, body }] });
  expect(normalize(callsIn(module, module.functions[0]))).toMatchObject([
    {
      kind: "CallPrototype",
      label: { name: "p" },
      header: { returns: [{ type: "b32" }], params: [] },
    },
    {
      kind: "Call",
      uniform: true,
      results: [{ kind: "discard" }],
      target: { name: "f" },
      args: [
        { kind: "name", name: "a" },
        { kind: "constant", text: "-(1)", type: "integer" },
      ],
      through: { name: "p" },
    },
  ]);
});
