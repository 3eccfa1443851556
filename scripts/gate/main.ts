import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { appendFileSync, cpSync, mkdtempSync, readFileSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import manifest from "../../package.json" with { type: "json" };

// Takes a CMake project through the recipe of docs/ci.md, with the real cmake and nvcc.

const CLI = resolve(manifest.bin["ptx-header"]);
const cwd = mkdtempSync(join(tmpdir(), "ptx-header-gate-"));
process.on("exit", () => rmSync(cwd, { recursive: true }));
cpSync("fixtures/cmake-project", cwd, { recursive: true });

function build(archs: string, archsOfOps = archs): void {
  const options = [`-DCMAKE_CUDA_ARCHITECTURES=${archs}`, `-DOPS_ARCHITECTURES=${archsOfOps}`];
  execFileSync("cmake", ["-S", ".", "-B", "build", ...options], { cwd });
  execFileSync("cmake", ["--build", "build", "--parallel", "2"], { cwd });
}

function ours(command: string, status: number): { stdout: string; stderr: string } {
  const run = spawnSync(process.execPath, [CLI, ...command.split(" ")], { cwd, encoding: "utf8" });
  assert.equal(run.status, status, `${command}\n${run.stdout}${run.stderr}`);
  return run;
}

/** The rule and the kernel of each finding, for one architecture. */
function lint(step: string, status: number, flags = ""): string[] {
  const { stdout, stderr } = ours(`lint build --binaries --format json${flags}`, status);
  assert.equal(stderr, "");
  const files = JSON.parse(stdout) as {
    diagnostics: { rule: string; kernel: string; arch: string | null }[];
  }[];
  const found = files
    .flatMap(({ diagnostics }) => diagnostics)
    .filter(({ arch }) => arch !== "sm_90");
  console.log(`${step}: exit ${status}, ${found.length} findings`);
  return found.map(({ rule, kernel }) => `${rule} ${kernel}`).sort();
}

const BASELINE = " --baseline baseline.json";

build("80-real");
const first = lint("first run", 1);
assert.deepEqual(first, [...new Set(first)]);
for (const kernel of [/^policy\/max-spills calls_heavy$/, /_GLOBAL__N_/, /CUB_/]) {
  assert(
    first.some((finding) => kernel.test(finding)),
    `no finding matches ${kernel}`,
  );
}
ours("lint build --binaries --write-baseline baseline.json", 0);
lint("baseline", 0, BASELINE);
cpSync(join(cwd, "build"), join(cwd, "old"), { recursive: true });

renameSync(join(cwd, "ops/local.cu"), join(cwd, "ops/renamed.cu"));
build("80-real");
lint("renamed file", 0, BASELINE);
assert.doesNotMatch(ours("diff old build", 0).stdout, /removed|added/);

build("80-real;90-real");
lint("new architecture", 0, `${BASELINE} --gpu A100 --gpu H100`);
assert.doesNotMatch(ours("diff old build", 0).stdout, /removed/);

build("80-real;90-real", "90-real");
const lost = ours(`lint build --binaries --format json${BASELINE}`, 1).stdout;
assert.match(lost, /policy\/require-gpus/);
console.log("lost architecture: exit 1");

appendFileSync(join(cwd, "ops/renamed.cu"), readFileSync(join(cwd, "new-spill.txt")));
build("80-real;90-real");
assert.deepEqual(new Set(lint("new spill", 1, BASELINE)), new Set(["policy/max-spills newcomer"]));
