import { type BigIntStats, existsSync, readFileSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { parseTritonRecord, recordPathOf, type TritonRecord } from "../input/triton.js";

/** The path from a folder to a file, with `/` in it on every system. */
export function slashPath(folder: string, file: string): string {
  return withSlashes(relative(folder, file));
}

export function withSlashes(path: string): string {
  return path.split(sep).join("/");
}

/** The nearest folder, from this one upward, that has an entry of this name. */
export function findUpward(name: string, from = "."): string | undefined {
  for (let folder = resolve(from); ; folder = dirname(folder)) {
    if (existsSync(join(folder, name))) return folder;
    if (folder === dirname(folder)) return undefined;
  }
}

/** The record beside a file of Triton's cache. */
export function recordBeside(file: string): TritonRecord | undefined {
  const path = recordPathOf(file);
  return path !== undefined && existsSync(path)
    ? parseTritonRecord(new TextDecoder().decode(readFileSync(path)))
    : undefined;
}

/** Equal for two names of one file. Some file systems have no inodes. */
export function fileIdOf({ dev, ino }: BigIntStats): string | undefined {
  return ino === 0n ? undefined : `${dev} ${ino}`;
}
