import { chmodSync, cpSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { linkProblems } from "../../src/analysis/host/link-problems.js";
import { query } from "../../src/index.js";
import { FIXTURES } from "../support/fixtures.js";
import { Packer } from "../support/packer.js";
import { bytesOf } from "../support/ptx.js";
import { cli, folderWith, jsonOf } from "../support/shell.js";

const SITE = "lib/python3.12/site-packages";
const [GOOD, FOR_A100] = [bytesOf("trust/good.so"), bytesOf("trust/project/mine/_C.so")];
const H100 = "--gpu H100 --driver 580 --host x86_64";

const library = (name, text = "") => new Packer().elf([{ name, bytes: Buffer.from(text) }]);
const runtime = (sign) =>
  library(".rodata", `libcuda.so.1\0cudaErrorInsufficientDriver\0${sign}\0`);

function wheel(name, files, installer = "pip") {
  const record = Object.entries(files).map(([path, bytes]) => `${path},,${bytes.length}\n`);
  const own = {
    ...files,
    [`${name}-1.0.dist-info/RECORD`]: record.join(""),
    [`${name}-1.0.dist-info/INSTALLER`]: installer,
  };
  return Object.fromEntries(Object.entries(own).map(([path, bytes]) => [`${SITE}/${path}`, bytes]));
}

const conda = (name, build, files = {}, depends = []) => ({
  ...files,
  [`conda-meta/${name}.json`]: JSON.stringify({
    name,
    version: "2",
    build,
    depends,
    files: Object.keys(files),
  }),
});

async function examine(cwd, flags = H100, path = ".") {
  const { status, gpus } = await jsonOf(`doctor ${path} ${flags}`, { cwd });
  const summary = gpus[0].packages.map(({ name, verdict, cause }) =>
    [name, verdict, cause].join(" ").trim(),
  );
  return { status, summary, ...gpus[0] };
}

afterEach(() => vi.unstubAllEnvs());

test.each([
  [
    wheel("torch", { "torch/version.py": "cuda: Optional[str] = None\nhip = '6.4'\n" }),
    "another maker",
  ],
  [
    wheel("tensorflow", { "tensorflow/python/platform/build_info.py": "{'is_cuda_build': False}" }),
    'pip install "tensorflow[and-cuda]"',
  ],
  [wheel("jaxlib", {}, "uv"), 'uv pip install "jax[cuda12]==1.0"'],
  [conda("llama.cpp", "cpu_mkl_0"), 'conda install "llama.cpp=*=*cuda*"'],
  [
    {
      ...conda("libxgboost", "cpu_h1"),
      ...conda("py-xgboost", "cuda120_0", {}, ["libxgboost >=2"]),
      ...conda("k", "0", { "k.so": GOOD }),
    },
    "py-xgboost needs",
  ],
  [
    {
      ...wheel("onnxruntime_gpu", {
        "onnxruntime/capi/state.so": GOOD,
        "onnxruntime/capi/libonnxruntime_providers_cuda.so": GOOD,
      }),
      ...wheel("onnxruntime", { "onnxruntime/capi/state.so": library(".text") }),
    },
    "pip uninstall onnxruntime",
  ],
])("a CPU build fails, with the command for its installer (%#)", async (files, words) => {
  const { status, packages } = await examine(folderWith(files));
  const { why, fix } = packages.find(({ cause }) => cause === "cpu-build");
  expect([status, `${why} ${fix}`]).toEqual([1, expect.stringContaining(words)]);
});

test("a name that a shell would not take as it is gets no command", async () => {
  const { packages } = await examine(folderWith(conda("a;rm x", "cpu_0")));
  expect(packages[0].fix).toBe("Install its CUDA build.");
});

test("a static runtime needs the driver of its major version, and one of its variants is enough", async () => {
  const [v12, v13] = [
    runtime("cuLibraryLoadData"),
    runtime("cuLibraryLoadData\0cuMemDiscardBatchAsync"),
  ];
  const cwd = folderWith({
    ...wheel("bindings", { "b/rt.so": v13 }),
    ...wheel("both", { "both/libk_cuda120.so": v12, "both/libk_cuda130.so": v13 }),
  });
  const { summary, packages } = await examine(cwd, "--gpu H100 --driver 575");
  expect([summary, packages[0].fix]).toEqual([
    ["bindings no driver"],
    expect.stringContaining("r580"),
  ]);
  expect((await examine(cwd)).summary).toEqual([]);
  expect((await examine(cwd, "--gpu 8.7 --driver 540.4")).packages[0].fix).toContain("JetPack");
});

test("cuda-compat lifts the driver of a data-centre GPU, if the loader finds it", async () => {
  const cwd = folderWith(
    conda("k", "0", {
      "lib/k.so": GOOD,
      "compat/libcuda.so.580.65.06": library(".note.cuda.fwd_compatibility", "P\xedU\xba"),
    }),
  );
  symlinkSync("libcuda.so.580.65.06", join(cwd, "compat/libcuda.so.1"));
  const on = (gpu, folder) =>
    examine(cwd, `--gpu ${gpu} --driver 535 --host x86_64 --library-path ${folder}`);
  expect(await on("H100", "compat")).toMatchObject({
    summary: ["k yes"],
    notes: [expect.stringContaining("stands in")],
  });
  expect(await on("H100", "lib")).toMatchObject({
    summary: ["k no driver"],
    notes: [expect.stringContaining("would stand in")],
  });
  expect(await on("RTX3090", "compat")).toMatchObject({
    verdict: "no",
    notes: [expect.stringContaining("data-centre")],
  });
});

test("a package of links and stubs is not listed", async () => {
  const cwd = folderWith({
    ...conda("a-dev", "0", { "lib/libk.so": "", "lib/stubs/libk.so": FOR_A100 }),
    ...conda("k", "0", { "lib/libk.so.1": GOOD }),
  });
  rmSync(join(cwd, "lib/libk.so"));
  symlinkSync("libk.so.1", join(cwd, "lib/libk.so"));
  expect((await examine(cwd)).summary).toEqual(["k yes"]);
});

test("a library that is gone fails its package, unless the rest shows no use of CUDA", async () => {
  const files = {
    ...wheel("ops", { "ops/_C.so": GOOD }),
    ...wheel("plain", { "plain/a.so": library(".text"), "plain/b.so": library(".text") }),
  };
  const cwd = folderWith(files);
  for (const path of ["ops/_C.so", "plain/b.so"]) rmSync(join(cwd, SITE, path));
  expect(await examine(cwd)).toMatchObject({
    summary: ["ops no missing-library"],
    packages: [{ fix: "Install it again: `pip install --force-reinstall --no-deps ops==1.0`." }],
    notes: [expect.stringContaining("plain/b.so")],
  });
});

test("where the system cannot be seen, what is not in the environment is unknown", async () => {
  const paths = ["ops/_C.so", "ops-1.0.dist-info/RECORD"];
  const files = paths.map((path) => ({ path, input: bytesOf(`trust/complete/${SITE}/${path}`) }));
  const editable = [
    {
      path: "e-1.dist-info/direct_url.json",
      input: '{ "url": "file:///e", "dir_info": { "editable": true } }',
    },
  ];
  for (const given of [files, files.slice(1), editable]) {
    expect((await query.doctor(given, { gpu: "H100" })).gpus[0].packages).toMatchObject([
      { verdict: "unknown", cause: null },
    ]);
  }
});

test("a library that torch may load first is shadowed with only a note", async () => {
  const cwd = folderWith(wheel("torch", { "torch/version.py": "cuda = '12.8'\n" }));
  cpSync(join(FIXTURES, "trust/runpath"), cwd, { recursive: true });
  const { status, notes } = await examine(
    cwd,
    `${H100} --library-path ${FIXTURES}/trust/old-toolkit`,
  );
  expect([status, notes]).toEqual([0, [expect.stringContaining("old-toolkit")]]);
});

test("an extension that imports what this torch lacks was built for another", () => {
  const object = (path, needed, imports, exports) => ({
    owner: path.split("/")[0],
    path,
    location: `/${path}`,
    soname: path.split("/")[1],
    needed,
    rpath: [],
    runpath: [],
    symbols: {
      imports: imports.map((name) => ({ name })),
      exports: new Set(exports),
      versions: [],
    },
  });
  const problemsWith = (symbol) => {
    const own = [
      object("ops/_C.so", ["libc10.so"], [symbol, "PyList_New"], []),
      object("torch/libc10.so", [], [], ["_ZN3c103newEv"]),
    ];
    return [
      ...linkProblems(own, new Map(own.map((each) => [each.location, each])), undefined).values(),
    ];
  };
  expect(problemsWith("_ZN3c103newEv")).toEqual([]);
  expect(problemsWith("_ZN3c103oldEv")).toMatchObject([
    { kind: "lacks-symbol", path: "ops/_C.so", owner: "torch" },
  ]);
});

test("it finds what Python would import", async () => {
  const cwd = folderWith({
    "venv/pyvenv.cfg":
      "version_info = 3.12.1\ninclude-system-site-packages = true\nhome = ../python/bin\nextends-environment = ../base\n",
    [`venv/${SITE}/linked.egg-link`]: "../../../../project\n.",
    [`venv/${SITE}/old-0.3-py3.12.egg-info/PKG-INFO`]: "Name: old\nVersion: 0.3\n",
    [`venv/${SITE}/old-0.3-py3.12.egg-info/top_level.txt`]: "old_ops\n",
    [`venv/${SITE}/old_ops/k.so`]: GOOD,
    "project/k.so": GOOD,
    [`python/${SITE}/system/k.so`]: GOOD,
    [`python/${SITE}/old-0.1.dist-info/RECORD`]: "old_ops/k.so,,\n",
    [`python/${SITE}/old_ops/k.so`]: FOR_A100,
    [`base/${SITE}/extended/k.so`]: GOOD,
  });
  expect((await examine(cwd, H100, "venv")).summary).toEqual([
    "extended yes",
    "linked yes",
    "old yes",
    "system yes",
  ]);
});

test("a project's .venv comes before conda's base, and after any other active environment", async () => {
  const cwd = folderWith({
    ".venv/k.so": GOOD,
    "conda/condabin/conda": "",
    "conda/k.so": GOOD,
    "other/k.so": GOOD,
  });
  vi.stubEnv("VIRTUAL_ENV", "");
  vi.stubEnv("CONDA_DEFAULT_ENV", "");
  for (const [prefix, judged] of [
    ["conda", ".venv"],
    ["other", "other"],
  ]) {
    vi.stubEnv("CONDA_PREFIX", prefix);
    expect((await cli(`doctor ${H100}`, { cwd })).stdout).toMatch(new RegExp(`^${judged} on`));
  }
});

test.each([
  [undefined, ["9.0", "7.5"], /cannot read a GPU.*Unknown Error/],
  ["2", ["7.5"], /PCI_BUS_ID/],
  ["GPU-aa,9,2", ["9.0"], /^$/],
  ["", [], /hides every GPU/],
])("with CUDA_VISIBLE_DEVICES=%s and a GPU that is lost", async (visible, capabilities, note) => {
  const lines = [
    "NVIDIA H100 PCIe, 580.65.06, [N/A]",
    "[Unknown Error], 580.65.06, [Unknown Error]",
    "[N/A], 580.65.06, 7.5",
  ];
  const script = `case "$1" in *uuid) printf 'GPU-aa1\\nGPU-bb\\nGPU-cc\\n';; *) printf '${lines.join("\\n")}\\n';; esac; exit 15`;
  const cwd = folderWith({ "nvidia-smi": `#!/bin/sh\n${script}\n`, "k.so": GOOD });
  chmodSync(join(cwd, "nvidia-smi"), 0o755);
  vi.stubEnv("PATH", cwd);
  vi.stubEnv("CUDA_VISIBLE_DEVICES", visible);
  const { stdout, stderr } = await cli("doctor k.so --format json", { cwd });
  expect((JSON.parse(stdout || "[]")[0]?.gpus ?? []).map(({ capability }) => capability)).toEqual(
    capabilities,
  );
  expect(stderr).toMatch(note);
});
