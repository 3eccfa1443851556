import { expect, test } from "vitest";
import { lint, query } from "../../src/index.js";
import { readFixture } from "../support/fixtures.js";
import { PREAMBLE } from "../support/ptx.js";
import { cli } from "../support/shell.js";

test.each([
  ["kernel-calls-kernel", 21, /is a kernel, and a kernel cannot be called/],
  ["call-argument-count", 18, /\(\.\w+\)` takes 1 parameter, and this call passes none/],
  ["alias-of-kernel", expect.any(Number), /^`\w+` is a kernel, and a kernel cannot have an alias/],
])("%s", (name, line, message) => {
  expect(lint(readFixture(`cases/${name}.ptx`))).toMatchObject([
    { line, message: expect.stringMatching(message) },
  ]);
});

test.each([
  "call (r), _optix_get_launch_index_x, ();",
  // A declaration that is not understood may have declared the name.
  ".reg .v8 .b32 x; call f, (x);",
  ".loc 1 2 3\n.loc 1 2 3, function_name $L+4, inlined_at 1 5 6 .reg .b32 x; call f, (x);",
  "mov.b64 {r, r}, 0; { .reg .b32 x; /* } */ call f, (x); }",
])("%j gives no error", (body) => {
  expect(lint(`${PREAMBLE}.func f(.param .b32 a) {}\n.entry k() { .reg .b32 r; ${body} }`)).toEqual(
    [],
  );
});

test("deep nesting is no trouble", () => {
  const [open, close] = ["(", ")"].map((mark) => mark.repeat(50_000));
  const table = `.global .b32 v[1] = ${"{".repeat(50_000)}1${"}".repeat(50_000)};`;
  const text = `${PREAMBLE}${table}\n.func f(.param .b32 a) {}\n.entry k() { call f, (${open}1${close}); }`;
  expect(lint(text).map(({ rule }) => rule)).toEqual(["variable/initializer"]);
});

test.each([
  readFixture("cases/call-argument-count.ptx"),
  `${PREAMBLE}.local .b32 v;\n.entry k() {}`,
])("a module that does not assemble does not load, launch or link", async (text) => {
  expect((await query.compat(text, { gpu: "H100" })).gpus[0]).toMatchObject({
    verdict: "no",
    caveat: null,
  });
  expect((await query.launch(text, { gpu: "H100" })).launches).toBe(false);
  expect((await query.link([text]))[0].diagnostics).not.toEqual([]);
});

test.each(["compat - --gpu H100", "launch - --gpu H100", "link -"])(
  "%s says what its yes leaves out",
  async (command) => {
    expect(await cli(command, { input: `${PREAMBLE}.entry k() {}` })).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("Instructions other than `call` were not checked."),
    });
  },
);
