import { largest } from "../text/group.js";
import { encodeLatin1 } from "../text/latin1.js";
import { formatOf } from "../text/sniff.js";
import { BinaryError, damaged, orError, pastTheEnd } from "./binary-error.js";
import { ByteSource } from "./byte-source.js";
import { readElf, takesBytes } from "./elf.js";
import { entriesOf, FATBIN_HEADER_BYTES, type FatbinEntry } from "./fatbin.js";
import { Fields } from "./fields.js";
import type { Region } from "./host.js";
import { Expansion } from "./limits.js";
import { platformOf } from "./web-platform.js";

/** What a search of a region finds. */
export type Found =
  | { readonly kind: "fatbin"; readonly entries: readonly FatbinEntry[] }
  | { readonly kind: "cubin"; readonly source: ByteSource }
  /** What is left of a damaged fatbin. */
  | { readonly kind: "lost"; readonly bytes: number }
  | BinaryError;

const SIGNATURES = {
  /** The magic number, version 1, and the length of the header. The size of the entries follows. */
  fatbin: encodeLatin1("\x50\xed\x55\xba\x01\0\x10\0"),
  /** Any ELF file of 64 bits. Its header then tells whether it is a cubin. */
  cubin: encodeLatin1("\x7fELF\x02\x01\x01"),
};

/** Each fatbin in a region, each cubin among its data, and an error for each part that is damaged. */
export async function* deviceCodeIn(
  { source, holds }: Region,
  expansion: Expansion,
): AsyncGenerator<Found> {
  const onlyFatbins = holds !== "data";
  let reportsJunk = onlyFatbins;
  let damagedEnd = 0;
  for (let at = 0; at < source.size;) {
    const { start, kind, junk } = await findSignature(
      source,
      at,
      onlyFatbins ? ["fatbin"] : ["fatbin", "cubin"],
      reportsJunk,
    );
    if (damagedEnd > at) yield { kind: "lost", bytes: Math.min(start, damagedEnd) - at };
    damagedEnd = 0;
    if (junk) yield damaged("where a fatbin should start, there is something else");
    if (!kind) return;
    expansion.addPart();
    if (kind === "cubin") {
      const size = await cubinSize(source.upTo(start, Infinity));
      if (size > 0) yield { kind, source: source.upTo(start, size) };
      at = start + (size || 1);
      continue;
    }
    const header = await source.upTo(start, FATBIN_HEADER_BYTES).readAll();
    const size = header.length < FATBIN_HEADER_BYTES ? 0 : new Fields(header, "a fatbin").u64(8);
    const end = start + FATBIN_HEADER_BYTES + size;
    const { entries, length, error } = await entriesOf(
      source.upTo(start + FATBIN_HEADER_BYTES, size),
      expansion,
    );
    const isCut = end > source.size;
    // Among other data, the signature may be only a constant of a program that reads fatbins.
    if (onlyFatbins || entries.length > 0 || !isCut) {
      if (isCut) yield pastTheEnd("a fatbin", end, source.size);
      else if (error) yield error;
      damagedEnd = end;
      if (entries.length === 0 && (isCut || error)) yield { kind: "lost", bytes: header.length };
    }
    if (entries.length > 0 || (onlyFatbins && size === 0 && !isCut)) yield { kind, entries };
    reportsJunk = onlyFatbins && !isCut && !error;
    at = start + FATBIN_HEADER_BYTES + length;
  }
}

/** The next signature, and whether there is anything but zeros before it. */
async function findSignature(
  source: ByteSource,
  from: number,
  kinds: readonly (keyof typeof SIGNATURES)[],
  looksForJunk: boolean,
): Promise<{ start: number; kind: keyof typeof SIGNATURES | undefined; junk: boolean }> {
  const platform = platformOf(source);
  let [junk, scratch] = [false, new Uint8Array(0)];
  // Most fatbins directly follow another, so the first reads are small.
  for (let at = from, step = 56; at < source.size; at += step, step = Math.min(8 * step, 2 ** 18)) {
    // Fatbins are only listed here. Their progress is that of opening them.
    if (kinds.length > 1) source.reached(at);
    const size = step + SIGNATURES.fatbin.length - 1;
    if (scratch.length < size) scratch = new Uint8Array(size);
    const bytes = await source.upTo(at, size).readAll("a chunk", scratch);
    const [first] = kinds
      .map((kind) => ({ kind, index: platform.find(bytes, SIGNATURES[kind]) }))
      .filter(({ index }) => index >= 0 && index < step)
      .sort((a, b) => a.index - b.index);
    junk ||= looksForJunk && bytes.subarray(0, first?.index ?? step).some(Boolean);
    if (first) return { start: at + first.index, kind: first.kind, junk };
  }
  return { start: source.size, kind: undefined, junk };
}

/** As far as its tables and sections reach. 0 if this is not the start of a whole cubin. */
async function cubinSize(source: ByteSource): Promise<number> {
  const bytes = await source.upTo(0, 64).readAll();
  if (bytes.length < 64 || formatOf(bytes) !== "cubin") return 0;
  const header = new Fields(bytes, "the ELF header");
  const elf = await orError(() => readElf(source));
  if (elf instanceof BinaryError || elf.sections.length === 0) return 0;
  const { sections } = elf;
  const size = largest([
    header.u64(40) + 64 * sections.length,
    header.u64(32) + header.u16(54) * header.u16(56),
    ...sections.filter(takesBytes).map((section) => section.offset + section.size),
  ]);
  return size <= source.size ? size : 0;
}
