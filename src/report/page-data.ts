import manifest from "../../package.json" with { type: "json" };
import type { ReadPackage } from "../input/environment.js";
import type { PackageName } from "../input/installed.js";
import type { KernelDefinition } from "../model/kernel.js";
import type { Image } from "../model/package.js";
import { type SurveyOverview, overviewOf } from "../queries/overview.js";
import { toArch } from "../targets/gpu-arch.js";
import { getOrAdd } from "../text/group.js";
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

/** A package as a page holds it. The page unpacks it only when a question is about it. */
export interface StoredPackage extends PackageName {
  readonly overview: SurveyOverview;
  readonly packed: string;
}

export async function storedPackage(file: ReadPackage): Promise<StoredPackage> {
  const columns = FIELDS.map((field) => ({
    field,
    values: [] as unknown[],
    known: new Map<unknown, number>(),
  }));
  const indexed = mapKernels(file, (kernel: KernelDefinition) =>
    columns.map(({ field, values, known }): number | null => {
      const value = kernel[field];
      const key = typeof value === "object" ? JSON.stringify(value) : value;
      return value === undefined ? null : getOrAdd(known, key, () => values.push(value) - 1);
    }),
  );
  const tables = Object.fromEntries(columns.map(({ field, values }) => [field, values]));
  const { name, version } = file;
  return {
    name,
    version,
    overview: overviewOf(file),
    packed: await packed([tables, indexed]),
  };
}

/** Parts in base64, with dots between them: all that the first screen needs, and then each package. */
export async function packSurveys({ packages, ...rest }: Surveys<StoredPackage>): Promise<string> {
  const head = {
    ...rest,
    packages: packages.map((each) => ({ ...each, packed: "" })),
    version: manifest.version,
  };
  return [await packed(head), ...packages.map((each) => each.packed)].join(".");
}

/** A page reads only what its own version wrote. */
export async function unpackSurveys(text: string): Promise<Surveys<StoredPackage>> {
  const [head, ...parts] = text.split(".");
  const { version, packages, ...rest } = await unpacked<
    Surveys<StoredPackage> & { version: string }
  >(head!);
  if (version !== manifest.version) {
    throw new UsageError(
      "another version wrote this report. Open it as a page, in a tab of its own.",
    );
  }
  return {
    ...rest,
    packages: packages.map((each, index) => ({ ...each, packed: parts[index] ?? "" })),
  };
}

async function packed(value: unknown): Promise<string> {
  const zipped = new Blob([JSON.stringify(value)])
    .stream()
    .pipeThrough(new CompressionStream("gzip"));
  const chunks: string[] = [];
  for await (const chunk of zipped) chunks.push(decodeLatin1(chunk as Uint8Array));
  return btoa(chunks.join(""));
}

async function unpacked<T>(base64: string): Promise<T> {
  try {
    const zipped = new Blob([encodeLatin1(atob(base64))]).stream();
    return (await new Response(zipped.pipeThrough(new DecompressionStream("gzip"))).json()) as T;
  } catch {
    throw new UsageError("the results in this page are damaged. Write the report again.");
  }
}

export async function unpackPackage(stored: StoredPackage): Promise<ReadPackage> {
  const [tables, indexed] = await unpacked<[Tables, ReadPackage]>(stored.packed);
  const unpack = (indexes: PackedKernel): KernelDefinition => {
    const kernel: Partial<Record<keyof Tables, unknown>> = {};
    for (const [at, field] of FIELDS.entries()) {
      const index = indexes[at] ?? null;
      if (index !== null) kernel[field] = tables[field][index];
    }
    return kernel as KernelDefinition;
  };
  return mapKernels(indexed, unpack);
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
