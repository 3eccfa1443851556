import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { build, type BuildOptions, type Metafile } from "esbuild";

const INDEX = "src/index.ts";

/**
 * A bundler drops unused files far better than unused statements. So each module that the index
 * exports from is an entry, and esbuild puts the code into one chunk for each set of entries that
 * uses it.
 */
export async function buildLibrary(common: BuildOptions): Promise<{ metafile: Metafile }> {
  const exported = readFileSync(INDEX, "utf8").matchAll(/^export (?!type)[^;]*"\.\/(.*)\.js";/gm);
  const parts = Array.from(exported, ([, path]) => [`parts/${path}`, `src/${path}.ts`]);
  const { metafile, outputFiles } = await build({
    ...common,
    entryPoints: { index: INDEX, ...Object.fromEntries(parts) },
    format: "esm",
    platform: "browser",
    splitting: true,
    chunkNames: "chunks/[name]-[hash]",
    metafile: true,
    write: false,
  });
  for (const { path, text } of outputFiles.filter(({ path }) => !/dist[\\/]parts/.test(path))) {
    mkdirSync(dirname(path), { recursive: true });
    // These only fix an order of side effects, and no chunk has any.
    writeFileSync(path, text.replace(/^import "[^"]*";\n/gm, ""));
  }
  return { metafile };
}
