import { damaged } from "../binary/binary-error.js";
import type { LaunchRecord } from "../model/package.js";
import { WARP_SIZE } from "../targets/gpus.js";
import { isRecord, requireArgument } from "../text/argument.js";
import { jsonObjectIn } from "../text/json.js";

/** The fields of Triton's `NAME.json` that decide a launch. Source: Triton 3.6. */
export interface TritonRecord {
  readonly name: string;
  /** The dynamic shared memory of every launch, in bytes. */
  readonly shared: number;
  readonly num_warps: number;
  readonly num_ctas?: number;
  readonly launch_cooperative_grid?: boolean;
}

function isTritonRecord(value: unknown): value is TritonRecord {
  const isCount = (field: unknown, least: number): boolean =>
    Number.isSafeInteger(field) && (field as number) >= least;
  return (
    isRecord(value) &&
    typeof value["name"] === "string" &&
    isCount(value["shared"], 0) &&
    isCount(value["num_warps"], 1) &&
    isCount(value["num_ctas"] ?? 1, 1)
  );
}

export function launchRecordOf(record: TritonRecord): LaunchRecord {
  requireArgument(
    isTritonRecord(record),
    "record",
    "Triton's record of a kernel, with name, shared and num_warps",
    record,
  );
  return {
    name: record.name,
    dynamicSharedBytes: record.shared,
    threads: WARP_SIZE * record.num_warps,
    clusterBlocks: record.num_ctas ?? 1,
    cooperative: record.launch_cooperative_grid === true,
  };
}

/** Nothing for another program's file. Throws a BinaryError for one that only starts as Triton's do. */
export function parseTritonRecord(text: string): TritonRecord | undefined {
  const value = jsonObjectIn(text);
  if (!value && /^\{\s*"hash":/.test(text)) {
    throw damaged("Triton's record beside it is not valid JSON");
  }
  return isTritonRecord(value) ? value : undefined;
}

/** Where a file of Triton's cache would have its record. */
export function recordPathOf(path: string): string | undefined {
  return /\.(?:ptx|cubin)$/.test(path) ? path.replace(/\w+$/, "json") : undefined;
}

/** Where the PTX of Triton's cache would have its cubin. */
export function compiledPathOf(path: string): string | undefined {
  return path.endsWith(".ptx") ? path.replace(/ptx$/, "cubin") : undefined;
}
