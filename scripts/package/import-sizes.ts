import { buildSync } from "esbuild";

/** The most that each import may add to a minified bundle, in kB. */
const BUDGETS = {
  GpuArch: 15,
  "parseHeader, printHeader": 220,
  "lint, parseModule, kernelsOf": 400,
};

/** `project` has the package installed. */
export function checkImportSizes(project: string): void {
  for (const [names, budget] of Object.entries(BUDGETS)) {
    const { outputFiles } = buildSync({
      stdin: { contents: `export { ${names} } from "ptx-header";`, resolveDir: project },
      bundle: true,
      minify: true,
      format: "esm",
      write: false,
    });
    const size = Math.ceil(outputFiles[0]!.contents.length / 1000);
    console.log(`Importing ${names} costs ${size} kB of ${budget}.`);
    if (size > budget) throw new Error(`importing ${names} costs too much`);
  }
}
