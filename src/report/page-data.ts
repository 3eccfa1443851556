import manifest from "../../package.json" with { type: "json" };
import type { ReadPackage } from "../input/environment.js";
import type { KernelDefinition } from "../model/kernel.js";
import type { Image } from "../model/package.js";
import { toArch } from "../targets/gpu-arch.js";
import { decodeLatin1, encodeLatin1 } from "../text/latin1.js";
import { UsageError } from "../text/usage-error.js";
import type { Surveys } from "../queries/report.js";

// A library repeats each kernel for every architecture, and most kernels share their parameters
// and bounds. The copies are too far apart for gzip to find, so each value is stored once.

/** The values of each field of a kernel, each once. */
type Tables = { readonly [Field in keyof KernelDefinition]-?: KernelDefinition[Field][] };

const FIELDS = Object.keys({
  name: true,
  line: true,
  bounds: true,
  params: true,
  sharedBytes: true,
  isLocal: true,
  takesSharedPointer: true,
  isProbe: true,
  compiled: true,
  source: true,
} satisfies Record<keyof Tables, true>) as (keyof Tables)[];

/** For each of `FIELDS`, an index into its table, or null if the kernel lacks the field. */
type PackedKernel = readonly (number | null)[];

/** A page reads only what its own version wrote. Each kernel in `packages` is a `PackedKernel`. */
interface Packed extends Surveys {
  readonly version: string;
  readonly tables: Tables;
}

/** Surveys as base64, small enough to keep in a page. */
export async function packSurveys(surveys: Surveys): Promise<string> {
  const tables = FIELDS.map((field) => ({ field, table: new Table() }));
  const packages = surveys.packages.map((each) =>
    mapKernels(each, (kernel: KernelDefinition) =>
      tables.map(({ field, table }) => table.indexOf(kernel[field])),
    ),
  );
  const json = JSON.stringify({
    tables: Object.fromEntries(tables.map(({ field, table }) => [field, table.values])),
    ...surveys,
    packages,
    version: manifest.version,
  });
  const zipped = new Blob([json]).stream().pipeThrough(new CompressionStream("gzip"));
  const chunks: string[] = [];
  for await (const chunk of zipped) chunks.push(decodeLatin1(chunk as Uint8Array));
  return btoa(chunks.join(""));
}

export async function unpackSurveys(base64: string): Promise<Surveys> {
  const zipped = new Blob([encodeLatin1(atob(base64))]).stream();
  const json = new Response(zipped.pipeThrough(new DecompressionStream("gzip")));
  const { tables, packages, version, ...rest } = (await json.json()) as Packed;
  if (version !== manifest.version) {
    throw new UsageError(
      "another version wrote this report. Open it as a page, in a tab of its own.",
    );
  }
  const unpack = (indexes: PackedKernel): KernelDefinition => {
    const kernel: Partial<Record<keyof Tables, unknown>> = {};
    for (const [at, field] of FIELDS.entries()) {
      const index = indexes[at] ?? null;
      if (index !== null) kernel[field] = tables[field][index];
    }
    return kernel as KernelDefinition;
  };
  return { ...rest, packages: packages.map((each) => mapKernels(each, unpack)) };
}

function mapKernels(of: ReadPackage, map: (kernel: never) => unknown): ReadPackage {
  const mapImage = (image: Image): Image =>
    ({
      ...image,
      // JSON has made it a plain object.
      arch: image.arch && toArch(image.arch),
      contents: image.contents && {
        ...image.contents,
        kernels: (image.contents.kernels as never[]).map(map),
      },
    }) as Image;
  const libraries = of.libraries.map((library) => ({
    ...library,
    fatbins: library.fatbins.map((fatbin) => ({ ...fatbin, images: fatbin.images.map(mapImage) })),
  }));
  return { ...of, libraries };
}

class Table {
  readonly values: unknown[] = [];
  private readonly indexes = new Map<string, number>();

  /** Adds the value if it is new. */
  indexOf(value: unknown): number | null {
    if (value === undefined) return null;
    const key = JSON.stringify(value);
    if (!this.indexes.has(key)) this.indexes.set(key, this.values.push(value) - 1);
    return this.indexes.get(key)!;
  }
}
