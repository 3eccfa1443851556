import { mkdirSync, statSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { join, resolve } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import { ptxasRelease } from "../ptxas/assemble.js";
import { reportEditor } from "./editor.js";
import { measure, scratch, type Subject } from "./measure.js";
import {
  editedModule,
  GROWING,
  headersAlone,
  smallModule,
  wheelOfCubins,
  writeLibrary,
} from "./workloads.js";

// Times whole processes beside baselines. See CONTRIBUTING.md.

const CLI = resolve(manifest.bin["ptx-header"]);

const REGEX = String.raw`
  const text = require("fs").readFileSync(process.argv[1], "latin1");
  console.log([...text.matchAll(/\.entry\s+([\w$]+)\s*\(([^)]*)\)([^{]*)\{/g)].length);`;

const INDEX_OF = String.raw`
  const fs = require("fs"), file = fs.openSync(process.argv[1]), chunk = Buffer.alloc(65536);
  let found = 0;
  for (let size; (size = fs.readSync(file, chunk)) > 0; ) {
    const text = chunk.toString("latin1", 0, size);
    for (const mark of '{}"/') for (let at = -1; (at = text.indexOf(mark, at + 1)) >= 0; ) found++;
  }
  console.log(found);`;

/** Ratios are to the first subject. */
function report(title: string, subjects: readonly Subject[], rounds: number): void {
  console.log(`\n${title}`);
  const measurements = measure(subjects, rounds);
  for (const { name, milliseconds, fastest, slowest, peakMB } of measurements) {
    const cells = [
      `${milliseconds.toFixed(0)} ms`.padStart(10),
      `(${fastest.toFixed(0)} to ${slowest.toFixed(0)})`.padStart(18),
      `${(milliseconds / measurements[0]!.milliseconds).toFixed(2)} x`.padStart(10),
      peakMB ? `${peakMB.toFixed(0)} MB`.padStart(9) : "",
    ];
    console.log(`  ${name.padEnd(32)}${cells.join("")}`);
  }
}

function stored(name: string, text: string | Uint8Array): string {
  writeFileSync(join(scratch, name), text);
  return join(scratch, name);
}

function reportFile(title: string, file: string): void {
  const lint = { name: "lint", run: [CLI, "lint", file] };
  const baselines = [
    { name: "regular expression", run: ["-e", REGEX, file] },
    { name: "indexOf, in chunks", run: ["-e", INDEX_OF, file] },
  ];
  report(
    `${title}, ${(statSync(file).size / 1e6).toFixed(0)} MB`,
    [
      ...baselines,
      lint,
      { name: "bounds --format json", run: [CLI, "bounds", file, "--format", "json"] },
    ],
    9,
  );
  const feed = `cat${` ${quoted(file)}`.repeat(10)}`;
  report(
    "  and ten copies of it piped in",
    [lint, { name: "lint -", run: [CLI, "lint", "-"], feed }],
    1,
  );
}

function ours(command: string, file: string): Subject {
  return { name: command, run: [CLI, ...command.split(" "), file] };
}

/** Against cuobjdump, which must be on the PATH. */
function reportBinary(title: string, file: string): void {
  const cuobjdump = (flags: string): Subject => ({
    name: `cuobjdump ${flags}`,
    run: `cuobjdump ${flags} ${quoted(file)}`,
  });
  const all = (...commands: string[]): Subject[] => commands.map((command) => ours(command, file));
  report(
    `${title}, ${(statSync(file).size / 1e6).toFixed(0)} MB`,
    [cuobjdump("-ptx -res-usage"), ...all("lint", "compat --gpu T4")],
    5,
  );
  report("  with every image", [cuobjdump("-res-usage"), ...all("bounds", "size")], 5);
  report("  with one GPU", all("bounds --gpu H100"), 5);
}

function reportWheel(title: string, file: string, ...commands: string[]): void {
  const baseline = { name: "python3 -m zipfile -t", run: `python3 -m zipfile -t ${quoted(file)}` };
  report(title, [baseline, ...commands.map((command) => ours(command, file))], 3);
}

/** The files are in the cache, so the baseline is the speed of a pipe. */
function reportEnvironment(title: string, folder: string): void {
  const cat = `find ${quoted(folder)} -type f -name '*.so*' -exec cat {} +`;
  report(
    title,
    [{ name: "cat | cat", run: `${cat} | cat` }, ours("doctor --gpu H100 --driver 580", folder)],
    3,
  );
}

function quoted(path: string): string {
  return `'${path.replaceAll("'", "'\\''")}'`;
}

console.log(`Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0]?.model}`);
const files = process.argv.slice(2);
for (const file of files) {
  const path = resolve(process.env["INIT_CWD"] ?? ".", file);
  if (statSync(path).isDirectory()) reportEnvironment(file, path);
  else if (file.endsWith(".whl")) reportWheel(file, path, "compat --gpu H100", "size");
  else (file.endsWith(".ptx") ? reportFile : reportBinary)(file, path);
}
if (files.length === 0) {
  writeLibrary(join(scratch, "library.ptx"));
  reportFile("A generated library", join(scratch, "library.ptx"));
  reportFile("Headers alone", stored("headers.ptx", headersAlone(20_000)));
}

reportWheel("A wheel of 5,000 small cubins", stored("cubins.whl", wheelOfCubins(5000)), "bounds");

await reportEditor(editedModule());

const small = stored("small.ptx", smallModule());
const ptxas = ptxasRelease()
  ? [{ name: "ptxas", run: `ptxas -arch=sm_90 ${small} -o ${small}.cubin` }]
  : [];
report(
  "An 8 KB file",
  [{ name: "node -e 0", run: ["-e", "0"] }, { name: "lint", run: [CLI, "lint", small] }, ...ptxas],
  41,
);

for (const [what, textsAt] of Object.entries(GROWING)) {
  const command = what.startsWith("linked") ? "link" : "lint";
  const subjects = [1, 10].map((scale) => {
    mkdirSync(join(scratch, what + scale));
    for (const [index, text] of textsAt(scale).entries()) {
      stored(`${what}${scale}/${index}.ptx`, text);
    }
    return { name: `${command}, ${scale} x`, run: [CLI, command, join(scratch, what + scale)] };
  });
  report(`Ten times the ${what}`, subjects, 3);
}
