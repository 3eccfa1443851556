import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { runInNewContext } from "node:vm";
import { build } from "esbuild";
import { expect, test } from "vitest";

test("the library bundles for a browser, and runs with none of Node's globals", async () => {
  const { outputFiles } = await build({
    entryPoints: ["dist/index.js"],
    bundle: true,
    platform: "browser",
    globalName: "ptx",
    write: false,
  });
  const script = `${outputFiles[0].text}; ptx.lint(".entry k() {}")[0].rule`;
  expect(runInNewContext(script, { TextEncoder, TextDecoder })).toBe("module/missing-version");
});

test("the library exports what it promises and no more", async () => {
  expect(Object.keys(await import("../src/index.js")).sort()).toMatchSnapshot();
});

test("the notices name what is bundled", () => {
  const notices = readFileSync("dist/THIRD-PARTY-NOTICES.txt", "utf8");
  for (const name of [
    "chevrotain",
    "lodash-es",
    "commander",
    "gecko-profiler-demangle",
    "cpp_demangle",
    "rustc-demangle",
    "zstddec",
    "lz4js",
    "unbzip2-stream",
    "@zip.js/zip.js",
  ]) {
    expect(notices).toMatch(new RegExp(`^${name} \\d`, "m"));
  }
  expect(notices).toContain("For Zstandard software");
});

test("a name kept from a module does not keep its text alive", () => {
  const script = `
    import { kernelsOf, parseModule } from "./dist/index.js";
    const read = (n) => parseModule('.entry a_rather_long_kernel_name(.param .u32 a_rather_long_parameter_name) .pragma "a rather long string"; {' + String(n).repeat(2e7) + '}');
    const kept = [1, 2, 3, 4].map((n) => { const module = read(n); return [kernelsOf(module), module.functions, module.diagnostics]; });
    gc();
    console.log(kept.length, Math.floor(process.memoryUsage().heapUsed / 2e7));`;
  expect(
    execFileSync(process.execPath, ["--expose-gc", "--input-type=module", "-e", script], {
      encoding: "utf8",
    }),
  ).toBe("4 0\n");
});
