import type { SharedObject, Symbols } from "../model/host.js";
import { encodeLatin1 } from "../text/latin1.js";
import { damaged } from "./binary-error.js";
import type { ByteSource } from "./byte-source.js";
import { type Elf, type ElfSection, readElf, SHT, indexOfSection } from "./elf.js";
import { Fields } from "./fields.js";
import { MACHINES } from "./host.js";
import { platformOf } from "./web-platform.js";

// Sources: the System V ABI, "Dynamic Linking", and the LSB, "Symbol Versioning". CUDA has only
// 64-bit, little-endian hosts.

const DT = { null: 0, needed: 1, soname: 14, rpath: 15, runpath: 29 } as const;
const SHT_GNU = { verdef: 0x6ffffffd, verneed: 0x6ffffffe, versym: 0x6fffffff } as const;
const [DYNAMIC_BYTES, SYMBOL_BYTES, STB_WEAK] = [16, 24, 2];
/** No name or search path in a dynamic section is longer. */
const MAX_STRING = 2 ** 16;

/** A shared library of ELF. Each method throws a BinaryError if the file is damaged. */
export class DynamicFile {
  private constructor(
    private readonly source: ByteSource,
    private readonly elf: Elf,
  ) {}

  static async open(source: ByteSource): Promise<DynamicFile> {
    return new DynamicFile(source, await readElf(source));
  }

  async linkage(): Promise<Omit<SharedObject, "location">> {
    const { header } = this.elf;
    const table = this.ofType(SHT.dynamic);
    const entries = await this.contentsOf(table);
    const strings = async (tag: number): Promise<string[]> => {
      const found: string[] = [];
      for (let at = 0; at + DYNAMIC_BYTES <= entries.bytes.length; at += DYNAMIC_BYTES) {
        if (entries.u32(at) === DT.null) break;
        if (entries.u32(at) !== tag) continue;
        const start = (this.elf.sections[table!.link]?.offset ?? 0) + entries.u32(at + 8);
        const bytes = await this.source.upTo(start, MAX_STRING).readAll();
        found.push(new Fields(bytes, "a name").cString(0));
      }
      return found;
    };
    const folders = async (tag: number): Promise<string[]> =>
      (await strings(tag)).flatMap((list) => list.split(":"));
    return {
      machine: MACHINES[header.u16(18)],
      soname: (await strings(DT.soname))[0],
      needed: await strings(DT.needed),
      rpath: await folders(DT.rpath),
      runpath: await folders(DT.runpath),
    };
  }

  /** Nothing for a file that has no table of sections, or is of no host that CUDA has. */
  async symbols(): Promise<Symbols | undefined> {
    const table = this.ofType(SHT.dynsym);
    if (!table) return undefined;
    const symbols = await this.contentsOf(table);
    const names = await this.contentsOf(this.elf.sections[table.link]);
    const indexes = await this.contentsOf(this.ofType(SHT_GNU.versym));
    const needs = await this.contentsOf(this.ofType(SHT_GNU.verneed));
    const definitions = await this.contentsOf(this.ofType(SHT_GNU.verdef));
    const wanted = new Map<number, { file: string; version: string }>();
    for (const at of chain(needs, 0, 12)) {
      for (const aux of chain(needs, at + needs.u32(at + 8), 12)) {
        wanted.set(needs.u16(aux + 6), {
          file: names.cString(needs.u32(at + 4)),
          version: names.cString(needs.u32(aux + 8)),
        });
      }
    }
    const [imports, exports] = [[] as Symbols["imports"][number][], new Set<string>()];
    // Names may share their ends, but not so much that reading them would be quadratic.
    let bytesLeft = 16 * (table.size + names.bytes.length);
    for (let index = 1; (index + 1) * SYMBOL_BYTES <= table.size; index++) {
      const at = index * SYMBOL_BYTES;
      const name = names.cString(symbols.u32(at));
      if ((bytesLeft -= name.length) < 0) throw damaged("the names of the dynamic symbols overlap");
      if (symbols.u16(at + 6) !== 0) exports.add(name);
      else if (symbols.u8(at + 4) >> 4 !== STB_WEAK) {
        const version = indexes.bytes.length > 0 && wanted.get(indexes.u16(2 * index) & 0x7fff);
        imports.push({ name, ...version });
      }
    }
    const versions = [...chain(definitions, 0, 16)].map((at) =>
      names.cString(definitions.u32(at + definitions.u32(at + 12))),
    );
    return { imports, exports, versions };
  }

  hasSection(name: string): boolean {
    return !!this.named(name);
  }

  /** Which of some strings its constant data has. */
  async stringsAmong(texts: readonly string[]): Promise<Set<string>> {
    const { offset = 0, size = 0 } = this.named(".rodata") ?? {};
    const [found, step] = [new Set<string>(), 2 ** 22];
    const overlap = Math.max(...texts.map(({ length }) => length));
    for (let at = 0; at < size; at += step) {
      const bytes = await this.source
        .upTo(offset + at, Math.min(step + overlap, size - at))
        .readAll();
      for (const text of texts) {
        if (platformOf(this.source).find(bytes, encodeLatin1(text)) >= 0) found.add(text);
      }
    }
    return found;
  }

  private named(name: string): ElfSection | undefined {
    return this.elf.sections[indexOfSection(this.elf, name)];
  }

  private ofType(type: number): ElfSection | undefined {
    const isOfCudaHost = this.elf.header.hasText(4, "\x02\x01");
    return this.elf.sections.find((section) => isOfCudaHost && section.type === type);
  }

  private async contentsOf(section: ElfSection | undefined): Promise<Fields> {
    const what = "a table of the loader";
    return new Fields(await this.source.read(section?.offset ?? 0, section?.size ?? 0, what), what);
  }
}

/** The places of records of which each has the distance to the next, or 0, at `nextAt`. */
function* chain(table: Fields, first: number, nextAt: number): Generator<number> {
  for (let at = first, step = 1; step > 0 && at < table.bytes.length; at += step) {
    yield at;
    step = table.u32(at + nextAt);
  }
}
