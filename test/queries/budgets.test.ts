import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { defineRule, lint, parseHeader, query } from "../../src/index.js";
import { FIXTURES } from "../support/fixtures.js";
import { Packer } from "../support/packer.js";
import { bytesOf } from "../support/ptx.js";
import { cli, folderWith, jsonOf, spawned, statusesOf } from "../support/shell.js";

const cwd = join(FIXTURES, "answers");
const [SPILLS, FREE, LINES] = ["spills.cubin", "free.cubin", "lines.ptx"].map((name) =>
  bytesOf(`answers/${name}`),
);
const pack = new Packer();
const wheel = (bytes, name = "ops/k.cubin") => pack.zip([{ name, bytes }]);
const found = async (input, options) =>
  (await query.lint(input, options)).diagnostics.map(({ severity, kernel, value }) =>
    [severity, kernel, value].join(" ").trim(),
  );

describe("rules that take a number", () => {
  test.each([
    ["policy/max-stack=error:256", ["error scale 288"]],
    ["policy/max-stack=error:1KiB", []],
    ["policy/max-spills=warning", ["warning scale 278"]],
    ["policy/max-size=error:1kB", [`error  ${SPILLS.length}`]],
    ["policy/min-occupancy=error:50", ["error"]],
    ["policy/require-gpus=error", ["error"]],
    ["policy/require-gpus=warning", ["warning"]],
  ])("%s", async (rule, expected) => {
    expect(await found(SPILLS, { rule })).toEqual(expected);
  });

  test.each([
    ["policy/max-registers=error", "needs a number"],
    ["policy/max-registers=error:1.5", "a whole number"],
    ["policy/min-occupancy=error:101", "a percentage"],
    ["policy/max-size=error:5M", "100MB"],
    ["policy/whole-warps=error:1", "takes no number"],
  ])("%s is refused", async (rule, message) => {
    await expect(query.lint(SPILLS, { rule })).rejects.toThrow(message);
  });

  test("a kernel that no image can judge does not pass, and one with a cubin does", async () => {
    const rules = { "policy/max-spills": "error" };
    expect(await found(bytesOf("answers/cuda12.0.cubin"), { rules })).toEqual(["error"]);
    expect(await found(bytesOf("answers/jit.fatbin"), { rules })).toEqual([]);
    expect(await found(bytesOf("answers/jit.fatbin"), { rules, gpu: "H100" })).toEqual(["error"]);
    expect(lint(LINES.toString(), { rules })).toMatchObject([
      { rule: "policy/max-spills", severity: "error" },
    ]);
  });

  test("an override needs both its lists to match, and a flag wins over it", async () => {
    const rules = { "policy/max-spills": "error" };
    const off = (where, rule) =>
      found(wheel(SPILLS), {
        file: "dist/a.whl",
        rules,
        rule,
        overrides: [{ ...where, rules: { "policy/max-spills": "off" } }],
      });
    expect(await off({ files: "ops/**" })).toEqual([]);
    expect(await off({ files: "dist", kernels: "sc*" })).toEqual([]);
    expect(await off({ files: "other/**", kernels: "sc*" })).toEqual(["error scale 278"]);
    expect(await off({ kernels: "sc*" }, "policy/max-spills=warning")).toEqual([
      "warning scale 278",
    ]);
  });

  test("an override can turn a rule on for some kernels", async () => {
    const overrides = [{ kernels: ["histogram"], rules: { "policy/max-stack": ["error", 0] } }];
    expect(await found(SPILLS, { overrides })).toEqual(["error histogram 256"]);
  });
});

describe("a baseline", () => {
  const project = (files) =>
    folderWith({
      "ptx-header.config.json": '{ "rules": { "policy/max-registers": ["error", 40] } }',
      ...files,
    });

  test("accepts what it has under a new version, and reports what got worse", async () => {
    const options = {
      cwd: project({
        "a-1.0.whl": wheel(SPILLS, "libk.so.1.0"),
        "a-1.1.whl": wheel(SPILLS, "libk.so.1.1"),
        "a-1.2.whl": wheel(FREE, "libk.so.1.2"),
      }),
    };
    const commands = [
      "lint a-1.0.whl",
      "lint a-1.0.whl --write-baseline b.json",
      "lint a-1.1.whl --baseline b.json",
      "lint a-1.2.whl --baseline b.json",
    ];
    expect(await statusesOf(commands, options)).toEqual([1, 0, 0, 1]);
    expect(readFileSync(join(options.cwd, "b.json"), "utf8")).toBe(
      '{\n  "baseline": 2,\n  "entries": [\n    {"rule":"policy/max-registers","file":"a-1.0.whl","library":"libk.so.1.0","kernel":"scale","figures":{"sm_80":64}}\n  ]\n}\n',
    );
    const { status, stderr } = await cli(
      "lint a-1.0.whl --baseline b.json --rule policy/max-registers=error:64",
      options,
    );
    expect([status, stderr]).toEqual([
      0,
      expect.stringMatching(/1 entry is stale.*`scale` of libk.so/),
    ]);
  });

  test("holds through moved lines and a new build hash, from the config", async () => {
    const module = (lines, hash) =>
      `.version 8.0\n.target sm_80${lines}.entry _ZN36_GLOBAL__N__${hash}_4_k_cu_${hash}1kEv() {}`;
    const options = {
      cwd: folderWith({
        "k.ptx": module("\n", "0123abcd"),
        "ptx-header.config.json":
          '{ "baseline": "b.json", "rules": { "policy/require-thread-bound": "error" } }',
      }),
    };
    expect(await statusesOf(["lint k.ptx", "lint k.ptx --write-baseline b.json"], options)).toEqual(
      [2, 0],
    );
    writeFileSync(join(options.cwd, "k.ptx"), module("\n\n\n", "99999999"));
    expect(await cli("lint k.ptx", options)).toEqual({ status: 0, stdout: "", stderr: "" });
  });

  test("never hides what ptxas refuses, replaces no other file, and is not written in part", async () => {
    const options = {
      cwd: project({
        "k.ptx": ".version 8.0\n.target sm_80\n.entry k() .maxntid 0 {}",
        "k.cubin": SPILLS,
        "new.json": '{ "baseline": 3 }',
      }),
    };
    const commands = [
      "k.ptx --write-baseline b.json --rule policy/max-registers=off",
      "k.ptx --baseline b.json --rule policy/max-registers=off",
      "k.ptx --write-baseline k.cubin",
      "k.cubin none.cubin --write-baseline c.json",
    ];
    expect(
      await statusesOf(
        commands.map((args) => `lint ${args}`),
        options,
      ),
    ).toEqual([1, 1, 2, 2]);
    expect(readFileSync(join(options.cwd, "k.cubin"))).toEqual(SPILLS);
    expect((await cli("lint k.cubin --baseline c.json", options)).stderr).toContain("no such file");
    expect((await cli("lint k.cubin --baseline new.json", options)).stderr).toContain(
      "a newer ptx-header",
    );
  });
});

describe("a rule of one's own", () => {
  const source = `{ id: "team/short", severity: "warning", summary: "Names are short.",
    *check({ name }) { if (name === "boom") throw new Error("no"); if (name.length > 5) yield { message: "too long" }; } }`;
  const files = {
    "rules.mjs": `export default await Promise.resolve([${source}]);`,
    "k.ptx": LINES,
    "ptx-header.config.json": '{ "rules": { "team/short": "error" } }',
  };

  test("is configured, explained and reported as ours are", async () => {
    const options = { cwd: folderWith(files) };
    const [run] = JSON.parse(
      spawned("lint k.ptx --plugin rules.mjs --format sarif", options).stdout,
    ).runs;
    expect(run.results).toMatchObject([
      { ruleId: "team/short", level: "error", message: { text: "in `histogram`: too long" } },
    ]);
    expect(run.tool.driver.rules[run.results[0].ruleIndex].id).toBe("team/short");
    expect(spawned("explain team/short --plugin rules.mjs", options).stdout).toContain(
      "Names are short.",
    );
    expect(
      await statusesOf(["bounds k.ptx", "lint k.ptx", "lint k.ptx --plugin none.mjs"], options),
    ).toEqual([0, 2, 2]);
  });

  test("that throws is exit 2, with its id", () => {
    const result = spawned("lint - --plugin rules.mjs", {
      cwd: folderWith(files),
      input: ".entry boom() {}",
    });
    expect(result).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("the rule team/short failed on `boom`: no"),
    });
  });

  test("sees a header, and says that it cannot see a cubin", async () => {
    const rule = defineRule({
      id: "team/all",
      severity: "error",
      summary: "",
      check: (header, { hasBody }) => [{ message: `${hasBody}`, span: header.span }],
    });
    expect(lint(parseHeader(".func f()"), { customRules: [rule] })).toMatchObject([
      { rule: "team/all", message: "true", span: { start: 0 } },
    ]);
    expect(await found(SPILLS, { customRules: [rule] })).toEqual(["warning"]);
    expect(() => lint("", { customRules: [rule, rule] })).toThrow("two rules");
    expect(() => defineRule({ ...rule, id: "policy/mine" })).toThrow("one of ptx-header's");
  });
});

test("a cubin takes its source line from its PTX, and --source-root points there", async () => {
  const input = pack
    .fatbin([
      { kind: "cubin", sm: 80, payload: SPILLS },
      { kind: "ptx", sm: 80, payload: LINES },
    ])
    .toString("latin1");
  const annotation = async (root) =>
    (
      await cli(`lint - --rule policy/max-spills=error --format github --source-root ${root}`, {
        input,
      })
    ).stdout;
  expect(await annotation("/src")).toMatch(/^::error file=demo\/spills.cu,line=\d+,.*in `scale`/);
  expect(await annotation("/elsewhere")).toMatch(/^::error file=stdin,/);
});

test("diff names the likely cause, and fails only for the worse", async () => {
  const { changes } = await jsonOf("diff free.cubin spills.cubin", { cwd });
  expect(changes).toContainEqual(
    expect.objectContaining({ kind: "spills", likelyCause: "register-budget" }),
  );
  expect(changes).toContainEqual(
    expect.objectContaining({ kind: "occupancy", before: 25, after: 50 }),
  );
  const kinds = ["occupancy,registers", "occupancy,stack", "spill"];
  expect(
    await statusesOf(
      kinds.map((each) => `diff free.cubin spills.cubin --fail-on ${each}`),
      { cwd },
    ),
  ).toEqual([0, 1, 2]);
});

test("Triton's PTX and cubin are one kernel, in a folder too", async () => {
  expect(await jsonOf("launch triton --kernel matmul --gpu 8.6", { cwd })).toMatchObject({
    status: 1,
    image: "cubin",
    sharedBytes: 131072,
  });
  expect(await jsonOf("diff triton triton", { cwd })).toMatchObject({ status: 0, changes: [] });
  const record = JSON.parse(bytesOf("answers/triton/matmul-sm86/matmul.json"));
  expect(
    await found(bytesOf("answers/triton/matmul-sm86/matmul.ptx"), { record, gpu: "8.6" }),
  ).toEqual(["error matmul 131072"]);
});

test.each([
  "bounds spills.cubin free.cubin --gpu A100 --sort occupancy --top 3",
  "bounds triton --binaries --format markdown",
  "diff free.cubin spills.cubin",
  "diff free.cubin spills.cubin --fail-on spills --format markdown",
  "compat forgotten.so --gpu H100 --gpu A100 --format markdown",
  "lint spills.cubin lines.ptx none.ptx --rule policy/max-spills=error --format markdown",
])("%s", async (args) => {
  expect((await cli(args, { cwd })).stdout).toMatchSnapshot();
});

test("with -rdc, a kernel has the spills of the functions that it calls", async () => {
  // The count is that of `cuobjdump -elf`.
  expect(
    await found(bytesOf("cases/callee-spills.cubin"), { rule: "policy/max-spills=error" }),
  ).toEqual(["error calls 105"]);
});

test("a name with a pointer in it means that kernel, and not those that its `*` would match", async () => {
  const input = `.version 8.0\n.target sm_80\n${["_Z1kPf", "_Z1kPPf"].map((name) => `.entry ${name}() {}`).join("\n")}`;
  expect((await query.bounds(input, { kernel: "k(float*)" })).kernels).toMatchObject([
    { name: "_Z1kPf" },
  ]);
  expect((await query.bounds(input, { kernel: "k(f*)" })).kernels).toHaveLength(2);
  const overrides = [{ kernels: "k(float*)", rules: { "policy/require-thread-bound": "off" } }];
  expect(
    await found(input, { rules: { "policy/require-thread-bound": "error" }, overrides }),
  ).toEqual(["error _Z1kPPf"]);
});

test("a rule of one's own sees the PTX beside the cubin that a GPU loads, and cannot be async", async () => {
  const rule = { id: "team/all", severity: "error", summary: "", check: () => [{ message: "no" }] };
  expect(await found(bytesOf("answers/jit.fatbin"), { customRules: [rule], gpu: "A100" })).toEqual([
    expect.stringMatching(/^error/),
  ]);
  expect(() =>
    lint(".entry k() {}", {
      customRules: [{ ...rule, check: () => Promise.reject(new Error("late")) }],
    }),
  ).toThrow("cannot be `async`");
  expect(
    spawned("lint - --plugin p.mjs", {
      cwd: folderWith({ "p.mjs": "await new Promise(() => {});" }),
    }).status,
  ).toBe(2);
});

test("what was not judged or compared is said, also with a baseline", async () => {
  const options = { cwd: folderWith({ "k.ptx": LINES }) };
  expect(
    (await cli("lint k.ptx --rule policy/max-spills=error --write-baseline b.json", options))
      .stdout,
  ).toContain("cannot judge");
  expect((await cli("diff k.ptx k.ptx --fail-on spills", options)).stderr).toContain(
    "`spills` was not compared",
  );
  expect(
    (
      await cli(
        "lint k.ptx --rule policy/max-spills=warning --max-warnings 0 --format markdown",
        options,
      )
    ).stdout,
  ).toMatch(/^### Failed/);
});

test("Triton's record counts at the top of a folder and in diff, and a damaged one is not passed over", async () => {
  const [cubin, json] = ["cubin", "json"].map((ending) =>
    bytesOf(`answers/triton/add-sm90/add_kernel.${ending}`),
  );
  const records = {
    old: json,
    new: JSON.stringify({ ...JSON.parse(json), shared: 393216 }),
    cut: json.subarray(0, 50),
  };
  const options = {
    cwd: folderWith(
      Object.fromEntries(
        Object.entries(records).flatMap(([name, text]) => [
          [`${name}/k.cubin`, cubin],
          [`${name}/k.json`, text],
        ]),
      ),
    ),
  };
  expect(spawned("report new --output r.html", options).stderr).toContain("393216");
  expect(
    await statusesOf(
      ["diff old new --fail-on shared-memory", "lint cut --binaries", "launch cut --gpu H100"],
      options,
    ),
  ).toEqual([1, 2, 2]);
});

test("launch of a cubin gives the most dynamic shared memory, if the PTX beside it declares some", async () => {
  const ptx = Buffer.from(
    ".version 8.0\n.target sm_75\n.address_size 64\n.extern .shared .b8 d[];\n.entry scale() {}",
  );
  const input = pack.fatbin([
    { kind: "ptx", sm: 75, payload: ptx },
    { kind: "cubin", sm: 80, payload: FREE },
  ]);
  expect(await query.launch(input, { gpu: "A100", kernel: "scale" })).toMatchObject({
    image: "cubin",
    maxDynamicSharedBytes: 163 * 1024,
  });
});
