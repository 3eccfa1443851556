import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import manifest from "../../package.json" with { type: "json" };

// Holds `doctor` against the system's loader, on libraries that gcc builds. An extension needs
// cuSPARSE, which needs nvJitLink. Only the environment's nvJitLink has the symbol that it imports.

const CLI = resolve(manifest.bin["ptx-header"]);
const root = mkdtempSync(join(tmpdir(), "ptx-header-loader-"));
process.on("exit", () => rmSync(root, { recursive: true }));

function gcc(output: string, source: string, ...flags: string[]): string {
  const path = join(root, output);
  mkdirSync(dirname(path), { recursive: true });
  execFileSync("gcc", ["-x", "c", "-", "-x", "none", "-o", path, ...flags], {
    input: source,
    cwd: root,
  });
  return path;
}

function library(output: string, source: string, ...flags: string[]): string {
  const soname = `-Wl,-soname,${output.split("/").at(-1)}`;
  return gcc(output, source, "-shared", "-fPIC", "-nostdlib", soname, ...flags);
}

const open = gcc(
  "open",
  "#include <dlfcn.h>\nint main(int n, char **a) { return !dlopen(a[1], RTLD_NOW); }",
  "-ldl",
);
writeFileSync(join(root, "versions"), "libnvJitLink.so.12 { global: *; };");
const VERSIONS = [[], ["-Wl,--version-script=versions"]];

/** Where a library looks: first in the environment or first in the old toolkit, by either tag. */
const SEARCH_PATHS = [
  "--disable-new-dtags,-rpath,$ORIGIN/../lib",
  "--enable-new-dtags,-rpath,$ORIGIN/../lib",
  `--disable-new-dtags,-rpath,${root}/old:\${ORIGIN}/../lib`,
  `--enable-new-dtags,-rpath,${root}/old:\${ORIGIN}/../lib`,
].map((flags) => [`-Wl,${flags}`]);

mkdirSync(join(root, "env/all-1.dist-info"), { recursive: true });
writeFileSync(
  join(root, "env/all-1.dist-info/RECORD"),
  "ops/ops.so,,\nlib/libcusparse.so.12,,\nlib/libnvJitLink.so.12,,\n",
);
mkdirSync(join(root, "empty"));

const outcomes = { opens: 0, fails: 0 };
for (const versions of VERSIONS) {
  library("old/libnvJitLink.so.12", "void __nvJitLinkCreate_12_0() {}", ...versions);
  const link = library(
    "env/lib/libnvJitLink.so.12",
    "void __nvJitLinkCreate_12_8() {}",
    ...versions,
  );
  for (const own of [[], ...SEARCH_PATHS]) {
    const source =
      "void __nvJitLinkCreate_12_8(); void cusparseCreate() { __nvJitLinkCreate_12_8(); }";
    const sparse = library("env/lib/libcusparse.so.12", source, link, ...own);
    for (const above of SEARCH_PATHS) {
      const ops = library(
        "env/ops/ops.so",
        "void cusparseCreate(); void run() { cusparseCreate(); }",
        sparse,
        ...above,
      );
      for (const folder of ["empty", "old"].map((each) => join(root, each))) {
        const opens = spawnSync(open, [ops], { env: { LD_LIBRARY_PATH: folder } }).status === 0;
        const args = [
          "doctor",
          "env",
          "--gpu",
          "H100",
          "--library-path",
          folder,
          "--format",
          "json",
        ];
        const { stdout } = spawnSync(process.execPath, [CLI, ...args], {
          cwd: root,
          encoding: "utf8",
        });
        // Where the loader finds no copy at all, a package may have loaded the environment's first.
        const findsNone =
          own.length === 0 && above[0]!.includes("enable") && folder.endsWith("empty");
        assert.equal(
          stdout.includes("wrong-library"),
          !opens && !findsNone,
          `${[versions, own, above, folder].join(" | ")}\n${stdout}`,
        );
        outcomes[opens ? "opens" : "fails"]++;
      }
    }
  }
}
console.log(
  `doctor agrees with the loader on ${outcomes.opens} builds that open, and ${outcomes.fails} that do not`,
);
