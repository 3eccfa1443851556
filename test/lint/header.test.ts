import { expect, test } from "vitest";
import { causeOf } from "../../src/cli/status.js";
import { GpuArch, lint, parseHeader, UsageError } from "../../src/index.js";

test("a parsed header is judged alone, with its own spans", () => {
  const text = "/* mine */ .entry k(.param .u32 n)   .reqntid 0x800";
  const found = lint(parseHeader(text));
  expect(found.map(({ rule, span }) => [rule, text.slice(span.start, span.end)])).toEqual([
    ["launch/block-too-large", ".reqntid 0x800"],
  ]);
});

test("a header that is built by hand needs no spans, and is judged for an architecture", () => {
  const header = {
    kind: "entry",
    name: "k",
    params: [{ name: "n", type: "u32" }],
    directives: [{ kind: "ExplicitCluster" }, { kind: "ReqNctaPerCluster", dims: { x: 2 } }],
  };
  expect(lint(header, { arch: "sm_90" })).toEqual([]);
  expect(lint(header, { arch: "sm_80" })).toEqual(
    Array.from({ length: 2 }, () => ({
      rule: expect.stringMatching(/^arch\//),
      severity: "error",
      message: expect.stringContaining("needs sm_90"),
      kernel: "k",
    })),
  );
});

test("a prototype's header is judged as a definition", () => {
  expect(lint(parseHeader(".func f();"))).toEqual([]);
});

test("a user's mistake and a bug are told apart", () => {
  expect(() => GpuArch.parse("x")).toThrow(UsageError);
  expect(new UsageError("no")).toBeInstanceOf(RangeError);
  expect(causeOf(new UsageError("give a GPU"))).toBe("give a GPU");
  expect(causeOf(new RangeError("Invalid array length"))).toContain("a bug in ptx-header");
});
