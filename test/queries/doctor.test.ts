import { chmodSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterEach, expect, test, vi } from "vitest";
import { BinaryError } from "../../src/binary/binary-error.js";
import { ByteSource } from "../../src/binary/byte-source.js";
import { query } from "../../src/index.js";
import { Folder } from "../../src/input/folder.js";
import { Doctor } from "../../src/queries/doctor.js";
import { FIXTURES } from "../support/fixtures.js";
import { Packer } from "../support/packer.js";
import { bytesOf } from "../support/ptx.js";
import { cli, folderWith, jsonOf } from "../support/shell.js";

const cwd = join(FIXTURES, "answers");
const SITE = "answers/venv/lib/python3.12/site-packages";
const [GOOD, FROM_HOPPER] = [
  bytesOf(`${SITE}/vendor/lib/librand.so.10`),
  bytesOf(`${SITE}/fast_ops/_linalg.abi3.so`),
];
const A100 = { gpu: "A100", driver: "580" };

const examine = async (files, options = A100) =>
  query.doctor(
    Object.entries(files).map(([path, input]) => ({ path, input })),
    options,
  );
const summary = ({ gpus: [{ packages }] }) =>
  packages.map(({ name, version, verdict, libraries }) =>
    [name, version, verdict, ...libraries.map(({ path }) => path)].join(" "),
  );

afterEach(() => vi.unstubAllEnvs());

test("the text has the verdict, then what fails with its fix, then the rest", async () => {
  const { status, stdout } = await cli(
    "doctor venv --gpu A100 --gpu 6.1 --driver 580.65 --host x86_64",
    { cwd },
  );
  expect(status).toBe(1);
  expect(stdout).toMatchInlineSnapshot(`
    "venv on 8.0 (A100) with driver 580.65: works only in part
    [!!] fast-ops 0.9.2    partly
         in:  fast_ops/_linalg.abi3.so
         why: the code is built only for sm_90.
         fix: Install a build that has sm_80, or ask the package's makers for one.
    [ok] vendor-blas 13.1  likely
    [ok] vendor-rand 10.4  yes

    venv on 6.1 with driver 580.65: does not work
    [!!] fast-ops 0.9.2    no
    [!!] vendor-blas 13.1  no
    [!!] vendor-rand 10.4  no
         why: in these 3, the code was built with CUDA 13, which no longer has 6.1.
         fix: Install a build for CUDA 12, which still has this GPU.

    likely: built for this GPU; what does not load is meant for other GPUs.
    Not checked: permissions, containers and hardware.
    "
  `);
});

test("Markdown names each package with its version", async () => {
  const { stdout } = await cli(
    "doctor venv --gpu H100 --driver 570.86 --host x86_64 --format markdown",
    { cwd },
  );
  expect(stdout).toMatchInlineSnapshot(`
    "### \`venv\` on 9.0 (H100) with driver 570.86: does not work

    - \`fast-ops\`, \`vendor-blas\` and \`vendor-rand\`: the code was built with CUDA 13, which needs driver r580 or newer. Update to driver r580 or newer. Or install a build for CUDA 12.8 or older.

    | package | version | CUDA | verdict | library |
    | --- | --- | --- | --- | --- |
    | \`fast-ops\` | \`0.9.2\` | 13.0 | no | \`fast_ops/_C.abi3.so and 1 more\` |
    | \`vendor-blas\` | \`13.1\` | 13.0 | no | \`vendor/lib/libblas.so.13\` |
    | \`vendor-rand\` | \`10.4\` | 13.0 | no | \`vendor/lib/librand.so.10\` |

    - Not checked: permissions, containers and hardware.
    "
  `);
});

test("RECORD may have quoted commas, point outside, or be missing", async () => {
  const result = await examine({
    "lib/site-packages/a-1.0.dist-info/RECORD":
      '"a/lib,""x"".so",sha256=0,1\r\n../../bin/tool,,\r\n../../../libout.so,,\r\n',
    'lib/site-packages/a/lib,"x".so': GOOD,
    "bin/tool": GOOD,
    "lib/site-packages/b-2.0.dist-info/METADATA": "Name: b\nVersion: 2.0\n",
    "lib/site-packages/b/k.so": FROM_HOPPER,
    "loose.so": GOOD,
  });
  expect(summary(result)).toEqual([
    'a 1.0 yes a/lib,"x".so ../../bin/tool',
    "b  no b/k.so",
    "loose.so  yes loose.so",
  ]);
  expect(result.gpus[0].notes).toEqual([expect.stringContaining("a lists `../../../libout.so`")]);
});

test("conda's lists count, and its other environments do not", async () => {
  const result = await examine({
    "conda-meta/k-3-0.json": JSON.stringify({ name: "libk", version: "3", files: ["lib/libk.so"] }),
    "conda-meta/broken.json": "{",
    "lib/libk.so": GOOD,
    "pkgs/old/lib/libk.so": FROM_HOPPER,
    "envs/other/lib/libk.so": FROM_HOPPER,
  });
  expect(summary(result)).toEqual(["libk 3 yes lib/libk.so"]);
});

test("links are read once, and an editable install is followed", async () => {
  const project = folderWith({
    "ops/_C.so": FROM_HOPPER,
    ".git/old.so": GOOD,
    "env/pyvenv.cfg": "",
    "env/k.so": GOOD,
  });
  const env = folderWith({
    "lib/site-packages/a-1.dist-info/RECORD": "a/libk.so.1,,\n",
    "lib/site-packages/a/libk.so.1": GOOD,
    "lib/site-packages/ops-0.1.dist-info/direct_url.json": JSON.stringify({
      url: pathToFileURL(project).href,
      dir_info: { editable: true },
    }),
  });
  symlinkSync("lib", join(env, "lib64"));
  symlinkSync("libk.so.1", join(env, "lib/site-packages/a/libk.so"));
  symlinkSync("nowhere", join(env, "lib/dangling.so"));
  const result = await jsonOf(["doctor", env, "--gpu", "A100", "--host", "x86_64"]);
  expect(summary(result)).toEqual(["a 1 yes a/libk.so.1", "ops 0.1 no ops/_C.so"]);
});

test("what is damaged or cannot be opened is `unknown`, and is named", async () => {
  const closed = new ByteSource({
    size: 1,
    read: () => Promise.reject(new BinaryError("binary/unreadable", "denied")),
  });
  const folder = new Folder([
    { path: "closed", source: closed },
    { path: "cut/k.so", source: ByteSource.of(GOOD.subarray(0, GOOD.length / 2)) },
  ]);
  const result = await new Doctor(A100).examine(folder, {});
  expect(summary(result)).toEqual(["closed  unknown closed", "cut  unknown cut/k.so"]);
  expect(new Set(result.diagnostics.map(({ member }) => member))).toEqual(
    new Set(["closed", "cut/k.so"]),
  );
});

test("an environment with no device code says so, and does not pass", async () => {
  const env = folderWith({
    "a/__init__.py": "",
    "a/libk.a": bytesOf(`${SITE}/vendor/lib/libblas_static.a`),
  });
  expect(await cli(["doctor", env, "--gpu", "H100"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("CPU build"),
  });
});

test("code from two toolkits is no reason for a note, since each library brings its runtime", async () => {
  const { gpus } = await examine({ "a/k.so": GOOD, "b/k.cubin": bytesOf("answers/cuda12.cubin") });
  expect(gpus[0].notes).toEqual([]);
});

test("the cubins of a large library give the driver", async () => {
  const packer = new Packer();
  const fatbin = packer.fatbin([{ kind: "cubin", sm: 80, payload: bytesOf("answers/free.cubin") }]);
  const library = packer.elf([
    { name: ".nv_fatbin", bytes: Buffer.concat(Array(200).fill(fatbin)) },
  ]);
  const verdicts = [570, 580].map(
    async (driver) => (await examine({ "k.so": library }, { gpu: "A100", driver })).gpus[0].verdict,
  );
  expect(await Promise.all(verdicts)).toEqual(["no", "yes"]);
});

test("a wheel is one package", async () => {
  const folder = folderWith({
    "ops-1.2-py3-none-any.whl": new Packer().zip([{ name: "ops/k.so", bytes: GOOD }]),
  });
  const result = await jsonOf("doctor ops-1.2-py3-none-any.whl --gpu H100 --host x86_64", {
    cwd: folder,
  });
  expect(summary(result)).toEqual(["ops 1.2 yes ops/k.so"]);
});

function withNvidiaSmi(script) {
  const folder = folderWith(script ? { "nvidia-smi": `#!/bin/sh\n${script}\n` } : {});
  if (script) chmodSync(join(folder, "nvidia-smi"), 0o755);
  vi.stubEnv("PATH", folder);
}

test("with no arguments, it finds the environment, the GPUs and the driver", async () => {
  withNvidiaSmi(
    "echo 'NVIDIA H100 PCIe, 580.65.06, 9.0'; echo 'Tesla T4, 580.65.06, 7.5'; echo 'Tesla T4, 580.65.06, 7.5'",
  );
  vi.stubEnv("VIRTUAL_ENV", join(cwd, "venv"));
  const gpus = [
    { name: "NVIDIA H100 PCIe", driver: "580.65.06" },
    { name: "Tesla T4", capability: "7.5" },
  ];
  expect(await jsonOf("doctor")).toMatchObject({ gpus });
  expect(await jsonOf("compat good.so --gpu auto", { cwd })).toMatchObject({
    driver: "r580",
    gpus: [{}, {}],
  });
  expect((await cli("bounds good.so --gpu auto", { cwd })).stderr).toContain(
    "nothing in this file loads on 7.5",
  );
});

test("an nvidia-smi that refuses compute_cap is asked for names", async () => {
  withNvidiaSmi(
    `case "$1" in *compute_cap) echo 'Field "compute_cap" is not a valid field to query.'; exit 2;; esac; echo 'Tesla T4, 470.82.01'`,
  );
  expect(await jsonOf("doctor venv", { cwd })).toMatchObject({
    gpus: [{ capability: "7.5", driver: "470.82.01", verdict: "no" }],
  });
});

test.each([
  ["", "is not on the PATH"],
  [
    "echo 'Failed to initialize NVML: Driver/library version mismatch'; exit 18",
    "version mismatch",
  ],
  ["echo 'No devices were found'", "No devices were found"],
  ["echo '[Unknown Error], 580.65.06, [Unknown Error]'", "Unknown Error"],
  ["exec /bin/sleep 60", "gave no answer"],
])("without an answer from nvidia-smi, it names the flag: %s", async (script, why) => {
  withNvidiaSmi(script);
  const signal = AbortSignal.timeout(script.includes("sleep") ? 100 : 10_000);
  vi.spyOn(AbortSignal, "timeout").mockReturnValueOnce(signal);
  const { status, stderr } = await cli("doctor venv", { cwd });
  expect(status).toBe(2);
  expect(stderr).toMatch(new RegExp(`${why}.*--gpu`));
});

test("without an environment, it asks for one", async () => {
  vi.stubEnv("VIRTUAL_ENV", "");
  vi.stubEnv("CONDA_PREFIX", "");
  expect(await cli("doctor --gpu H100")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("doctor PATH"),
  });
});

test("an egg-link is followed, and what setuptools and pip leave behind is not read", async () => {
  const project = folderWith({ "ops/_C.so": FROM_HOPPER, "build/lib.linux/ops/_C.so": GOOD });
  const env = folderWith({
    "site-packages/ops.egg-link": `${project}\n.`,
    "site-packages/~orch/k.so": FROM_HOPPER,
    "site-packages/b-1.dist-info/direct_url.json":
      '{ "url": "file:///100%/x", "dir_info": { "editable": true } }',
  });
  const result = await jsonOf(["doctor", env, "--gpu", "A100", "--host", "x86_64"]);
  expect(summary(result)).toEqual(["ops  no ops/_C.so"]);
  expect(result.gpus[0].notes.join()).toContain("/100%/x");
});

test("a fix names a driver that suits both the GPU and the build", async () => {
  const fixOn = async (gpu, driver) =>
    (await examine({ "k.so": GOOD }, { gpu, driver })).gpus[0].packages[0].fix;
  expect(await fixOn("H100", 470)).toBe("Update to driver r580 or newer.");
  expect(await fixOn("V100", 590)).toMatch(/r580.*Also install a build for CUDA 12/);
});

test("a GPU's verdict does not depend on the others that are named", async () => {
  const packer = new Packer();
  const fatbin = packer.fatbin(
    [80, 90].map((sm) => ({
      kind: "cubin",
      sm,
      payload: bytesOf(`answers/${sm === 80 ? "free" : "barriers"}.cubin`),
    })),
  );
  const verdictWith = async (...gpu) =>
    (await examine({ "k.fatbin": fatbin }, { gpu })).gpus[0].verdict;
  // The sm_80 cubin has a kernel that the sm_90 one lacks.
  expect([await verdictWith("H100"), await verdictWith("H100", "A100")]).toEqual([
    "likely",
    "likely",
  ]);
});
