import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { query } from "../../src/index.js";
import { asDumped, unmatched } from "../../test/support/cuobjdump-record.js";
import type { DumpedKernel } from "./dump.js";
import { freshFiles } from "./fresh.js";
import { dumpsOf } from "./visible.js";

// Holds each field of each cubin kernel, and the count of PTX kernels, against the cuobjdump on the
// PATH: for the files that are named, or else for files that nvcc builds now.

const release = /release (\d+\.\d+)/.exec(
  spawnSync("cuobjdump", ["--version"], { encoding: "utf8" }).stdout ?? "",
)?.[1];
if (!release) {
  console.error("There is no cuobjdump on the PATH.");
  process.exit(2);
}

const totals = { files: 0, cubin: 0, cutOut: 0, ptx: 0, disagreements: 0, notCompared: 0 };

async function compareFile(file: string): Promise<void> {
  const theirs: DumpedKernel[] = [];
  let [ptx, cutOut] = [0, 0];
  for await (const found of dumpsOf(file)) {
    for (const kernel of found.cubinKernels) theirs.push(kernel);
    ptx += found.ptxKernels;
    if (found.cutOut) cutOut += found.cubinKernels.length;
  }
  const { kernels, diagnostics } = await query.bounds(readFileSync(file));
  const ours = kernels.filter(({ image }) => image === "cubin").map(asDumped);
  const ourPtx = kernels.length - ours.length;
  const problems = [
    ...diagnostics
      .filter(({ severity }) => severity === "error" && theirs.length + ptx > 0)
      .map(({ message }) => message),
    ...(ourPtx === ptx ? [] : [`${ourPtx} PTX kernels here, and ${ptx} in cuobjdump`]),
    ...unmatched(ours, theirs),
  ];
  console.log(
    `${basename(file)}: ${theirs.length} cubin kernels (${cutOut} cut out for cuobjdump), ${ptx} PTX kernels, ${problems.length} disagreements`,
  );
  for (const problem of problems.slice(0, 10)) console.log(`  ${problem}`);
  totals.files++;
  totals.cubin += theirs.length;
  totals.cutOut += cutOut;
  totals.ptx += ptx;
  totals.disagreements += problems.length;
}

const named = process.argv.slice(2).map((file) => ({ file, failure: undefined }));
for (const { file, failure } of named.length > 0 ? named : freshFiles()) {
  const reason = failure ?? (await compareFile(file).then(() => undefined, String));
  if (reason === undefined) continue;
  console.log(`${basename(file)}: NOT COMPARED: ${reason}`);
  totals.notCompared++;
}
console.log(
  `cuobjdump ${release}, ${totals.files} files: ${totals.cubin} cubin kernels (${totals.cutOut} cut out), ${totals.ptx} PTX kernels, ${totals.disagreements} disagreements; ${totals.notCompared} files not compared`,
);
if (totals.disagreements + totals.notCompared > 0) process.exitCode = 1;
