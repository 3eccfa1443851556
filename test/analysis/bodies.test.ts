import { describe, expect, test } from "vitest";
import { query, kernelsOf, lint, parseModule } from "../../src/index.js";
import { PREAMBLE, records } from "../support/ptx.js";

const bytesOf = (ptx, arch) =>
  Object.fromEntries(
    kernelsOf(parseModule(ptx), arch).map(({ name, sharedBytes }) => [name, sharedBytes]),
  );

describe("ptxas's recorded answers", () => {
  test.each(records("recorded/shared-memory.jsonl"))("$id", ({ ptx, arch, sharedBytes }) => {
    const errors = lint(ptx, { arch }).filter(({ severity }) => severity === "error");
    expect([...new Set(errors.map(({ rule }) => rule))]).toEqual(
      sharedBytes ? [] : ["arch/shared-too-large"],
    );
    if (sharedBytes) expect(bytesOf(ptx, arch)).toEqual(sharedBytes);
  });
});

describe("what ptxas 13.0 counts", () => {
  const use = (name) => `st.volatile.shared.u8 [${name}], 1;`;
  const kernel = (body, linkage = ".visible") => `${linkage} .entry k() { .reg .b64 %a; ${body} }`;
  // The two take 17 bytes if the wide one comes first, and else 32.
  const [NARROW, WIDE] = [".shared .b8 n;", ".shared .b128 w;"];
  const F = `.func f() { .shared .b8 v[100]; ${use("v")} }`;
  const TABLE = ".global .u64 table[1] = {f};";
  const INDIRECT = "ld.volatile.global.u64 %a, [%a]; p: .callprototype _ (); call %a, p;";

  // prettier-ignore
  test.each([
    ["an .align below the element's size", kernel(`${NARROW} .shared .align 4 .b128 w;`), 32],
    ["an exported kernel before a local variable", NARROW + kernel(WIDE + use("w") + use("n")), 17],
    ["a local kernel after a local variable", NARROW + kernel(WIDE + use("w") + use("n"), ""), 32],
    ["an exported variable before the kernel", `.weak ${NARROW}${kernel(WIDE + use("w") + use("n"))}`, 32],
    ["an exported function before the kernel", `.visible .func f() { ${NARROW} ${use("n")} }${kernel(`${WIDE} ${use("w")} call f;`)}`, 32],
    ["functions by their prototypes", `.func g(); .func f() { ${NARROW} ${use("n")} } .func g() { ${WIDE} ${use("w")} }${kernel("call f; call g;")}`, 17],
    ["unused variables by their function's name", `.func g() { ${NARROW} } .func f() { ${WIDE} }${kernel("call g; call f;")}`, 17],
    ["a variable that a register hides", NARROW + kernel("{ .reg .b32 n; mov.b32 n, 0; }"), 0],
    ["a use before the name is hidden", NARROW + kernel(`${use("n")} .shared .b8 n[4];`), 5],
    ["a use after the block that hid it", NARROW + kernel(`{ .shared .b8 n[4]; } ${use("n")}`), 5],
    ["one name in two blocks", kernel(`{ .shared .b8 w; } { ${WIDE} ${use("w")} }`), 17],
    ["comments", NARROW + kernel(`/* ${use("n")} { */ // ${WIDE}\n`), 0],
    ["recursion", `.func f(); .func f() { ${WIDE} call f; }${kernel("call f;")}`, 16],
    ["a table that nothing uses", F + TABLE + kernel(""), 0],
    ["an indirect call with no address to call", F + kernel(INDIRECT), 0],
    ["an indirect call beside a table", F + TABLE + kernel(INDIRECT), 100],
    ["the address of another function", `${F}${TABLE} .func g() { ret; }${kernel("mov.u64 %a, g; st.volatile.global.u64 [%a], %a;")}`, 100],
    ["a function in .calltargets alone", F + kernel(INDIRECT.replace(".callprototype _ ()", ".calltargets f")), 0],
    ["an .align before the space", kernel(`${NARROW} .align 16 .shared .b8 v[4];`), 20],
    ["an .align in a comment before it", kernel(`${NARROW} // .align 16\n.shared .b8 v[4];`), 5],
    ["a semicolon in a comment", kernel(".shared /* ; */ .b8 v[4];"), 4],
    ["a very long name", kernel(`.shared .b8 ${"v".repeat(3000)}[4];`), 4],
    ["a call through an alias", `${F} .func g(); .alias g, f;${kernel("call g;")}`, 100],
  ])("%s", (_, text, bytes) => {
    expect(bytesOf(PREAMBLE + text)).toEqual({ k: bytes });
  });
});

test("a kernel's address brings no shared memory with it, as in ptxas 12.0 to 13.2", () => {
  const take = (name) => `.reg .b64 %a; mov.u64 %a, ${name}; st.volatile.global.u64 [%a], %a;`;
  const text = `.visible .entry child();
    .visible .func f() { .shared .b8 v[64]; st.volatile.shared.u8 [v], 1; }
    .visible .entry parent() { ${take("child")} }
    .visible .entry taker() { ${take("f")} }
    .visible .entry child() { .shared .b8 s[4096]; st.volatile.shared.u8 [s], 1; }`;
  expect(bytesOf(PREAMBLE + text)).toEqual({ parent: 0, taker: 64, child: 4096 });
});

test.each(["90a", "100a", "103a", "120a"])("sm_%s has more than 48 KiB only from CUDA 13", (sm) => {
  const ptx = `.version 8.8\n.target sm_${sm}\n.entry k() { .shared .b8 tile[49153]; }`;
  expect(lint(ptx, { cuda: "12.9" })).toMatchObject([{ rule: "arch/shared-too-large" }]);
  expect(lint(ptx, { cuda: "13.0" })).toEqual([]);
});

test("a declaration is found once, wherever it is in a long body", () => {
  for (let padding = 32_750; padding < 32_780; padding++) {
    const body = `{${" ".repeat(padding)}.shared .b8 s[5]; st.shared.u8 [s], 1; }`;
    expect(bytesOf(`${PREAMBLE}.entry k() ${body}`)).toEqual({ k: 5 });
  }
});

test("declarations are found across the chunks of a file, and after a missing brace", async () => {
  const count = 12_000;
  const kernels = Array.from(
    { length: count },
    (_, n) => `.entry k${n}() {\n.shared\n.b8 v[${n + 1}];\nld.shared.u8 r, [v];\n}\n`,
  ).join("");
  for (const last of ["", ".func open() {\n"]) {
    const result = await query.bounds(Buffer.from(PREAMBLE + last + kernels));
    expect(result.kernels.map(({ sharedBytes }) => sharedBytes)).toEqual(
      Array.from({ length: count }, (_, n) => n + 1),
    );
  }
});

// The figures are those of ptxas 13.0.
test.each([
  ["", ".shared .b32 v<4>;", 12],
  [".shared .b32 v<4>;", "", 8],
])(
  "of a range of shared variables, those that are named count: %j, %j",
  (outside, inside, bytes) => {
    const body = `${inside} st.shared.b32 [v1], 1; st.shared.b32 [v3], 1; // v2\n`;
    const module = parseModule(`.version 8.0\n.target sm_80\n${outside}\n.entry k() { ${body} }`);
    expect(kernelsOf(module)[0].sharedBytes).toBe(bytes);
  },
);
