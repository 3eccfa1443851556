import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { RULES } from "../../src/lint/rules.js";
import { query } from "../../src/index.js";
import { FIXTURES, readFixture } from "../support/fixtures.js";
import { dumped, PREAMBLE, records } from "../support/ptx.js";
import { cli, folderWith } from "../support/shell.js";

const VOID = ["caller", "callee"].map((side) => `cases/void-declared-with-result.${side}.ptx`);

const all = async (inputs, options) =>
  (await query.link(inputs, options)).flatMap(({ diagnostics }) => diagnostics);
const link = (modules, options) =>
  all(
    modules.map((text) => PREAMBLE + text),
    options,
  );
const rulesOf = (diagnostics) => diagnostics.map(({ rule }) => rule.replace("link/", ""));
const binary = (name) => readFileSync(join(FIXTURES, "binaries", name));

const kernel = (body = "", name = "k") => `.visible .entry ${name}() { ${body} ret; }`;
const address = (name) => `{ .reg .b64 %a; mov.u64 %a, ${name}; st.volatile.global.u64 [%a], %a; }`;
const EXTERN = ".extern .func f();";
const CALLER = EXTERN + kernel("call f;");

describe("nvlink's recorded answers", () => {
  const RULE_FOR = [
    ["Prototype doesn't match", /^prototype-mismatch$/],
    ["Undefined reference", /^undefined-reference$/],
    ["Memory space doesn't match", /^(variable|kind)-mismatch$/],
    ["Size doesn't match", /^variable-mismatch$/],
    ["Multiple definition", /^multiple-definition$/],
    ["not declared __global__", /^kind-mismatch$/],
    ["SM version specified", /^arch\/incompatible-target$/],
  ];

  test.each(records("recorded/links.jsonl"))(
    "$id",
    async ({ modules, arch, messages, ...record }) => {
      const errors = (await all(modules, { arch })).filter(({ severity }) => severity === "error");
      // A function and a variable of one name get two messages from nvlink, and one from us.
      const [, rule] = RULE_FOR.find(([words]) => messages.join().includes(words)) ?? [];
      expect([...new Set(rulesOf(errors))]).toEqual(
        record.expect === "reject" ? [expect.stringMatching(rule)] : [],
      );
    },
  );
});

describe("what nvlink 13.0 does", () => {
  test.each([
    [".param .b8 a[16]", ".param .b32 a[4]", false],
    [".param .b32 a[4]", ".param .f32 a[4]", false],
    [".param .b32 a[1]", ".param .b32 a", false],
    [".param .b8 a[]", ".param .b8 a[16]", false],
    [".param .b32 a[4]", ".param .u32 a[4]", true],
    [".param .f16 a", ".param .b16 a", true],
    [".reg .f16x2 a", ".param .b32 a", true],
    [".reg .f32 a", ".param .f32 a", true],
    [".reg .v2 .f32 a", ".param .b64 a", true],
    [".reg .v2 .f32 a", ".param .f64 a", false],
  ])("%s against %s", async (declared, defined, matches) => {
    const found = await link([
      `.extern .func f(${declared});${kernel(address("f"))}`,
      `.visible .func f(${defined}) { ret; }`,
    ]);
    expect(rulesOf(found)).toEqual(matches ? [] : ["prototype-mismatch"]);
  });

  const OTHER = ".visible .func f(.param .b32 a) { ret; }";
  const bytes = (linkage, length, rest = "") => `.${linkage} .global .b8 v[${length}]${rest};`;
  const alias = (real, own) => `${real} .func r() { ret; } ${own} .func f(); .alias f, r;`;
  const tile = (size) => `.shared .b8 t[${size}]; st.volatile.shared.u8 [t], 1;`;
  const tiles = (own, callee) => [
    EXTERN + kernel(`call f; ${own}`),
    `.visible .func f() { ${callee} }`,
  ];

  // prettier-ignore
  test.each([
    ["a call from unreached code", [`${EXTERN} .visible .func d() { call f; }`], []],
    ["an address in unreached code", [`${EXTERN} .func d() { ${address("f")} }`], ["undefined-reference"]],
    ["an address in an unused table", [`${EXTERN} .func g() { call f; } .global .u64 t[1] = {g};`], ["undefined-reference"]],
    ["a name in a comment", [EXTERN + kernel("/* call f; */")], []],
    ["a name that a register hides", [EXTERN + kernel("{ .reg .b32 f; mov.b32 f, 0; }")], []],
    ["a call after the block that hid it", [EXTERN + kernel("{ .reg .b32 f; } call f;")], ["undefined-reference"]],
    ["a guarded call after a .loc", [`.file 1 "a.cu"\n${EXTERN} .func d() { .reg .pred p;\n.loc 1 2 3\n@!p call f; }`], []],
    ["a function named as an opcode", [`.extern .func abs();${kernel(".reg .b32 %r; abs.s32 %r, %r;")}`], []],
    ["a call in a weak function that lost", [`${EXTERN} .weak .func w() { call f; }`, `.visible .func w() { ret; }${kernel("call w;")}`], ["undefined-reference"]],
    ["a call in a weak function that never won", [`.weak .func w() { ret; }${kernel("call w;")}`, `${EXTERN} .weak .func w() { call f; }`], []],
    ["a mismatch in unreached code", [`${EXTERN} .func d() { call f; }`, OTHER], ["prototype-mismatch"]],
    ["a mismatch where the address is taken", [CALLER, OTHER + kernel(address("f"), "j")], ["unchecked-prototype"]],
    ["the same in the other order", [OTHER + kernel(address("f"), "j"), CALLER], ["prototype-mismatch"]],
    ["two prototypes of a driver's function", [`.extern .func free();${kernel("call free;")}`, ".extern .func free(.param .b64 a); .func d() { .param .b64 a; call free, (a); }"], ["prototype-mismatch"]],
    ["a kernel's prototype", [`.extern .entry e();${kernel(address("e"))}`, ".visible .entry e(.param .b32 a) { ret; }"], ["unchecked-prototype"]],
    ["weak kernels of two sizes", [".weak .entry e() { ret; }", ".weak .entry e(.param .b64 a) { ret; }"], ["prototype-mismatch"]],
    ["a kernel after a local function", [".func k() { ret; }", kernel()], ["kind-mismatch"]],
    ["a kernel before a local function", [kernel(), ".func k() { ret; }"], []],
    ["a local alias of an exported function", [CALLER, alias(".visible", "")], []],
    ["an exported alias of a local function", [CALLER, alias("", ".visible")], ["undefined-reference"]],
    ["a weak alias beside a definition", [".visible .func f() { ret; }", alias(".visible", ".weak")], ["multiple-definition"]],
    ["a local alias in a table", [`${alias(".visible", "")} .global .u64 t[1] = {f};`, ".weak .func f(.param .b32 a) { ret; }"], ["prototype-mismatch"]],
    ["the larger .common", [bytes("common", 4), bytes("common", 8), bytes("extern", 8)], []],
    ["the smaller .common", [bytes("common", 4), bytes("common", 8), bytes("extern", 4)], ["variable-mismatch"]],
    ["weak variables of two sizes", [bytes("weak", 4), bytes("weak", 8)], ["variable-mismatch"]],
    [".common before .visible", [bytes("common", 4), bytes("visible", 4)], []],
    [".common after .visible", [bytes("visible", 4), bytes("common", 4)], ["multiple-definition"]],
    [".common after an initialiser", [bytes("visible", 4, " = {1}"), bytes("common", 4)], []],
    [".managed on one side", [".extern .global .attribute(.managed) .b8 v[4];", bytes("visible", 4)], ["variable-mismatch"]],
    ["a sized declaration of dynamic memory", [".extern .shared .b8 v[];", ".extern .shared .b32 v;"], []],
    ["padding that overfills .const", [".const .b8 a[1];", ".const .align 8 .b8 b[65529];"], ["too-much-data"]],
    ["one weak constant twice", [".weak .const .b8 a[40000];", ".weak .const .b8 a[40000];"], []],
    ["shared memory at the limit", tiles(tile(24576), tile(24576)), []],
    ["shared memory over the limit", tiles(tile(24576), tile(24577)), ["too-much-data"]],
    ["a callee's unused shared memory", tiles(tile(40000), ".shared .b8 t[40000];"), []],
  ])("%s", async (_, modules, rules) => {
    expect(rulesOf(await link(modules))).toEqual(rules);
  });

  test("an `a` architecture has more shared memory", async () => {
    expect(await link(tiles(tile(40000), tile(40000)), { arch: "sm_90a" })).toEqual([]);
  });
});

test.each(RULES.filter((rule) => rule.checkLink))(
  "the examples of $id",
  async ({ id, severity, invalid, valid }) => {
    expect(await all(invalid)).toMatchObject([{ rule: id, severity }]);
    expect(await all(valid)).toEqual([]);
  },
);

describe("messages", () => {
  test("a mismatch has both places and both signatures", async () => {
    expect(await query.link(VOID.map(readFixture), { file: ["a.ptx", "b.ptx"] })).toMatchObject([
      {
        file: "a.ptx",
        diagnostics: [
          {
            rule: "link/prototype-mismatch",
            message:
              "`stamp` does not match its definition: it returns `.b64`, not nothing. Here it is `(.b64) stamp(.b64)`, and there `stamp(.b64)`. Make the two agree.",
            line: 5,
            column: 36,
            related: [{ file: "b.ptx", line: 5, column: 16, message: "defined here" }],
          },
        ],
      },
      { file: "b.ptx", diagnostics: [] },
    ]);
  });

  test("one run gives every error, in the order of the text", async () => {
    const found = await link([
      `.extern .global .b32 v;\n.extern .func g(.reg .b32 a, .reg .b32 b);\n${EXTERN}\n${kernel("call f; call g, (1, 2);")}`,
      `.visible .global .b64 v;\n.visible .func g(.reg .b32 a, .reg .f32 b) { ret; }\n${kernel()}`,
    ]);
    expect(rulesOf(found)).toEqual([
      "variable-mismatch",
      "prototype-mismatch",
      "undefined-reference",
      "multiple-definition",
    ]);
    expect(found[0].message).toContain("has 4 bytes here, but 8 in its definition");
    expect(found[1].message).toContain("parameter 1 is `.reg .b32`, not `.reg .f32`");
  });

  test.each([
    ["blend", ".func blend", "defines it without `.visible`"],
    [
      "blend",
      ".visible .func _Z5blendv",
      "Did you mean `blend()` (`_Z5blendv`)? One name is mangled",
    ],
    ["_Z5blendv", ".visible .func blend", "reference to `blend()`. Did you mean `blend`?"],
    ["_Z5blendi", ".visible .func _Z5blendf", "Make the parameter types agree"],
    ["__nv_sinf", ".func other", "libdevice"],
    ["printf", ".func other", "`vprintf`"],
    ["cudaMalloc", ".func other", "libcudadevrt.a"],
  ])("%s beside %s", async (name, other, advice) => {
    expect(
      await link([`.extern .func ${name}();${kernel(`call ${name};`)}`, `${other}() { ret; }`]),
    ).toMatchObject([
      { rule: "link/undefined-reference", message: expect.stringContaining(advice) },
    ]);
  });
});

describe("options", () => {
  test("a rule can be changed or turned off", async () => {
    expect(await link([CALLER], { rules: { "link/undefined-reference": "off" } })).toEqual([]);
    expect(await link([CALLER], { rule: "link/undefined-reference=warning" })).toMatchObject([
      { severity: "warning" },
    ]);
  });

  test("without an architecture, the newest target is taken", async () => {
    const modules = (...targets) => targets.map((target) => `.version 8.8\n.target ${target}\n`);
    expect(await all(modules("sm_75", "sm_90"))).toEqual([]);
    expect(rulesOf(await all(modules("sm_90a", "sm_100")))).toEqual(["arch/incompatible-target"]);
    expect(rulesOf(await all(modules("sm_75", "sm_90"), { arch: "sm_80" }))).toEqual([
      "arch/incompatible-target",
    ]);
  });

  test("a module that ptxas refuses does not link", async () => {
    expect(rulesOf(await link([".func f();"]))).toEqual(["module/undefined-function"]);
  });
});

describe("containers", () => {
  test.each(["kernels.o", "libkernels.a", "libkernels.so.1"])(
    "%s adds nothing, and says so",
    async (name) => {
      expect(await all([binary(name)])).toMatchObject([
        { severity: "warning", message: expect.stringContaining("adds nothing") },
      ]);
    },
  );

  test.each(["unlinked.o", "zstd.fatbin"])("%s links alone", async (name) => {
    expect(await all([binary(name)])).toEqual([]);
  });

  test("both places name their image", async () => {
    const [first] = await all([binary("unlinked.o"), binary("zstd.fatbin")], {
      file: ["a.o", "b.fatbin"],
    });
    expect(first).toMatchObject({
      rule: "link/multiple-definition",
      image: "ptx",
      arch: "sm_90",
      related: [{ file: "a.o", image: "ptx", arch: "sm_90" }],
    });
  });

  test("a cubin cannot be checked", async () => {
    expect(rulesOf(await all([binary("cuda13.2-sm75.cubin")]))).toEqual(["binary/unreadable"]);
  });

  test("a dump gives the modules of one architecture", async () => {
    const callee = ".visible .func f() { ret; }";
    const dump = dumped("sm_80", CALLER) + dumped("sm_90", CALLER) + dumped("sm_90", callee);
    expect(await all([dump])).toEqual([]);
    expect(rulesOf(await all([dump], { arch: "sm_86" }))).toEqual(["undefined-reference"]);
  });
});

test("a call chain of 100,000 functions is followed to its end", { timeout: 120_000 }, async () => {
  const chain = Array.from(
    { length: 100_000 },
    (_, at) => `.func f${at + 1}() { call f${at || ""}; }`,
  );
  const found = await link([[EXTERN, ...chain, kernel("call f100000;")].join("\n")]);
  expect(found).toMatchObject([{ rule: "link/undefined-reference", line: 4 }]);
});

describe("the command", () => {
  const run = async (format) => {
    const { status, stdout } = await cli(["link", ...VOID, "--format", format]);
    expect(status).toBe(1);
    return stdout;
  };

  test("pretty", async () => {
    expect(await run("pretty")).toMatch(
      /caller\.ptx:5:36: error: [^]*callee\.ptx:5:16: note: defined here/,
    );
  });

  test("json is what the query gives", async () => {
    expect(JSON.parse(await run("json"))).toEqual(
      await query.link(VOID.map(readFixture), { file: VOID }),
    );
  });

  test("sarif", async () => {
    const at = (uri) => ({
      physicalLocation: {
        artifactLocation: { uri: expect.stringContaining(uri) },
        region: { startLine: 5 },
      },
    });
    expect(JSON.parse(await run("sarif")).runs[0].results).toMatchObject([
      {
        ruleId: "link/prototype-mismatch",
        locations: [at(VOID[0])],
        relatedLocations: [at(VOID[1])],
      },
    ]);
  });

  test("github", async () => {
    expect(await run("github")).toMatch(
      /^::error file=\S*caller\.ptx,line=5,.*callee\.ptx:5:16: defined here\n$/,
    );
  });

  test("it reads the config", async () => {
    const config = JSON.stringify({ rules: { "link/undefined-reference": "warning" } });
    const cwd = folderWith({ "a.ptx": PREAMBLE + CALLER, "ptx-header.config.json": config });
    expect((await cli("link a.ptx", { cwd })).status).toBe(0);
    expect((await cli("link a.ptx --max-warnings 0", { cwd })).status).toBe(1);
  });

  test("a file that is named twice is read once", async () => {
    expect(await cli(["link", VOID[1], VOID[1]])).toEqual({
      status: 0,
      stdout: "The modules link. Instructions other than `call` were not checked.\n",
      stderr: "",
    });
  });

  test("a missing file is not blamed on the others", async () => {
    expect(await cli(["link", VOID[0], "missing.ptx"])).toMatchObject({
      status: 2,
      stdout: "",
      stderr: expect.stringContaining("missing.ptx"),
    });
  });
});
