import { execFileSync } from "node:child_process";
import { cpSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { build, type BuildOptions, type Plugin } from "esbuild";
import { writeDemangler } from "./demangler.js";
import { buildLibrary } from "./library.js";
import { thirdPartyNotices } from "./notices.js";
import { writePage } from "./page.js";
import { writeZstd } from "./zstd.js";

// Dependencies are bundled: Chevrotain alone is hundreds of modules, which take most of a second to
// load. What most runs never need is in files of its own, which load on first use.

const COMMON = {
  bundle: true,
  target: "node20.19",
  outdir: "dist",
  metafile: true,
  logLevel: "warning",
} as const satisfies BuildOptions;

/** CommonJS starts sooner, and so does a smaller file. */
const COMMAND = {
  ...COMMON,
  format: "cjs",
  platform: "node",
  outExtension: { ".js": ".cjs" },
  minify: true,
  // Its CommonJS form hides its imports from a bundler.
  alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
  supported: { "dynamic-import": false },
  // The zip library makes a URL from this, for a worker that is never started.
  define: { "import.meta.url": "undefined" },
} as const satisfies BuildOptions;

/** esbuild cannot split CommonJS, so the command's large parts are bundles of their own. */
const PARTS = {
  "demangler-wasm": "./generated/demangler-wasm.js",
  "zstd-wasm": "./generated/zstd-wasm.js",
  "import-module": "./src/cli/import-module.ts",
  server: "./src/lsp/server.ts",
  "zip-core-custom": "@zip.js/zip.js/lib/zip-core-custom.js",
};

const requireParts: Plugin = {
  name: "require-parts",
  setup(bundler) {
    const filter = new RegExp(`/(?:${Object.keys(PARTS).join("|")})\\.js$`);
    bundler.onResolve({ filter }, ({ path }) => ({
      path: `./parts/${basename(path, ".js")}.cjs`,
      external: true,
    }));
  },
};

rmSync("dist", { recursive: true, force: true });
writeDemangler();
writeZstd();
const builds = await Promise.all([
  buildLibrary(COMMON),
  // For Jest, which cannot `require` an ES module.
  build({ ...COMMAND, entryPoints: { index: "src/index.ts" }, minify: false }),
  build({ ...COMMAND, entryPoints: { cli: "src/cli/bin.ts" } }),
  build({
    ...COMMAND,
    entryPoints: { main: "src/cli/main.ts", worker: "src/cli/worker.ts" },
    plugins: [requireParts],
  }),
  build({ ...COMMAND, entryPoints: PARTS, outdir: "dist/parts", supported: {} }),
]);
const pageInputs = await writePage("dist/page.html");
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "tsconfig.build.json"], {
  stdio: "inherit",
});
// The same declarations, in a folder that makes them CommonJS.
cpSync("dist/types", "dist/types-cjs", { recursive: true });
writeFileSync("dist/types-cjs/package.json", '{ "type": "commonjs" }\n');
// One run, for src/cli/bin.ts to keep the code that it compiles.
execFileSync(
  process.execPath,
  ["dist/cli.cjs", "lint", "fixtures/producers/nvcc-kernels-sm90.ptx"],
  {
    env: { PTX_HEADER_WRITE_CACHE: "1" },
  },
);
writeFileSync(
  "dist/THIRD-PARTY-NOTICES.txt",
  thirdPartyNotices([
    ...builds.flatMap(({ metafile }) => Object.keys(metafile.inputs)),
    ...pageInputs,
  ]),
);
