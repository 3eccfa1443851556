import { expect, test } from "vitest";
import { query } from "../../src/index.js";
import { toDriver } from "../../src/targets/drivers.js";
import { bytesOf, dumped } from "../support/ptx.js";
import { cli, statusesOf, folderWith, jsonOf } from "../support/shell.js";

const ptx = (isa, target, text = ".entry k() {}") => `.version ${isa}\n.target ${target}\n${text}`;
const on = async (input, gpu, more) => (await query.compat(input, { gpu, ...more })).gpus[0];
const binary = (name) => bytesOf(`binaries/${name}`);

test("a kernel that lacks the architecture is named, with the error and the way out", async () => {
  const command = "compat binaries/one-kernel-lacks-arch.so --gpu 11.0";
  expect(await jsonOf(command)).toMatchObject({
    status: 1,
    gpus: [
      {
        loads: true,
        served: 1,
        missing: 1,
        missingKernels: ["decay"],
        kernels: "some",
        error: "CUDA_ERROR_NO_BINARY_FOR_GPU",
      },
    ],
  });
  expect((await cli(command)).stdout).toMatch(
    /decay\n.*no kernel image[^]*-gencode=arch=compute_110,code=sm_110.*`11.0` to TORCH_CUDA_ARCH_LIST/,
  );
  expect(
    await statusesOf(
      ["--except decay", "--kernel clear", "--kernel decay", "--kernel nothing"].map(
        (flag) => `${command} ${flag}`,
      ),
    ),
  ).toEqual([0, 0, 1, 2]);
});

test("missing kernels are listed only for a GPU that is named", async () => {
  const { gpus } = await query.compat(binary("one-kernel-lacks-arch.so"));
  expect(gpus.find(({ capability }) => capability === "11.0")).toMatchObject({ missing: 1 });
  expect(gpus.filter((gpu) => "missingKernels" in gpu)).toEqual([]);
});

test.each([
  [
    "jit-fallback-too-new.fatbin",
    "12.1",
    "r575",
    "CUDA_ERROR_UNSUPPORTED_PTX_VERSION",
    /needs driver r5[89]\d or newer, and this is r575/,
  ],
  [
    "jit-fallback-too-new.fatbin",
    "A100",
    "570.86.15",
    "CUDA_ERROR_INVALID_IMAGE",
    /built by CUDA 13/,
  ],
  [
    "jit-fallback-too-new.fatbin",
    "RTX 5090",
    550,
    "CUDA_ERROR_NO_DEVICE",
    /r550 is older than 12.0 \(RTX 5090\)/,
  ],
  ["cuda12.9-sm52.cubin", "M60", 590, "CUDA_ERROR_NO_DEVICE", /no longer supports/],
  [
    "cuda12.9-sm90a.cubin",
    "B200",
    undefined,
    "CUDA_ERROR_NO_BINARY_FOR_GPU",
    /the sm_90a cubin runs on 9.0 only/,
  ],
  [
    "sm80-cubin-on-orin.fatbin",
    "8.7",
    undefined,
    "CUDA_ERROR_NO_BINARY_FOR_GPU",
    /depends on the driver/,
  ],
  [
    "sm80-cubin-on-orin.fatbin",
    "8.7",
    580,
    "CUDA_ERROR_NO_BINARY_FOR_GPU",
    /JetPack with CUDA 13.2/,
  ],
])("%s does not load on %s with driver %s", async (name, gpu, driver, error, why) => {
  expect(await on(binary(name), gpu, { driver })).toMatchObject({
    loads: false,
    error,
    problems: [{ why: expect.stringMatching(why) }],
  });
});

test.each([
  [binary("sm80-cubin-on-orin.fatbin"), "8.7", 595, { oldest: "r595", newest: null }],
  // The cubin decides, and not the newer PTX beside it.
  [binary("zstd.fatbin"), "A100", undefined, { oldest: "r580", newest: null }],
  [binary("cuda12.9-sm90a.cubin"), "H100", undefined, { oldest: "r525", newest: null }],
  [ptx("7.0", "sm_80"), "RTX 5090", undefined, { oldest: "r570", newest: null }],
  [ptx("8.0", "sm_70"), "V100", undefined, { oldest: "r525", newest: "r580" }],
  [ptx("9.1", "sm_70"), "V100", undefined, null],
  [ptx("9.5", "sm_90"), "H100", undefined, { oldest: null, newest: null }],
])("the drivers that work: case %#", async (input, gpu, driver, drivers) => {
  expect(await on(input, gpu, { driver })).toMatchObject({ loads: drivers !== null, drivers });
});

test.each([
  ["570", 570],
  ["r570", 570],
  ["570.86.15", 570],
  ["572.16", 570],
  ["576.02", 575],
  ["475.14", 470],
  [581, 580],
])("driver %j is of branch %i", (version, branch) => expect(toDriver(version)).toBe(branch));

test("a toolkit's version is not taken for a driver's", () => {
  expect(() => toDriver("12.4")).toThrow(/not a driver version/);
});

test("the driver is a config key", async () => {
  const cwd = folderWith({
    "ptx-header.config.json": '{ "driver": "535.104" }',
    "k.ptx": ptx("8.4", "sm_80"),
  });
  const commands = [
    "compat k.ptx --gpu A100",
    "launch k.ptx --gpu A100",
    "compat k.ptx --gpu A100 --driver 550",
  ];
  expect(await statusesOf(commands, { cwd })).toEqual([1, 1, 0]);
});

test("a GPU that only JIT compilation serves is told so", async () => {
  expect(await on(binary("jit-fallback-too-new.fatbin"), "H100")).toMatchObject({
    jit: 1,
    notes: [expect.stringContaining("only by JIT")],
  });
  expect(await on(binary("jit-fallback-too-new.fatbin"), "A100")).toMatchObject({
    jit: 0,
    notes: [],
  });
});

test("a dump with cubins cannot count kernels, and says so", async () => {
  const input = dumped("sm_80") + dumped("sm_90", ".entry k() {}");
  expect(await jsonOf("compat - --gpu A100", { input })).toMatchObject({
    status: 0,
    gpus: [
      {
        loads: true,
        served: null,
        missing: null,
        kernels: "unknown",
        notes: [expect.stringContaining("Give the binary")],
      },
    ],
  });
});

test("a dump with only PTX can", async () => {
  const dump = dumped("sm_80", ".entry a() {}") + dumped("sm_90", ".entry a() {} .entry b() {}");
  expect(await on(dump, "A100")).toMatchObject({ loads: true, served: 1, missingKernels: ["b"] });
});

test("--together counts one file for each architecture as a set", async () => {
  const cwd = folderWith({ "80.ptx": ptx("8.0", "sm_80"), "90.ptx": ptx("8.0", "sm_90a") });
  expect((await cli("compat . --gpu A100", { cwd })).status).toBe(1);
  expect(await jsonOf("compat . --gpu A100 --together", { cwd })).toMatchObject({
    status: 0,
    files: ["80.ptx", "90.ptx"],
  });
});

test.each([
  [bytesOf("cases/unresolved-extern.ptx"), /uses `blend`/],
  [
    ptx("8.0", "sm_75", ".extern .func __nv_sinf(); .entry k() { call __nv_sinf; }"),
    /`__nv_sinf`[^]*libdevice/,
  ],
])(
  "a module with an unresolved extern needs linking, and still lints clean: case %#",
  async (input, said) => {
    const { loads, problems } = await on(input, "T4");
    expect([loads, `${problems[0].why} ${problems[0].fix}`]).toEqual([
      false,
      expect.stringMatching(said),
    ]);
    expect(await query.launch(input, { gpu: "T4" })).toMatchObject({
      launches: false,
      diagnostics: [{ rule: "launch/needs-linking", message: expect.stringMatching(said) }],
    });
    expect((await query.lint(input)).diagnostics).toEqual([]);
  },
);

test("an extern that the driver supplies, or that nothing uses, needs no linking", async () => {
  const text =
    ".extern .func vprintf(); .extern .func unused(); .entry k() { call vprintf; /* unused */ }";
  expect(await on(ptx("8.0", "sm_75", text), "T4")).toMatchObject({ loads: true, error: null });
});

test("bounds --gpu lists what would be loaded, and warns if that is nothing", async () => {
  const archs = async (input, gpu) =>
    new Set(
      (await query.bounds(input, { gpu })).kernels.map(
        ({ image, target, arch }) => `${image} ${target ?? arch}`,
      ),
    );
  expect(await archs(binary("zstd.fatbin"), "A10")).toEqual(new Set(["cubin sm_80"]));
  expect(await archs(binary("zstd.fatbin"), "RTX 5090")).toEqual(new Set(["ptx sm_90"]));
  expect(
    await archs(dumped("sm_80", ".entry k() {}") + dumped("sm_90", ".entry k() {}"), "H100"),
  ).toEqual(new Set(["ptx sm_90"]));
  expect(await query.bounds(binary("zstd.fatbin"), { gpu: "T4" })).toMatchObject({
    kernels: [],
    diagnostics: [{ severity: "warning" }],
  });
});

test("the reason names the plain cubin, where there is an `a` cubin beside it", async () => {
  const banner = (arch) => `Fatbin elf code:\n================\narch = ${arch}\n\n`;
  const answer = await on(banner("sm_90") + banner("sm_90a"), "B200");
  expect(JSON.stringify(answer)).toContain("the sm_90 cubin runs on 9.0 only");
});
