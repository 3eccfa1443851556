import type { KernelDefinition } from "../model/kernel.js";
import type { ImageSizes } from "../model/package.js";
import type { ObjectCode, CompiledSymbol } from "../model/symbol.js";
import { GpuArch } from "../targets/gpu-arch.js";
import { wantedFrom } from "../text/graph.js";
import { getOrAdd, sum, groupBy } from "../text/group.js";
import { decodeLatin1 } from "../text/latin1.js";
import { formatOf } from "../text/sniff.js";
import { BINARY_RULES, BinaryError, damaged } from "./binary-error.js";
import { ByteSource } from "./byte-source.js";
import { readCallGraph, readFrames, readRelocations } from "./cubin-calls.js";
import { cubinSizes } from "./cubin-sizes.js";
import { type Elf, type ElfSection, ET_REL, readElf, SHN_XINDEX, SHT } from "./elf.js";
import { Fields } from "./fields.js";
import { EIATTR, forEachRecord, readKernelAttributes } from "./nv-info.js";

// NVIDIA does not document this format. The fields are those that ptxas 12.0 to 13.2 writes.

export interface Cubin {
  /** Only a fatbin's entry tells of an `f`. */
  readonly arch: GpuArch;
  /** The toolkit that built it, if it says. */
  readonly cuda: string | null;
  readonly kernels: readonly KernelDefinition[];
  readonly isLinked: boolean;
  /** In a cubin that is not yet linked, the functions and variables that it uses and does not define. */
  readonly undefinedSymbols: readonly string[];
  readonly object: ObjectCode | undefined;
  /** Whether it defines no kernel, function or variable. */
  readonly isEmpty: boolean;
  /** These two read the cubin's bytes again, so they are good only as long as those are. */
  readonly isFromPython: () => boolean;
  readonly sizes: () => ImageSizes;
}

const SYMBOL_BYTES = 24;
const STT = { object: 1, func: 2, cudaObject: 13 } as const;
const STB = { local: 0, global: 1 } as const;
const STO_CUDA = { entry: 0x10, shared: 0x40 } as const;
/** ptxas records spills from CUDA 12.6. */
const FIRST_WITH_SPILLS = 126;
/** An empty kernel sets its stack pointer, and exits. */
const EMPTY_KERNEL_EXIT = 0x10;
const UNKNOWN_STACK = 0xffffffff;
/** From sm_90, a linked cubin counts this in each kernel's shared memory. `ptxas -v` does not. */
const RESERVED_SHARED = { fromSm: 90, bytes: 1024 } as const;

/** ptxas 13.3 may write 2 when it turns the calling convention off. The layout is that of 8. */
const ABI_VERSIONS: readonly number[] = [2, 7, 8];

export async function readCubin(bytes: Uint8Array): Promise<Cubin> {
  if (formatOf(bytes) !== "cubin") throw damaged("the cubin has no valid ELF header");
  const abi = bytes[8];
  if (bytes[4] !== 2 || !ABI_VERSIONS.includes(abi!)) {
    const message = `this cubin is of a kind that is not known here (ELF class ${bytes[4]}, ABI version ${abi}). Update ptx-header.`;
    throw new BinaryError(BINARY_RULES.unreadable, message);
  }
  return new CubinReader(
    new Fields(bytes, "the cubin"),
    await readElf(ByteSource.of(bytes)),
  ).read();
}

class CubinReader {
  private readonly file: Fields;
  private readonly elf: Elf;
  /** Sections and names do not overlap in a real cubin, and none is read more than a few times. */
  private bytesLeft: number;

  constructor(file: Fields, elf: Elf) {
    this.file = file;
    this.elf = elf;
    this.bytesLeft = 6 * file.bytes.length;
  }

  read(): Cubin {
    const { header, sections } = this.elf;
    const { sm, archSpecific, cuda } =
      header.u8(8) === 7 ? this.identityOfAbi7() : this.identityOfAbi8();
    if (sm < 10) throw damaged("the cubin names no architecture");
    // The segment table is last, so without this a cut could pass.
    this.file.require(header.u64(32), header.u16(54) * header.u16(56), "the ELF segment table");
    const isLinked = header.u16(16) !== ET_REL;
    const reserved = isLinked && sm >= RESERVED_SHARED.fromSm ? RESERVED_SHARED.bytes : 0;
    const [infos, shareds] = [this.byCodeSection(".nv.info."), this.byCodeSection(".nv.shared.")];
    const { registers, stacks, frames } = this.figuresBySymbol();
    const symbols = [...this.symbols()];
    const calleeSpills = this.calleeSpills(symbols, infos);
    const uncounted = this.uncountedFrames(symbols, stacks);
    const kernels: KernelDefinition[] = [];
    const codeSections: number[] = [];
    const undefinedSymbols: string[] = [];
    let isEmpty = true;
    for (const { index, section, binding, isFunction, isEntry, name } of symbols) {
      // The linker itself defines the weak variables that each object refers to.
      if (section === 0 && !isLinked && (isFunction || binding === STB.global)) {
        undefinedSymbols.push(name());
      }
      isEmpty &&= section === 0;
      if (section === 0 || !isEntry) continue;
      const code = sections[section];
      const info = infos.get(section);
      if (!code || !info) throw damaged("a kernel of the cubin has no code or no attributes");
      if (kernels.length === sections.length) throw damaged("the kernels of the cubin overlap");
      this.file.require(code.offset, code.size, "the code of a kernel");
      const shared = shareds.get(section)?.size ?? 0;
      const isRecursive = stacks.get(index) === UNKNOWN_STACK || uncounted.has(section);
      const stack = isRecursive ? UNKNOWN_STACK : (stacks.get(index) ?? UNKNOWN_STACK);
      const attributes = readKernelAttributes(this.contentsOf(info));
      const { bounds, params, registerBudget, paramBytes, barriers, takesSharedPointer } =
        attributes;
      const spills = attributes.spills + calleeSpills(index);
      // With no stack there is nowhere to spill to, whatever the toolkit records.
      const knowsSpills =
        spills > 0 ||
        cuda >= FIRST_WITH_SPILLS ||
        (!isRecursive && frames.get(index) === 0 && (stack === 0 || stack === UNKNOWN_STACK));
      codeSections.push(section);
      kernels.push({
        name: name(),
        line: null,
        bounds,
        params,
        sharedBytes: shared >= reserved ? shared - reserved : shared,
        isLocal: binding === STB.local,
        takesSharedPointer,
        isProbe: params.length === 0 && attributes.exitAt <= EMPTY_KERNEL_EXIT,
        compiled: {
          // Code that was assembled by hand has its count only in the section header.
          registers: registers.get(index) ?? (code.info >>> 24 || null),
          registerBudget,
          paramBytes,
          stackBytes: stack === UNKNOWN_STACK ? null : stack,
          ...(isRecursive && { isRecursive }),
          codeBytes: code.size,
          spills: knowsSpills ? spills : null,
          barriers: barriers || (header.u8(8) === 7 ? (code.flags >> 20) & 0x1f : 0),
        },
      });
    }
    return {
      arch: new GpuArch(sm, archSpecific ? "a" : undefined),
      cuda: cuda >= 10 && cuda < 1000 ? `${Math.floor(cuda / 10)}.${cuda % 10}` : null,
      kernels,
      isLinked,
      undefinedSymbols,
      object: isLinked ? undefined : this.objectCode(symbols, infos, cuda),
      isEmpty,
      isFromPython: () => this.hasLinesOf(".py"),
      sizes: () => cubinSizes(this.elf, codeSections, kernels),
    };
  }

  /**
   * With `-rdc`, a function has code and spills of its own, which otherwise are in its kernel's.
   */
  private calleeSpills(
    symbols: readonly CubinSymbol[],
    infos: ReadonlyMap<number, ElfSection>,
  ): (kernel: number) => number {
    const spills = new Map<number, number>();
    for (const { index, section, isFunction, isEntry } of symbols) {
      const info = isFunction && !isEntry && section !== 0 && infos.get(section);
      const count = info ? readKernelAttributes(this.contentsOf(info)).spills : 0;
      if (count > 0) spills.set(index, count);
    }
    if (spills.size === 0) return () => 0;
    const { direct, addressTaken, indirect } = readCallGraph(this.named(".nv.callgraph"));
    for (const [caller, prototypes] of indirect) {
      const callees = [...addressTaken].filter(([, own]) =>
        own.some((at) => prototypes.includes(at)),
      );
      getOrAdd(direct, caller, () => []).push(...callees.map(([callee]) => callee));
    }
    const reachedFrom = wantedFrom(direct, new Set(spills.keys()));
    return (kernel) => sum(reachedFrom(kernel).map((callee) => spills.get(callee)!));
  }

  /**
   * The code sections of kernels whose stack leaves out the frame of a function that they call. That
   * is the only sign of recursion in a whole program, where ptxas then gives the kernel's own frame.
   */
  private uncountedFrames(
    symbols: readonly CubinSymbol[],
    stacks: ReadonlyMap<number, number>,
  ): Set<number> {
    const kernels = new Map(
      symbols.flatMap((each) => (each.isEntry ? [[each.section, each.index]] : [])),
    );
    const table =
      symbols.some((each) => each.isOwnCallee && kernels.has(each.section)) &&
      this.indexOf(".debug_frame");
    if (!table || table < 0) return new Set();
    const frames = readFrames(this.contentsOf(this.elf.sections[table]!));
    const sectionOf = new Map(symbols.map(({ index, section }) => [index, section]));
    const entries = (this.relocations().get(table) ?? []).filter(([at]) => frames.has(at));
    const bySection = groupBy(
      entries.sort(([a], [b]) => a - b),
      ([, symbol]) => sectionOf.get(symbol)!,
    );
    const isUncounted = ([section, index]: [number, number]): boolean => {
      const [own = 0, ...callees] = bySection.get(section)?.map(([at]) => frames.get(at)!) ?? [];
      return own === stacks.get(index) && callees.some((frame) => frame > 0);
    };
    return new Set([...kernels].filter(isUncounted).map(([section]) => section));
  }

  private objectCode(
    symbols: readonly CubinSymbol[],
    infos: ReadonlyMap<number, ElfSection>,
    cuda: number,
  ): ObjectCode {
    const { registers, frames } = this.figuresBySymbol();
    const { direct, addressTaken, indirect } = readCallGraph(this.named(".nv.callgraph"));
    const names = new Map(symbols.map(({ index, name }) => [index, name()]));
    const [table, strings] = this.symbolTable();
    const prototypeAt = (at: number): string => strings.cString(at).split("|")[0]!;
    const [relocations, common] = [this.relocations(), this.indexOf(".nv_debug.shared")];
    const sharedIn = (section: number): CompiledSymbol["shared"] =>
      [...new Set(relocations.get(section)?.map(([, symbol]) => symbol * SYMBOL_BYTES))]
        .filter(
          (at) => table.u8(at + 5) === STO_CUDA.shared && [0, common].includes(table.u16(at + 6)),
        )
        .map((at) => ({
          name: strings.cString(table.u32(at)),
          size: table.u32(at + 16),
          align: table.u32(at + 8) || 1,
        }));
    return {
      symbols: symbols
        .filter(({ section }) => section !== 0)
        .map(({ index, section, binding, isFunction }) => {
          const info = isFunction && infos.get(section);
          const { spills = 0, barriers = 0 } = info
            ? readKernelAttributes(this.contentsOf(info))
            : {};
          const frameBytes = frames.get(index) ?? 0;
          return {
            name: names.get(index)!,
            isLocal: binding === STB.local,
            registers: registers.get(index) ?? 0,
            frameBytes,
            spills: spills > 0 || cuda >= FIRST_WITH_SPILLS || frameBytes === 0 ? spills : null,
            barriers,
            shared: isFunction ? sharedIn(section) : [],
            calls: direct.get(index)?.flatMap((callee) => names.get(callee) ?? []) ?? [],
            callsAny: indirect.get(index)?.map(prototypeAt) ?? [],
          };
        }),
      pointers: [...addressTaken].flatMap(([index, [at]]) =>
        names.has(index) ? { name: names.get(index)!, prototype: prototypeAt(at!) } : [],
      ),
    };
  }

  /** By the index of the section that they apply to. */
  private relocations(): Map<number, [at: number, symbol: number][]> {
    const tables = this.elf.sections.filter(({ type }) => type === SHT.rel || type === SHT.rela);
    return new Map(
      [...groupBy(tables, ({ info }) => info)].map(([section, own]) => [
        section,
        own.flatMap((each) => readRelocations(this.contentsOf(each), each.type === SHT.rela)),
      ]),
    );
  }

  /** Whether its line table names a source file with this ending. */
  private hasLinesOf(ending: string): boolean {
    const lines = this.named(".debug_line");
    return !!lines && decodeLatin1(lines.bytes).includes(`${ending}\0`);
  }

  /** Written by CUDA 11, and by CUDA 12 below sm_100. */
  private identityOfAbi7(): Identity {
    const flags = this.elf.header.u32(48);
    const sm = flags & 0xff;
    // Before sm_90 there is no `a`, and the bit means something else.
    return { sm, archSpecific: sm >= 90 && (flags & 0x800) !== 0, cuda: this.elf.header.u32(20) };
  }

  private identityOfAbi8(): Identity {
    const flags = this.elf.header.u32(48);
    const sm = (flags >> 8) & 0xff;
    const cuinfo = this.named(".note.nv.cuinfo");
    // CUDA 12 has no such note, and marks an `a` in the flags.
    if (!cuinfo) {
      return {
        sm,
        archSpecific: (flags & 8) !== 0,
        cuda: this.named(".note.nv.tkinfo")?.u32(24) ?? 0,
      };
    }
    let archSpecific = false;
    const compat = this.named(".nv.compat");
    if (compat) {
      forEachRecord(compat, (code, at) => (archSpecific ||= code === 9 && compat.u8(at) === 1));
    }
    return { sm, archSpecific, cuda: cuinfo.u16(28) };
  }

  private figuresBySymbol(): Record<"registers" | "stacks" | "frames", Map<number, number>> {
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

  /** The functions and variables. */
  private *symbols(): Generator<CubinSymbol> {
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

  /** A kernel's own sections give the index of its code section in `sh_info`. */
  private byCodeSection(prefix: string): Map<number, ElfSection> {
    const { sections, names } = this.elf;
    const own = sections.filter(({ nameAt }) => names.hasText(nameAt, prefix));
    return new Map(own.map((section) => [section.info, section]));
  }

  private symbolTable(): [symbols: Fields, names: Fields] {
    const { sections } = this.elf;
    const table = sections.find(({ type }) => type === SHT.symtab);
    const strings = table && sections[table.link];
    if (!table || !strings) throw damaged("the cubin has no symbol table");
    return [this.contentsOf(table), this.contentsOf(strings)];
  }

  private indexOf(name: string): number {
    const terminated = `${name}\0`;
    return this.elf.sections.findIndex(({ nameAt }) => this.elf.names.hasText(nameAt, terminated));
  }

  private named(name: string): Fields | undefined {
    const section = this.elf.sections[this.indexOf(name)];
    return section && this.contentsOf(section);
  }

  private contentsOf({ offset, size }: ElfSection): Fields {
    const contents = this.file.part(offset, size, "a section of the cubin");
    this.counted(contents.bytes);
    return contents;
  }

  private counted<T extends { readonly length: number }>(data: T): T {
    if ((this.bytesLeft -= data.length) < 0) throw damaged("the parts of the cubin overlap");
    return data;
  }
}

interface Identity {
  readonly sm: number;
  readonly archSpecific: boolean;
  /** 129 is CUDA 12.9. */
  readonly cuda: number;
}

interface CubinSymbol {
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
