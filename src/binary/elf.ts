import { damaged, pastTheEnd } from "./binary-error.js";
import type { ByteSource } from "./byte-source.js";
import { Fields } from "./fields.js";
import { requireSections } from "./limits.js";

// Source: the System V ABI, "Object Files".

export const SHT = {
  null: 0,
  symtab: 2,
  progbits: 1,
  rela: 4,
  dynamic: 6,
  nobits: 8,
  rel: 9,
  dynsym: 11,
  symtabShndx: 18,
  /** What an unlinked cubin has in the place of `nobits`. */
  cudaGlobal: 0x70000007,
  cudaShared: 0x7000000a,
} as const;
export const SHF = { alloc: 2, execinstr: 4 } as const;
export const ET_REL = 1;
/** In the place of a section index that does not fit in 16 bits. */
export const SHN_XINDEX = 0xffff;

export interface ElfSection {
  /** The offset of its name in `Elf.names`. */
  readonly nameAt: number;
  readonly type: number;
  readonly flags: number;
  readonly offset: number;
  readonly size: number;
  readonly link: number;
  readonly info: number;
}

export interface Elf {
  readonly header: Fields;
  readonly sections: readonly ElfSection[];
  readonly names: Fields;
}

/** Where the fields are, by class. */
const LAYOUTS = {
  1: { word: "u32", header: 52, shoff: 32, shnum: 48, entry: 40, offset: 16, size: 20, link: 24 },
  2: { word: "u64", header: 64, shoff: 40, shnum: 60, entry: 64, offset: 24, size: 32, link: 40 },
} as const;

const SEGMENT_LAYOUTS = {
  1: { phoff: 28, entry: 32, offset: 4, size: 16 },
  2: { phoff: 32, entry: 56, offset: 8, size: 32 },
} as const;

/** Reads the section table of an ELF file of either class and byte order. */
export async function readElf(source: ByteSource): Promise<Elf> {
  const { 4: elfClass, 5: order } = await source.read(0, 16, "the ELF header");
  if ((elfClass !== 1 && elfClass !== 2) || (order !== 1 && order !== 2)) {
    throw damaged("the ELF header has an unknown class or byte order");
  }
  const [at, segment] = [LAYOUTS[elfClass], SEGMENT_LAYOUTS[elfClass]];
  const read = async (offset: number, size: number, what: string): Promise<Fields> =>
    new Fields(await source.read(offset, size, what), what, order === 1);
  const sectionAt = (table: Fields, start: number): ElfSection => ({
    nameAt: table.u32(start),
    type: table.u32(start + 4),
    flags: table[at.word](start + 8),
    offset: table[at.word](start + at.offset),
    size: table[at.word](start + at.size),
    link: table.u32(start + at.link),
    info: table.u32(start + at.link + 4),
  });

  const header = await read(0, at.header, "the ELF header");
  const tableAt = header[at.word](at.shoff);
  // Without a section table, which is last in a file, only the segments show a cut.
  if (tableAt === 0) {
    const [from, count] = [header[at.word](segment.phoff), header.u16(at.shnum - 4)];
    const table = await read(from, count * segment.entry, "the ELF segment table");
    for (let start = 0; start < table.bytes.length; start += segment.entry) {
      const size = table[at.word](start + segment.size);
      const end = table[at.word](start + segment.offset) + size;
      if (size > 0 && end > source.size) throw pastTheEnd("a segment", end, source.size);
    }
    return { header, sections: [], names: header };
  }
  // Section 0 holds the count, and the index of the names, where they do not fit in the header.
  const first = sectionAt(await read(tableAt, at.entry, "the ELF section table"), 0);
  const count = header.u16(at.shnum) || first.size;
  source.slice(tableAt, count * at.entry, "the ELF section table");
  requireSections(count);
  const table = await read(tableAt, count * at.entry, "the ELF section table");
  const sections: ElfSection[] = [];
  for (let index = 0; index < count; index++) sections.push(sectionAt(table, index * at.entry));
  const namesIndex = header.u16(at.shnum + 2);
  const names = sections[namesIndex === SHN_XINDEX ? first.link : namesIndex];
  if (!names) throw damaged("the ELF file has no section names");
  return {
    header,
    sections,
    names: await read(names.offset, names.size, "the table of section names"),
  };
}

/** The index of the first section with this name, or -1. */
export function indexOfSection({ sections, names }: Elf, name: string): number {
  const terminated = `${name}\0`;
  return sections.findIndex(({ nameAt }) => names.hasText(nameAt, terminated));
}

/** Whether the loader must find, in another file, a symbol whose name starts with the prefix. */
export async function importsSymbol(
  source: ByteSource,
  { header, sections }: Elf,
  prefix: string,
): Promise<boolean> {
  const table = sections.find(({ type }) => type === SHT.dynsym);
  const strings = table && sections[table.link];
  if (!table || !strings) return false;
  const what = "the dynamic symbols";
  const read = async ({ offset, size }: ElfSection): Promise<Fields> =>
    new Fields(await source.read(offset, size, what), what, header.u8(5) === 1);
  const [symbols, names] = [await read(table), await read(strings)];
  const [entry, shndx] = header.u8(4) === 2 ? [24, 6] : [16, 14];
  for (let at = 0; at + entry <= table.size; at += entry) {
    if (symbols.u16(at + shndx) === 0 && names.hasText(symbols.u32(at), prefix)) return true;
  }
  return false;
}

/** False for memory that is only reserved. */
export function takesBytes({ type }: ElfSection): boolean {
  return (
    type !== SHT.null && type !== SHT.nobits && type !== SHT.cudaShared && type !== SHT.cudaGlobal
  );
}
