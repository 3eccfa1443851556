import { cpSync, existsSync, readFileSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { query } from "../../src/index.js";
import { compareWithBaseline } from "../../src/lint/baseline.js";
import { stableName } from "../../src/names/build-hash.js";
import { FIXTURES, readFixture } from "../support/fixtures.js";
import { Packer } from "../support/packer.js";
import { bytesOf } from "../support/ptx.js";
import { cli, folderWith, spawned, statusesOf } from "../support/shell.js";

const [SPILLS, FREE, GOOD] = ["spills.cubin", "free.cubin", "good.so"].map((name) =>
  bytesOf(`answers/${name}`),
);
const config = (rules, rest) => ({ "ptx-header.config.json": JSON.stringify({ rules, ...rest }) });
const NO_SPILLS = config({ "policy/max-spills": "error" });
const BOUNDED = config({ "policy/require-thread-bound": "error" });
const module = (...names) =>
  `.version 8.0\n.target sm_80\n${names.map((name) => `.entry ${name}() {}\n`).join("")}`;
const inFile = (file) => `_ZN36_GLOBAL__N__0123abcd_4_${file}_cu_0123abcd1kEv`;
const diagnosticsOf = async (command, options) =>
  JSON.parse((await cli(`${command} --format json`, options)).stdout).flatMap(
    ({ file, diagnostics }) => diagnostics.map((each) => ({ file, ...each })),
  );

describe("objects of -rdc", () => {
  const linked = [
    ...readFixture("separable/nvlink.txt").matchAll(
      /for '(\w+)':\n.*used (\d+) registers.* (\d+) stack, (\d+) bytes smem/g,
    ),
  ];

  test.each(["registers", "stack", "shared"])("have the %s that nvlink gives", async (figure) => {
    const found = await diagnosticsOf(
      `lint caller.cubin callee.cubin --rule policy/max-${figure}=error:0`,
      { cwd: join(FIXTURES, "separable") },
    );
    const column = { registers: 2, stack: 3, shared: 4 }[figure];
    const expected = linked
      .map((match) => [match[1], Number(match[column])])
      .filter(([, value]) => value > 0);
    expect(expected).not.toEqual([]);
    const withFigure = found.filter(({ value }) => value !== undefined);
    expect(Object.fromEntries(withFigure.map(({ kernel, value }) => [kernel, value]))).toEqual(
      Object.fromEntries(expected),
    );
  });

  test.each(["caller.cubin callee.cubin", "linked.cubin", "whole-sm80.cubin", "whole-sm120.cubin"])(
    "recursion has no bound in %s",
    async (files) => {
      const found = await diagnosticsOf(`lint ${files} --rule policy/max-stack=error:1MB`, {
        cwd: join(FIXTURES, "separable"),
      });
      expect(found).toMatchObject([
        { kernel: "recursive", message: expect.stringContaining("no bound") },
      ]);
    },
  );
});

describe("a build folder", () => {
  const object = bytesOf("binaries/kernels.o");
  const archive = new Packer().ar([{ name: "k.cu.o", bytes: object }]);

  test("has each finding once, and none from CMake's probes or from a stale object", async () => {
    const files = {
      "build/k.o": object,
      "build/libk.a": archive,
      "build/CMakeFiles/k.dir/old.cu.o": bytesOf("trust/guard.o"),
      "build/CMakeFiles/3.25.1/CompilerIdCUDA/a.ptx": module("probe"),
    };
    const options = { cwd: folderWith({ ...BOUNDED, ...files }) };
    const found = await diagnosticsOf("lint build --binaries", options);
    expect(found).not.toEqual([]);
    expect(found).toEqual(await diagnosticsOf("lint build/libk.a", options));
  });

  test.each([
    {
      "build/build.ninja":
        "# Object build statements for OBJECT_LIBRARY target o\nbuild CMakeFiles/o.dir/live.cu.o: x\n",
    },
    { "build/CMakeFiles/o.dir/build.make": "CMakeFiles/o.dir/live.cu.o: x\n" },
  ])("has the objects of an OBJECT library that are still built (%#)", async (rules) => {
    const objects = {
      "build/CMakeFiles/o.dir/live.cu.o": object,
      "build/CMakeFiles/o.dir/old.cu.o": bytesOf("trust/guard.o"),
    };
    const { stdout } = await cli("lint build --binaries --format json", {
      cwd: folderWith({ ...rules, ...objects, "build/k.so": GOOD }),
    });
    expect(JSON.parse(stdout).map(({ file }) => file)).toEqual([
      "build/CMakeFiles/o.dir/live.cu.o",
      "build/k.so",
    ]);
  });

  test("a library that is for one GPU on purpose can be excused", async () => {
    const overrides = [{ files: ["k.cubin"], rules: { "policy/require-gpus": "off" } }];
    const rules = { "policy/require-gpus": "error" };
    const lint = (rest) =>
      statusesOf(["lint k.cubin --gpu H100", "lint k.cubin --gpu H100 --write-baseline b.json"], {
        cwd: folderWith({ ...config(rules, rest), "k.cubin": FREE }),
      });
    expect([await lint({}), await lint({ overrides })]).toEqual([
      [1, 0],
      [0, 0],
    ]);
  });

  test("diff and size pass over what the config ignores, on both sides", async () => {
    const files = {
      "old/k.so": GOOD,
      "old/tests/t.cubin": FREE,
      "build/k.so": GOOD,
      "build/tests/t.cubin": "",
    };
    const options = { cwd: folderWith({ ...config({}, { ignore: ["build/tests"] }), ...files }) };
    expect(await statusesOf(["diff old build", "size build --against old"], options)).toEqual([
      0, 0,
    ]);
  });

  test("after only:, no other change fails", async () => {
    const options = { cwd: folderWith({ "a.ptx": module("k", "gone"), "b.ptx": module("k") }) };
    const commands = ["spills", "only:spills,gpus", "only:kernel-removed"].map(
      (kinds) => `diff a.ptx b.ptx --fail-on ${kinds}`,
    );
    expect(await statusesOf(commands, options)).toEqual([1, 0, 1]);
  });

  test.each([
    ["_ZN3cub17CUB_200700_SM_8006detail1kEv", "_ZN3cub21CUB_200700_SM_800_9006detail1kEv"],
    ["_ZN6thrust23THRUST_300001_SM_800_NS1kEv", "_ZN6thrust27THRUST_300001_SM_800_900_NS1kEv"],
    ["_ZN3cub16_V_300001_SM_8001kEv", "_ZN3cub21_V_300001_SM_800_10001kEv"],
    [inFile("a"), inFile("b")],
  ])("%s is still the same kernel", async (before, after) => {
    expect(stableName(after)).toBe(stableName(before));
    expect((await query.diff(module(before), module(after))).changes).toEqual([]);
  });
});

describe("a baseline", () => {
  const written = async (files, inputs) => {
    const options = { cwd: folderWith(files) };
    expect((await cli(`lint ${inputs} --write-baseline b.json`, options)).status).toBe(0);
    return {
      ...options,
      put: (path, contents) => writeFileSync(join(options.cwd, path), contents),
      read: () => readFileSync(join(options.cwd, "b.json"), "utf8"),
      lint: (again = inputs) => cli(`lint ${again} --baseline b.json`, options),
    };
  };

  test("keeps two binaries of one name apart", async () => {
    const project = await written(
      { ...NO_SPILLS, "k/a/k.cubin": SPILLS, "k/b/k.cubin": FREE },
      "k --binaries",
    );
    project.put("k/b/k.cubin", SPILLS);
    expect(await project.lint()).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/^k\/b\//),
    });
  });

  test("keeps the entry of another build that is still there", async () => {
    const project = await written(
      { ...NO_SPILLS, "debug/k.cubin": SPILLS, "release/k.cubin": SPILLS },
      "debug/k.cubin",
    );
    await cli("lint release/k.cubin --write-baseline b.json", project);
    expect(project.read()).toMatch(/debug[^]*release/);
  });

  test("has a figure for each of two kernels of one name", () => {
    const findings = (...values) =>
      values.map((value) => ({
        file: "k.so",
        library: null,
        found: { rule: "policy/max-stack", kernel: "k", value },
      }));
    const scope = { linted: new Map([["k.so", []]]), exists: () => true, wasSearched: () => true };
    const { renewed } = compareWithBaseline([], findings(32, 256), scope);
    expect([...compareWithBaseline(renewed, findings(256, 240), scope).before.values()]).toEqual([
      32,
    ]);
  });

  test("follows a renamed source file, and does not take a new file for it", async () => {
    const project = await written({ ...BOUNDED, "k/a.ptx": module(inFile("a")) }, "k");
    project.put("k/a.ptx", module(inFile("b")));
    renameSync(join(project.cwd, "k/a.ptx"), join(project.cwd, "k/b.ptx"));
    expect(await project.lint()).toEqual({ status: 0, stdout: "", stderr: "" });
    project.put("k/b.ptx", module(inFile("b"), inFile("c")));
    expect((await project.lint()).status).toBe(1);
  });

  test("has an entry for each kernel and GPU, and says what a figure was", async () => {
    const rules = { "policy/require-gpus": "error", "policy/max-registers": ["error", 32] };
    const project = await written(
      {
        ...config(rules, { gpu: ["A100", "H100"] }),
        "k.so": bytesOf("trust/lost.so"),
        "k.cubin": SPILLS,
      },
      "k.so",
    );
    expect((await project.lint()).status).toBe(0);
    expect((await project.lint("k.so --gpu A100 --gpu H100 --gpu 8.6")).status).toBe(1);
    await cli("lint k.cubin --gpu A100 --write-baseline b.json", project);
    project.put("k.cubin", FREE);
    expect((await project.lint("k.cubin --gpu A100")).stdout).toContain("The baseline has 64.");
  });

  test("keeps the entries of files that were not linted, and drops those of files that are gone", async () => {
    const project = await written(
      { ...BOUNDED, "k/a.ptx": module("a"), "k/b.ptx": module("b") },
      "k",
    );
    const whole = project.read();
    expect(await project.lint("k/a.ptx")).toEqual({ status: 0, stdout: "", stderr: "" });
    await cli("lint k/a.ptx --write-baseline b.json", project);
    expect(project.read()).toBe(whole);
    renameSync(join(project.cwd, "k/b.ptx"), join(project.cwd, "b.txt"));
    expect((await project.lint()).stderr).toContain("1 entry is stale");
    await cli("lint k --write-baseline b.json", project);
    expect(project.read()).not.toContain("b.ptx");
  });

  test.each([0, 3, 40, 2000])("is not written over a cubin of %i bytes", async (size) => {
    const project = await written({ ...NO_SPILLS, "k.cubin": SPILLS }, "k.cubin");
    const before = project.read();
    project.put("k.cubin", SPILLS.subarray(0, size));
    expect(await cli("lint k.cubin --write-baseline b.json", project)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("not written"),
    });
    expect(project.read()).toBe(before);
  });

  test.each([
    [(text) => `\ufeff// Ours.\r\n${text.replace("}\n  ]", "},\n  ]")}`, /^$/],
    [(text) => text.replace("    {", "<<<<<<< HEAD\n    {"), /merge conflict starts at line 4/],
    [(text) => text.replace('"kernel"', '"kernal"'), /line 4.*`kernal`.*`kernel`/],
    [(text) => text.replace("278", '"many"'), /line 4.*`figures` must be/],
    [() => module("k"), /not a baseline/],
  ])("that was edited gives the line and the cause (%#)", async (edit, message) => {
    const project = await written({ ...NO_SPILLS, "k.cubin": SPILLS }, "k.cubin");
    project.put("b.json", edit(project.read()));
    const { stderr } = await project.lint();
    expect(stderr).toMatch(message);
    expect(stderr).not.toMatch(/remove/i);
  });

  test("is written through a dangling link, or to standard output", async () => {
    const options = { cwd: folderWith({ ...NO_SPILLS, "k.cubin": SPILLS }) };
    symlinkSync("real.json", join(options.cwd, "b.json"));
    await cli("lint k.cubin --write-baseline b.json", options);
    const { stdout } = await cli("lint k.cubin --write-baseline - --format json", options);
    expect(stdout).toBe(readFileSync(join(options.cwd, "real.json"), "utf8"));
    expect(existsSync(join(options.cwd, "-"))).toBe(false);
    for (const command of ["lint k.cubin --write-baseline", "report k.cubin --output"]) {
      expect((await cli(`${command} k.cubin/out`, options)).stderr).toContain("k.cubin/out: ");
    }
  });

  test("of 0.3.0 excuses the same findings, and no more", async () => {
    const cwd = folderWith({});
    cpSync(join(FIXTURES, "released/0.3.0-project"), cwd, { recursive: true });
    const lint = "lint build --binaries";
    expect(await cli(lint, { cwd })).toEqual({ status: 0, stdout: "", stderr: "" });
    expect(await statusesOf([`${lint} --write-baseline baseline.json`, lint], { cwd })).toEqual([
      0, 0,
    ]);
    expect(readFileSync(join(cwd, "baseline.json"), "utf8")).toMatch(/"baseline": 2/);
    cpSync(join(FIXTURES, "released/0.3.0-project"), cwd, { recursive: true });
    writeFileSync(join(cwd, "build/spills.cubin"), FREE);
    expect((await cli(lint, { cwd })).stdout).toContain("The baseline has 64.");
  });
});

test.each([
  ["Promise.reject(new Error('late')); export default [];", 2, "late"],
  ["setTimeout(() => { throw new Error('late'); }, 200); export default [];", 2, "late"],
  ["await new Promise(() => {});", 2, "never finishes loading"],
  ["export default [, ];", 2, "cannot load the plugin"],
  ["setInterval(() => {}, 100); export default [];", 0, ""],
])("the plugin `%s` ends the run", (source, status, message) => {
  const cwd = folderWith({ "mine.mjs": source, "k.ptx": module("k") });
  const run = spawned("lint k.ptx --plugin mine.mjs", { cwd });
  expect(run.status).toBe(status);
  expect(run.stderr).toMatch(
    message ? new RegExp(`^ptx-header: mine.mjs: .*${message}.*\\n$`) : /^$/,
  );
});

test("bindings take the sign of an integer from the kernel's name", async () => {
  const text = ".version 8.0\n.target sm_80\n.entry _Z1kij(.param .u32 a, .param .u32 b) {}";
  expect((await query.bindings(text, { lang: "c" })).output).toMatch(/ int32_t a;[^]* uint32_t b;/);
});
