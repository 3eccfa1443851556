import type { ImageKind } from "../model/package.js";
import { GpuArch } from "../targets/gpu-arch.js";
import { decodeLatin1 } from "../text/latin1.js";
import { BinaryError, damaged, orError, pastTheEnd } from "./binary-error.js";
import { ByteSource } from "./byte-source.js";
import { Fields } from "./fields.js";
import type { Region } from "./host.js";
import type { Expansion } from "./limits.js";

// NVIDIA does not document this format. The fields are those that `fatbinary` 12.0 to 13.2 writes.

/** The magic number, version 1, and the length of the header. The size of the entries follows. */
const SIGNATURE = [0x50, 0xed, 0x55, 0xba, 0x01, 0x00, 0x10, 0x00];
const HEADER_BYTES = 16;
/** The fixed part of an entry's header. */
const ENTRY_BYTES = 64;
/** Far more than the flags of any command line. */
const MAX_OPTIONS = 2 ** 16;

const KINDS: Readonly<Record<number, FatbinEntry["kind"]>> = { 1: "ptx", 2: "cubin", 8: "lto" };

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
}

/** The entries of each fatbin in a region, and an error for each part that is damaged. */
export async function* fatbinsIn(
  { source, onlyFatbins }: Region,
  expansion: Expansion,
): AsyncGenerator<readonly FatbinEntry[] | BinaryError> {
  let reportsJunk = onlyFatbins;
  for (let at = 0; at < source.size;) {
    const { start, junk } = await findSignature(source, at, reportsJunk);
    if (junk) yield damaged("where a fatbin should start, there is something else");
    if (start === undefined) return;
    expansion.addPart();
    const header = await source.upTo(start, HEADER_BYTES).readAll();
    const size = header.length < HEADER_BYTES ? 0 : new Fields(header, "a fatbin").u64(8);
    const end = start + HEADER_BYTES + size;
    const body = await loaded(source.upTo(start + HEADER_BYTES, size), expansion);
    const { entries, length, error } = await entriesOf(body, expansion);
    const isCut = end > source.size;
    // Among other data, the signature may be only a constant of a program that reads fatbins.
    if (onlyFatbins || entries.length > 0 || !isCut) {
      if (isCut) yield pastTheEnd("a fatbin", end, source.size);
      else if (error) yield error;
    }
    if (entries.length > 0) yield entries;
    reportsJunk = onlyFatbins && !isCut && !error;
    at = start + HEADER_BYTES + length;
  }
}

/** Entries are listed before they are opened, so a source that cannot go back is read first. */
async function loaded(body: ByteSource, expansion: Expansion): Promise<ByteSource> {
  if (!body.sequential) return body;
  // A signature that is only a constant can claim the rest of a library.
  if ((await orError(() => readEntry(body))) instanceof BinaryError) return body;
  expansion.add("a fatbin", body.size);
  return ByteSource.of(await body.readAll("a fatbin"));
}

/** The next signature, and whether there is anything but zeros before it. */
async function findSignature(
  source: ByteSource,
  from: number,
  looksForJunk: boolean,
): Promise<{ start: number | undefined; junk: boolean }> {
  let junk = false;
  let scratch = new Uint8Array(0);
  // Most fatbins directly follow another, so the first reads are small.
  for (let at = from, step = 64; at < source.size; at += step, step = Math.min(8 * step, 2 ** 20)) {
    const size = step + SIGNATURE.length - 1;
    if (scratch.length < size) scratch = new Uint8Array(size);
    const bytes = await source.upTo(at, size).readAll("a chunk", scratch);
    const found = indexOfSignature(bytes);
    junk ||= looksForJunk && bytes.subarray(0, found < 0 ? step : found).some(Boolean);
    if (found >= 0) return { start: at + found, junk };
  }
  return { start: undefined, junk };
}

function indexOfSignature(bytes: Uint8Array): number {
  // The fourth byte is the rarest in other data.
  for (let at = bytes.indexOf(0xba, 3); at >= 0; at = bytes.indexOf(0xba, at + 1)) {
    if (SIGNATURE.every((byte, index) => bytes[at - 3 + index] === byte)) return at - 3;
  }
  return -1;
}

/** The entries up to the first damaged one, and the bytes that they take. */
async function entriesOf(
  body: ByteSource,
  expansion: Expansion,
): Promise<{ entries: FatbinEntry[]; length: number; error?: BinaryError }> {
  const entries: FatbinEntry[] = [];
  let length = 0;
  while (length < body.size) {
    const read = await orError(() => readEntry(body.upTo(length, Infinity)));
    if (read instanceof BinaryError) return { entries, length, error: read };
    expansion.addPart();
    entries.push(read.entry);
    length += read.length;
  }
  return { entries, length };
}

async function readEntry(source: ByteSource): Promise<{ entry: FatbinEntry; length: number }> {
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
  const entry: FatbinEntry = {
    kind,
    arch: hasArch ? new GpuArch(sm, suffix) : undefined,
    version: `${header.u16(26)}.${header.u16(24)}`,
    options: kind === "ptx" ? await optionsOf(source.upTo(0, headerBytes), header.u32(20)) : "",
    encoding,
    // The padding would break a decoder.
    payload: isCompressed ? padded.slice(0, header.u32(16), "the compressed data") : padded,
    size: isCompressed ? header.u64(56) : paddedBytes,
  };
  return { entry, length: headerBytes + paddedBytes };
}

function encodingOf(flags: number): FatbinEntry["encoding"] {
  if (flags & (FLAGS.obfuscated | FLAGS.otherCompression)) return "unknown";
  return flags & FLAGS.zstd ? "zstd" : flags & FLAGS.lz4 ? "lz4" : "stored";
}

/** `at` is where the header has the offset and the length of the text. */
async function optionsOf(header: ByteSource, at: number): Promise<string> {
  if (at === 0) return "";
  const what = "the options of a fatbin entry";
  const place = new Fields(await header.read(at, 8, what), what);
  if (place.u32(4) > MAX_OPTIONS) throw damaged(`${what} are not valid`);
  return decodeLatin1(await header.read(place.u32(0), place.u32(4), what)).replaceAll("\0", "");
}
