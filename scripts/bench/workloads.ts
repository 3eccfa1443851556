import { Packer } from "../../test/support/packer.js";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { Random } from "../../test/support/random.js";

const PREAMBLE = ".version 8.8\n.target sm_90\n.address_size 64\n\n";

export function header(
  name: string,
  params: number,
  directives = ".maxntid 256, 1, 1\n.minnctapersm 2\n",
): string {
  const list = Array.from(
    { length: params },
    (_, index) => `.param ${index % 5 === 4 ? ".align 8 .b8" : ".u64"} ${name}_param_${index}`,
  );
  return `.visible .entry ${name}(\n${list.join(",\n")}\n)\n${directives}`;
}

export function moduleOf(kernels: number, kernel: (index: number) => string): string {
  return PREAMBLE + Array.from({ length: kernels }, (_, index) => kernel(index)).join("");
}

/** Bodies have a line for every 30 bytes and a pair of braces for every 360, as cuSPARSE's do. */
const INSTRUCTIONS = `${"mad.lo.s32 %r118, %r27, %r9, 4;\n".repeat(10)}ld.global.v2.u32 {%r1, %r2}, [%rd5];\n`;

/**
 * A dump in the shape of cuSPARSE's: 139 modules of uneven size, about 5,200 kernels and 210 MB.
 */
export function writeLibrary(path: string): void {
  const random = new Random(1);
  writeFileSync(path, "");
  for (let rank = 1; rank <= 139; rank++) {
    const kernel = (index: number): string =>
      `${header(`_ZN3lib6kernelI${"N6detail5traitIiEE".repeat(random.between(1, 19))}Li${index}EEEvv`, random.between(4, 24))}{\n${INSTRUCTIONS.repeat(random.between(10, 198))}ret;\n}\n`;
    appendFileSync(
      path,
      `\nFatbin ptx code:\n================\narch = sm_90\n\n${moduleOf(Math.round(800 / rank ** 0.95), kernel)}`,
    );
  }
}

/** About 3.5 MB, as one of cuSPARSE's larger modules. */
export function editedModule(): string {
  return moduleOf(
    90,
    (index) =>
      `${header(`_ZN3lib6kernelILi${index}EEEvv`, 14)}{\n${INSTRUCTIONS.repeat(106)}ret;\n}\n`,
  );
}

/** One module that ptxas takes, of about 8 KB. */
export function smallModule(): string {
  const body = `{\n.reg .b32 %r<119>;\n.reg .b64 %rd<6>;\n${INSTRUCTIONS.repeat(3)}ret;\n}\n`;
  return moduleOf(6, (index) => header(`kernel_${index}`, 5) + body);
}

export function wheelOfCubins(count: number): Uint8Array {
  const bytes = readFileSync("fixtures/answers/barriers.cubin");
  return new Packer().zip(
    Array.from({ length: count }, (_, index) => ({ name: `kernels/${index}.cubin`, bytes })),
  );
}

export function headersAlone(kernels: number): string {
  return moduleOf(kernels, (index) => `${header(`kernel_${index}`, 5)}{\n}\n`);
}

/** Inputs that grow in one respect, by the size that is compared with ten times itself. */
export const GROWING: Readonly<Record<string, (scale: number) => readonly string[]>> = {
  kernels: (scale) => [headersAlone(10_000 * scale)],
  parameters: (scale) => [moduleOf(100, (index) => `${header(`k${index}`, 400 * scale)}{\n}\n`)],
  errors: (scale) => [
    moduleOf(10_000 * scale, (index) => `${header(`k${index}`, 1, ".maxnreg 0\n")}{\n}\n`),
  ],
  "kernels that call one chain of functions": (scale) => [
    moduleOf(
      500 * scale,
      (index) =>
        `.func f${index}() { ${index > 0 ? `call f${index - 1};` : ".shared .b32 s; st.shared.b32 [s], 0;"} }\n`,
    ) +
      Array.from(
        { length: 500 * scale },
        (_, index) => `.entry k${index}() { call f${500 * scale - 1}; }\n`,
      ).join(""),
  ],
  "linked modules": (scale) =>
    Array.from({ length: 300 * scale }, (_, module) =>
      moduleOf(20, (index) => {
        const [own, next] = [module, (module + 1) % (300 * scale)].map((at) => `f${at}_${index}`);
        return `.extern .func ${next}();\n.visible .func ${own}() { call ${next}; }\n.entry k${index}() { call ${own}; }\n`;
      }),
    ),
  files: (scale) => Array.from({ length: 200 * scale }, smallModule),
};
