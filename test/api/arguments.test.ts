import { expect, test } from "vitest";
import * as ptx from "../../src/index.js";
import { modulesOfInput } from "../../src/input/text.js";
import { dumped, PREAMBLE } from "../support/ptx.js";

const { query } = ptx;
const TEXT = `${PREAMBLE}.entry k(.param .u32 n) .maxntid 128 {}`;
const module = ptx.parseModule(TEXT);
const { header } = module.functions[0];
const launch = { block: { x: 256 } };

test.each([
  ["gpu", () => ptx.lint(TEXT, { gpu: 90 })],
  ["arch", () => ptx.lint(TEXT, { arch: 90 })],
  ["cuda", () => ptx.lint(TEXT, { cuda: 12.9 })],
  ["rules", () => ptx.lint(TEXT, { rules: [] })],
  ["options", () => ptx.lint(TEXT, null)],
  ["text", () => ptx.lint(Buffer.from(TEXT))],
  ["text", () => ptx.parseModule()],
  ["text", () => ptx.parseModules(Buffer.from(TEXT))],
  ["text", () => ptx.parseHeader(3)],
  ["text", () => ptx.parseDirective(null)],
  ["text", () => ptx.format({})],
  ["chunks", () => ptx.readModules(3).next()],
  ["chunks", () => ptx.readModules([3]).next()],
  ["before", () => ptx.diffModules([], [])],
  ["after", () => ptx.diffModules(module, TEXT)],
  ["subject", () => ptx.checkLaunch(module.functions[0], "H100", launch)],
  ["subject", () => ptx.checkLaunch(module, "H100", launch)],
  ["subject", () => ptx.checkLaunch(ptx.parseHeader(".func f()"), "H100", launch)],
  ["target", () => ptx.checkLaunch(header, new ptx.GpuArch(90), launch)],
  ["launch", () => ptx.checkLaunch(header, "H100")],
  ["block", () => ptx.checkLaunch(header, "H100", { block: 256 })],
  ["grid", () => ptx.checkLaunch(header, "H100", { ...launch, grid: 0 })],
  ["block.x", () => ptx.checkLaunch(header, "H100", { block: { x: "256" } })],
  ["registers", () => ptx.occupancy("H100", { threads: 32 })],
  ["module", () => ptx.kernelsOf(TEXT)],
  ["arch", () => ptx.kernelsOf(module, 90)],
  ["header", () => ptx.launchBoundsOf(module.functions[0])],
  ["subject", () => ptx.requirementsOf(module.functions[0])],
  ["destination", () => ptx.checkCompatibility(header, 90)],
  ["name", () => ptx.printHeader({ ...header, name: null })],
  ["header", () => ptx.printHeader(module.functions[0])],
  ["directive", () => ptx.printDirective(".maxnreg 64")],
  ["directive", () => ptx.setDirective(header, ".maxnreg 64")],
  ["kind", () => ptx.removeDirective(header, { kind: "MaxNTid" })],
  ["edit(header)", () => ptx.editHeaders(module, () => {})],
  ["capability", () => new ptx.Target("9.0")],
  ["base", () => new ptx.GpuArch("90")],
  ["axis", () => new ptx.Warp2ThreadScope(8).globalDim("X")],
  ["input", () => query.lint(module)],
  ["before", () => query.diff(3, TEXT)],
  ["inputs", () => query.link(TEXT)],
  ["inputs[1]", () => query.link([TEXT, 3])],
  ["gpu", () => query.launch(TEXT, {})],
  ["driver", () => query.compat(TEXT, { driver: true })],
  ["kernel", () => query.bounds(TEXT, { kernel: /k/ })],
  ["lang", () => query.bindings(TEXT, { lang: "go" })],
  ["gpus", () => query.compat(TEXT, { gpus: ["T4"] })],
])("a wrong `%s` is a TypeError that names it: %s", async (name, call) => {
  const failure = await (async () => call())().catch((error) => error);
  expect(failure).toBeInstanceOf(TypeError);
  expect(failure.message).toContain(`\`${name}\``);
});

test.each(["H100", "9.0", ptx.Target.from(9, 0), ptx.Target.parse("NVIDIA H100 80GB HBM3")])(
  "%j is a device",
  (gpu) => {
    expect(ptx.checkLaunch(header, gpu, launch)).toMatchObject([
      { rule: "launch/exceeds-maxntid" },
    ]);
    expect(ptx.occupancy(gpu, { threads: 256, registers: 64 }).percent).toBe(50);
    expect(ptx.deviceSupports(gpu, ptx.FeatureSet.FEATURE_SET_COMPUTE_50)).toBe(true);
  },
);

test("for checkCompatibility, a product is a device and a number is an architecture", () => {
  const specific = ptx.parseModule(".version 8.0\n.target sm_90a");
  expect(["H100", "9.0"].map((to) => ptx.checkCompatibility(specific, to).length)).toEqual([0, 1]);
});

test("an answer uses the name that was given", () => {
  expect(ptx.lint(TEXT, { gpu: "RTX 4090" })[0].message).toContain("8.9 (RTX 4090)");
});

test("a parameter built without a space is in .param, and a parsed one prints as written", () => {
  const built = { kind: "entry", name: "k", params: [{ name: "n", type: "u32" }], directives: [] };
  expect(ptx.lint(`${PREAMBLE}${ptx.printHeader(built)} {}`)).toEqual([]);
  expect(ptx.printHeader(ptx.parseHeader(".entry k(.u32 n)"))).not.toContain(".param");
});

test("modules share no object", () => {
  ptx.parseModule("").start.line = 7;
  expect(ptx.parseModule("").start).toEqual({ line: 1, column: 1 });
});

test("a module whose memory has been reused throws, and never has another's text", async () => {
  const modules = [];
  const dump = dumped("sm_80", ".entry a() {}") + dumped("sm_90", ".entry b() {}");
  for await (const each of modulesOfInput(Buffer.from(dump))) modules.push(each);
  expect(() => modules[0].text.toString()).toThrow(/after the next one was read/);
});

test("a variable keeps its space, type, size and alignment", () => {
  const { variables } = ptx.parseModule(
    `${PREAMBLE}.visible .const .align 16 .v2 .f32 a[3][2], b;\n.extern .shared .b8 c[];\n.global .u16 d[][2] = {{1, 2}, /* , */ {3, 4}};`,
  );
  expect(variables).toMatchObject([
    { name: "a", linkage: "visible", space: "const", type: "f32", size: 48, align: 16 },
    { name: "b", size: 8 },
    { name: "c", space: "shared", size: null, align: 1 },
    { name: "d", size: 8, align: 2 },
  ]);
});
