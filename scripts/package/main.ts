import { execFileSync } from "node:child_process";
import {
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { FIXTURES } from "../../test/support/fixtures.js";
import { Packer } from "../../test/support/packer.js";
import { checkImportSizes } from "./import-sizes.js";

// Installs the package outside the checkout, from its tarball and from a git URL, and uses each
// install.

const root = process.cwd();
const scratch = mkdtempSync(join(tmpdir(), "ptx-header-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

function run(cwd: string, command: string, ...args: string[]): string {
  return execFileSync(command, args, {
    cwd,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  });
}

run(root, "npm", "pack", "--silent", "--pack-destination", scratch);
const tarball = join(scratch, readdirSync(scratch)[0]!);
console.log(run(root, "npx", "publint", "--strict", tarball));
console.log(run(root, "npx", "attw", tarball, "--entrypoints", ".", "--format", "ascii"));

/** The types of the first release, and then what loads on first use: zip, zstd and the demangler. */
const CONSUMER = `${readFileSync(join(FIXTURES, "released/0.1.0-program.ts"), "utf8")}
export async function namesIn(wheel: Uint8Array): Promise<(string | undefined)[]> {
  const result: ptx.BoundsResult = await ptx.query.bounds(wheel, { gpu: "H100", demangle: true });
  return result.kernels.map(({ demangled }) => demangled);
}
`;
const WHEEL = join(FIXTURES, "binaries/demo-1.0-py3-none-linux_x86_64.whl");
const USE = `const { budget, namesIn } = await import("./use.js");
console.log(budget, ...(await namesIn((await import("node:fs")).readFileSync(process.argv[1]))));`;

for (const [name, source] of Object.entries({ tarball, git: `git+${pathToFileURL(root).href}` })) {
  const project = join(scratch, name);
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  writeFileSync(join(project, "use.ts"), CONSUMER);
  copyFileSync(join(FIXTURES, "released/0.2.0-program.ts"), join(project, "0.2.0.ts"));
  run(project, "npm", "install", source);
  run(
    project,
    join(root, "node_modules/.bin/tsc"),
    "--strict",
    "--module",
    "nodenext",
    "use.ts",
    "0.2.0.ts",
  );
  const library = run(project, "node", "--input-type=module", "-e", USE, WHEEL);
  const command = run(project, "npx", "--no", "ptx-header", "bounds", WHEEL);
  if (
    !library.startsWith("128 ") ||
    ![library, command].every((text) => text.includes("ops::fill<double>"))
  ) {
    throw new Error(`the ${name} install gave:\n${library}${command}`);
  }
  checkPoolAndServer(project);
  checkImportSizes(project);
  if (name === "tarball") checkCommonJs(project);
  console.log(`The ${name} install works: command, threads, language server, library and types.`);
}

/** `require` with types, and the manual's golden test under Jest. */
function checkCommonJs(project: string): void {
  const typed = `import ptx = require("ptx-header");
const header: ptx.FunctionHeader = ptx.parseHeader(".entry k()");
void ptx.query.bounds(ptx.buildModule({ target: "sm_90", functions: [{ header, body: "" }] }).source)
  .then(({ kernels }) => console.log(kernels[0]?.name));`;
  writeFileSync(join(project, "typed.cts"), typed);
  run(project, join(root, "node_modules/.bin/tsc"), "--strict", "--module", "node16", "typed.cts");
  if (run(project, "node", "typed.cjs") !== "k\n") throw new Error("`require` gave a wrong answer");
  const [, test] = /^```cjs\n([^]*?)^```/m.exec(readFileSync("docs/ci.md", "utf8"))!;
  writeFileSync(join(project, "golden.test.cjs"), test!);
  copyFileSync(join(FIXTURES, "producers/nvcc-kernels-sm90.ptx"), join(project, "kernels.ptx"));
  run(project, "npm", "install", "jest@30");
  run(project, "npx", "--no", "--", "jest", "--ci=false", "golden.test.cjs");
}

/** These two load files of their own from the install. */
function checkPoolAndServer(project: string): void {
  const packer = new Packer();
  const payload = readFileSync(join(FIXTURES, "answers/free.cubin"));
  const fatbin = packer.fatbin([{ kind: "cubin", sm: 80, payload }]);
  // Enough for the threads to start.
  const bytes = Buffer.concat(Array<Buffer>(Math.ceil(2 ** 26 / payload.length)).fill(fatbin));
  writeFileSync(join(project, "large.so"), packer.elf([{ name: ".nv_fatbin", bytes }]));
  const verdict = run(
    project,
    "npx",
    "--no",
    "ptx-header",
    "doctor",
    "large.so",
    "--gpu",
    "A100",
    "--host",
    "x86_64",
  );
  if (!verdict.includes(": works")) throw new Error(`doctor gave:\n${verdict}`);
  run(
    project,
    "npx",
    "--no",
    "ptx-header",
    "lint",
    join(FIXTURES, "producers/nvcc-kernels-sm90.ptx"),
  );

  const request = JSON.stringify({
    jsonrpc: "2.0",
    id: 1,
    method: "initialize",
    params: { capabilities: {} },
  });
  const script = `(printf 'Content-Length: ${request.length}\\r\\n\\r\\n%s' "$0"; until [ -s answer ]; do sleep 0.1; done) | timeout 60 npx --no ptx-header lsp --stdio > answer; cat answer`;
  const answer = run(project, "timeout", "90", "sh", "-c", script, request);
  if (!answer.includes("hoverProvider")) throw new Error(`the language server gave:\n${answer}`);
}
