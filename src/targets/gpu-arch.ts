import { isRecord, requireArgument, requireString } from "../text/argument.js";
import { quote } from "../text/phrase.js";
import { UsageError } from "../text/usage-error.js";

/** `a` is code for one architecture alone, and `f` for its family. */
export type ArchSuffix = "a" | "f";

/** What code is compiled for, such as sm_90a. It need not exist. */
export class GpuArch {
  readonly base: number;
  readonly suffix: ArchSuffix | undefined;

  constructor(base: number, suffix?: ArchSuffix) {
    requireArgument(typeof base === "number", "base", "a number such as 90", base);
    if (!Number.isSafeInteger(base) || base < 1) {
      throw new UsageError(`${base} is not an architecture number, such as 90`);
    }
    if (suffix !== undefined && suffix !== "a" && suffix !== "f") {
      throw new UsageError("an architecture's suffix is `a` or `f`");
    }
    this.base = base;
    this.suffix = suffix;
  }

  static withSuffix(base: number, suffix: ArchSuffix): GpuArch {
    return new GpuArch(base, suffix);
  }

  /** With `a` from 90 up, where that suffix exists. */
  static autoSuffix(base: number): GpuArch {
    return new GpuArch(base, base >= 90 ? "a" : undefined);
  }

  /** As `parseExact`, but text with no suffix gets the automatic one. */
  static parse(text: string): GpuArch {
    const arch = GpuArch.parseExact(text);
    return arch.suffix ? arch : GpuArch.autoSuffix(arch.base);
  }

  /**
   * Reads `90`, `90a`, `sm_90a`, `sm90`, `compute_90` or `9.0`, in any case. Throws a UsageError on
   * another shape.
   */
  static parseExact(text: string): GpuArch {
    requireString("text", text);
    const match = /^(?:sm_?|compute_?)?([1-9]\d{0,2})\.?(\d)([af])?$/.exec(
      text.trim().toLowerCase(),
    );
    if (!match) {
      throw new UsageError(
        `${quote(text)} is not an architecture. Write one such as sm_80, sm_90a or 9.0.`,
      );
    }
    return new GpuArch(Number(match[1]! + match[2]!), match[3] as ArchSuffix | undefined);
  }

  equals(other: GpuArch): boolean {
    requireArgument(isRecord(other), "other", "a GpuArch", other);
    return this.base === other.base && this.suffix === other.suffix;
  }

  /** `sm_90a` */
  toNvccArch(): string {
    return `sm_${this.toString()}`;
  }

  /** `-gencode=arch=compute_90a,code=sm_90a` */
  toGencodeArg(): string {
    return `-gencode=arch=compute_${this.toString()},code=${this.toNvccArch()}`;
  }

  /** `90a` */
  toString(): string {
    return `${this.base}${this.suffix ?? ""}`;
  }
}

/** A string is literal: "sm_90" is never sm_90a. */
export function toArch(arch: GpuArch | string, argument = "arch"): GpuArch {
  if (typeof arch === "string") return GpuArch.parseExact(arch);
  const valid = isRecord(arch) && typeof arch.base === "number";
  requireArgument(valid, argument, 'a GpuArch, or a string such as "sm_90"', arch);
  return new GpuArch(arch.base, arch.suffix);
}
