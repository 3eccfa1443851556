import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { query } from "../../src/index.js";

// Follows each piece of the advice of `size` with nvcc, and compares the saving with the promise.
// With --record, it keeps the builds and the real savings for the tests.

/** The flags of each source file of a library. */
type Build = readonly string[];

interface Trial {
  readonly name: string;
  readonly kind: string;
  readonly gpu?: readonly string[];
  readonly before: Build;
  readonly after: Build;
}

const cubins = (...archs: number[]): string =>
  archs.map((sm) => `-gencode=arch=compute_${sm},code=sm_${sm}`).join(" ");
const ptx = (...archs: number[]): string =>
  archs.map((sm) => `-gencode=arch=compute_${sm},code=compute_${sm}`).join(" ");
const [ONE, SMALL] = [cubins(80), "--compress-mode size"];

const TRIALS: readonly Trial[] = [
  {
    name: "named-gpus",
    kind: "unneeded-cubins",
    gpu: ["A10", "H100"],
    before: [`${cubins(75, 80, 86, 90)} ${SMALL}`],
    after: [`${cubins(86, 90)} ${SMALL}`],
  },
  { name: "any-gpu", kind: "unneeded-cubins", before: [cubins(80, 86, 89)], after: [ONE] },
  {
    name: "old-ptx",
    kind: "unused-ptx",
    gpu: ["A100"],
    before: [`${ONE} ${ptx(75, 80, 90)}`],
    after: [`${ONE} ${ptx(90)}`],
  },
  {
    name: "stored",
    kind: "uncompressed",
    before: [cubins(80, 120)],
    after: [`${cubins(80, 120)} ${SMALL}`],
  },
  {
    name: "plain-ptx",
    kind: "uncompressed",
    before: [`${ptx(80)} --compress-mode none`],
    after: [`${ptx(80)} ${SMALL}`],
  },
  {
    name: "lz4",
    kind: "uncompressed",
    before: [`${ONE} ${ptx(80)} --compress-mode speed -Xfatbin -compress-all`],
    after: [`${ONE} ${ptx(80)} ${SMALL}`],
  },
  {
    name: "default",
    kind: "uncompressed",
    before: ["-arch=sm_80"],
    after: [`-arch=sm_80 ${SMALL}`],
  },
  {
    name: "twice",
    kind: "repeated-kernels",
    before: [`${ONE} -DENTRY=first`, ONE],
    after: [`${ONE} -DENTRY=first`, `${ONE} -DONLY_CALLS`],
  },
  { name: "lineinfo", kind: "debug-info", before: [`${ONE} -lineinfo`], after: [ONE] },
];

const folder = mkdtempSync(join(tmpdir(), "ptx-header-"));

function build(sources: Build): Buffer {
  const nvcc = (...args: string[]): unknown =>
    execFileSync("nvcc", args, { cwd: folder, stdio: "inherit" });
  const objects = sources.map((flags, index) => {
    nvcc("-c", "-Xcompiler", "-fPIC", "kernels.cu", ...flags.split(" "), "-o", `${index}.o`);
    return `${index}.o`;
  });
  // Without nvcc's own link, which would add an empty cubin for its default architecture.
  execFileSync("g++", ["-shared", "-s", ...objects, "-o", "lib.so"], { cwd: folder });
  return readFileSync(join(folder, "lib.so"));
}

writeFileSync(join(folder, "kernels.cu"), readFileSync("fixtures/sizes/kernels.cu"));
const records: string[] = [];
for (const { name, kind, gpu, ...builds } of TRIALS) {
  const library = build(builds.before);
  const [before, after] = [
    await query.size(library, { gpu }),
    await query.size(build(builds.after)),
  ];
  const { saves = 0, estimated } = before.advice.find((advice) => advice.kind === kind) ?? {};
  const saved = before.deviceBytes - after.deviceBytes;
  const error = saves / saved - 1;
  console.log(
    `${name}: promised ${saves}, saved ${saved} of ${before.deviceBytes} (${(100 * error).toFixed(1)}%)`,
  );
  if (!(Math.abs(error) <= (estimated ? 0.25 : 0.02))) process.exitCode = 1;
  records.push(`${JSON.stringify({ file: `${name}.so.gz`, kind, gpu, saved })}\n`);
  if (process.argv.includes("--record")) {
    writeFileSync(`fixtures/sizes/${name}.so.gz`, gzipSync(library));
  }
}
if (process.argv.includes("--record")) {
  writeFileSync("fixtures/sizes/followed.jsonl", records.join(""));
}
rmSync(folder, { recursive: true });
