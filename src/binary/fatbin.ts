import type { ImageKind } from "../model/package.js";
import { GpuArch } from "../targets/gpu-arch.js";
import { decodeLatin1 } from "../text/latin1.js";
import { BinaryError, damaged, orError } from "./binary-error.js";
import { ByteSource } from "./byte-source.js";
import { Fields } from "./fields.js";
import type { Expansion } from "./limits.js";

// NVIDIA does not document this format. The fields are those that `fatbinary` 12.0 to 13.2 writes.

export const FATBIN_HEADER_BYTES = 16;
/** The fixed part of an entry's header. */
const ENTRY_BYTES = 64;
/** Far more than the flags of any command line. */
const MAX_OPTIONS = 2 ** 16;

const RELOCATABLE_PTX = 64;
const KINDS: Readonly<Record<number, ImageKind>> = {
  1: "ptx",
  2: "cubin",
  8: "lto",
  [RELOCATABLE_PTX]: "ptx",
};

const FLAGS = {
  otherCompression: 0x1000,
  lz4: 0x2000,
  zstd: 0x8000,
  obfuscated: 0x10000,
  archSpecific: 0x100000,
  familySpecific: 0x200000,
} as const;

export interface FatbinEntry {
  readonly kind: ImageKind;
  readonly arch: GpuArch | undefined;
  /** For PTX, its ISA. */
  readonly version: string;
  /** For PTX, the flags for the JIT compiler. */
  readonly options: string;
  readonly encoding: "stored" | "lz4" | "zstd" | "unknown";
  readonly payload: ByteSource;
  /** Of the payload, once it is decompressed. */
  readonly size: number;
  /** With its header and its padding. */
  readonly length: number;
  /** For the PTX that `--relocatable-ptx` keeps beside a device link, the object that it is from. */
  readonly object: string | undefined;
}

/** The entries up to the first damaged one, and the bytes that they take. */
export async function entriesOf(
  body: ByteSource,
  expansion: Expansion,
): Promise<{ entries: FatbinEntry[]; length: number; error?: BinaryError }> {
  const entries: FatbinEntry[] = [];
  let length = 0;
  while (length < body.size) {
    const read = await orError(() => readEntry(body.upTo(length, Infinity)));
    if (read instanceof BinaryError) return { entries, length, error: read };
    expansion.addPart();
    entries.push(read);
    length += read.length;
  }
  return { entries, length };
}

async function readEntry(source: ByteSource): Promise<FatbinEntry> {
  const what = "the header of a fatbin entry";
  const header = new Fields(await source.read(0, ENTRY_BYTES, what), what);
  const [headerBytes, paddedBytes, sm, flags] = [
    header.u32(4),
    header.u64(8),
    header.u32(28),
    header.u32(40),
  ];
  const kind = KINDS[header.u16(0)] ?? "unknown";
  const hasArch = sm >= 10 && sm <= 9999;
  if (headerBytes < ENTRY_BYTES || (!hasArch && kind !== "unknown")) {
    throw damaged(`${what} is not valid`);
  }
  const padded = source.slice(headerBytes, paddedBytes, "a fatbin entry");
  const encoding = encodingOf(flags);
  const isCompressed = encoding === "lz4" || encoding === "zstd";
  const suffix = flags & FLAGS.archSpecific ? "a" : flags & FLAGS.familySpecific ? "f" : undefined;
  return {
    kind,
    arch: hasArch ? new GpuArch(sm, suffix) : undefined,
    version: `${header.u16(26)}.${header.u16(24)}`,
    options: kind === "ptx" ? await textOf(source.upTo(0, headerBytes), header.u32(20)) : "",
    encoding,
    // The padding would break a decoder.
    payload: isCompressed ? padded.slice(0, header.u32(16), "the compressed data") : padded,
    size: isCompressed ? header.u64(56) : paddedBytes,
    length: headerBytes + paddedBytes,
    object:
      header.u16(0) === RELOCATABLE_PTX ? await textOf(source.upTo(0, headerBytes), 32) : undefined,
  };
}

function encodingOf(flags: number): FatbinEntry["encoding"] {
  if (flags & (FLAGS.obfuscated | FLAGS.otherCompression)) return "unknown";
  return flags & FLAGS.zstd ? "zstd" : flags & FLAGS.lz4 ? "lz4" : "stored";
}

/** `at` is where the header has the offset and the length of the text. */
async function textOf(header: ByteSource, at: number): Promise<string> {
  if (at === 0) return "";
  const what = "the options of a fatbin entry";
  const place = new Fields(await header.read(at, 8, what), what);
  if (place.u32(4) > MAX_OPTIONS) throw damaged(`${what} are not valid`);
  return decodeLatin1(await header.read(place.u32(0), place.u32(4), what)).replaceAll("\0", "");
}
