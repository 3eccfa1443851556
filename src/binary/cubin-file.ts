import { getOrAdd } from "../text/group.js";
import { damaged } from "./binary-error.js";
import { type Elf, SHT, SHN_XINDEX, type ElfSection, indexOfSection } from "./elf.js";
import { Fields } from "./fields.js";
import { EIATTR, forEachRecord } from "./nv-info.js";

// The sections and symbols of a cubin.

export const SYMBOL_BYTES = 24;
const STT = { object: 1, func: 2, cudaObject: 13 } as const;
export const STB = { local: 0, global: 1 } as const;
export const STO_CUDA = { entry: 0x10, shared: 0x40 } as const;
export interface CubinSymbol {
  readonly index: number;
  /** The index of its section, or 0 if it is not defined here. */
  readonly section: number;
  readonly binding: number;
  readonly isFunction: boolean;
  readonly isEntry: boolean;
  /** Whether it is a function of the source whose code is inside a kernel's. */
  readonly isOwnCallee: boolean;
  /** Decoded only if it is needed. */
  readonly name: () => string;
}

export class CubinFile {
  /** Sections and names do not overlap in a real cubin, and none is read more than a few times. */
  private bytesLeft: number;

  constructor(
    readonly file: Fields,
    readonly elf: Elf,
  ) {
    this.bytesLeft = 6 * file.bytes.length;
  }

  /** The functions and variables. */
  *symbols(): Generator<CubinSymbol> {
    const { sections } = this.elf;
    const [symbols, names] = this.symbolTable();
    const extended = sections.find(({ type }) => type === SHT.symtabShndx);
    const indexes = extended && this.contentsOf(extended);
    for (let index = 0, at = 0; at < symbols.bytes.length; index++, at += SYMBOL_BYTES) {
      const [info, other] = [symbols.u8(at + 4), symbols.u8(at + 5)];
      const type = info & 0xf;
      // Shared memory is laid out by the loader, and a variable of no size is only a marker.
      const isVariable =
        (type === STT.object || type === STT.cudaObject) &&
        other !== STO_CUDA.shared &&
        symbols.u32(at + 16) > 0;
      if (type !== STT.func && !isVariable) continue;
      const section = symbols.u16(at + 6);
      const nameAt = symbols.u32(at);
      yield {
        index,
        section: section === SHN_XINDEX && indexes ? indexes.u32(4 * index) : section,
        binding: info >> 4,
        isFunction: type === STT.func,
        isEntry: type === STT.func && (other & STO_CUDA.entry) !== 0,
        // What ptxas adds for a division and the like starts with `$__`.
        isOwnCallee:
          type === STT.func && names.hasText(nameAt, "$") && !names.hasText(nameAt, "$__"),
        name: () => this.counted(names.cString(nameAt)),
      };
    }
  }

  figuresBySymbol(): Record<"registers" | "stacks" | "frames", Map<number, number>> {
    const [registers, stacks, frames] = [
      new Map<number, number>(),
      new Map<number, number>(),
      new Map<number, number>(),
    ];
    const byCode: Record<number, Map<number, number>> = {
      [EIATTR.regcount]: registers,
      [EIATTR.minStackSize]: stacks,
      [EIATTR.frameSize]: frames,
    };
    const info = this.named(".nv.info");
    if (info) forEachRecord(info, (code, at) => byCode[code]?.set(info.u32(at), info.u32(at + 4)));
    return { registers, stacks, frames };
  }

  /** A kernel's own sections give the index of its code section in `sh_info`. */
  byCodeSection(prefix: string): Map<number, ElfSection> {
    const { sections, names } = this.elf;
    const own = sections.filter(({ nameAt }) => names.hasText(nameAt, prefix));
    return new Map(own.map((section) => [section.info, section]));
  }

  symbolTable(): [symbols: Fields, names: Fields] {
    const { sections } = this.elf;
    const table = sections.find(({ type }) => type === SHT.symtab);
    const strings = table && sections[table.link];
    if (!table || !strings) throw damaged("the cubin has no symbol table");
    return [this.contentsOf(table), this.contentsOf(strings)];
  }

  /** By the index of the section that they apply to. */
  relocations(): Map<number, [at: number, symbol: number][]> {
    const bySection = new Map<number, [number, number][]>();
    for (const section of this.elf.sections) {
      if (section.type !== SHT.rel && section.type !== SHT.rela) continue;
      const [table, size] = [this.contentsOf(section), section.type === SHT.rela ? 24 : 16];
      const list = getOrAdd(bySection, section.info, () => []);
      for (let at = 0; at + size <= section.size; at += size) {
        list.push([table.u32(at), table.u32(at + 12)]);
      }
    }
    return bySection;
  }

  named(name: string): Fields | undefined {
    const section = this.elf.sections[indexOfSection(this.elf, name)];
    return section && this.contentsOf(section);
  }

  contentsOf({ offset, size }: ElfSection): Fields {
    const contents = this.file.part(offset, size, "a section of the cubin");
    this.counted(contents.bytes);
    return contents;
  }

  private counted<T extends { readonly length: number }>(data: T): T {
    if ((this.bytesLeft -= data.length) < 0) throw damaged("the parts of the cubin overlap");
    return data;
  }
}
