import type { ObjectCode, CompiledSymbol } from "../model/symbol.js";
import { wantedFrom } from "../text/graph.js";
import { getOrAdd, sum, groupBy, largest } from "../text/group.js";
import { decodeLatin1 } from "../text/latin1.js";
import { CubinFile, type CubinSymbol, SYMBOL_BYTES, STO_CUDA, STB } from "./cubin-file.js";
import { type ElfSection, indexOfSection } from "./elf.js";
import type { Fields } from "./fields.js";
import { readKernelAttributes } from "./nv-info.js";

// What a cubin records of calls. The layouts are those that `cuobjdump -elf` prints.

/** By the index of a symbol: the symbols that it calls, or the offsets of prototypes in the string table. */
type CallGraph = Readonly<Record<"direct" | "addressTaken" | "indirect", Map<number, number[]>>>;

/** `.nv.callgraph` has lists of pairs, each after a marker that counts down from -1. */
function readCallGraph(pairs: Fields | undefined): CallGraph {
  const graph = { direct: new Map(), addressTaken: new Map(), indirect: new Map() };
  let list: Map<number, number[]> | undefined;
  for (let at = 0; pairs && at + 8 <= pairs.bytes.length; at += 8) {
    const [from, to] = [pairs.u32(at), pairs.u32(at + 4)];
    if (from === 0) list = Object.values(graph)[0xffffffff - to];
    else if (list) getOrAdd(list, from, () => []).push(to);
  }
  return graph;
}

/** `DW_CFA_def_cfa` with the stack pointer, and then the size of the frame as a LEB128. */
const FRAME_SIZE = /\x0c\x81\x80\x80\x28([\x80-\xff]{0,4}[\0-\x7f])/g;
/** In 64-bit DWARF: where an entry has its length, the mark of a CIE, its address and its instructions. */
const ENTRY = { length: 4, id: 12, address: 20, instructions: 36 } as const;

/** Each function's own frame, by where `.debug_frame` has its address. */
function readFrames(section: Fields): Map<number, number> {
  const frames = new Map<number, number>();
  for (let at = 0; at + ENTRY.instructions <= section.bytes.length;) {
    const end = at + ENTRY.id + section.u64(at + ENTRY.length);
    if (section.u32(at + ENTRY.id) !== 0xffffffff) {
      const text = decodeLatin1(section.bytes.subarray(at + ENTRY.instructions, end));
      const sizes = [...text.matchAll(FRAME_SIZE)].map(([, digits]) =>
        digits!
          .split("")
          .reduceRight((size, digit) => 128 * size + (digit.charCodeAt(0) & 0x7f), 0),
      );
      frames.set(at + ENTRY.address, largest(sizes));
    }
    at = end;
  }
  return frames;
}

/** ptxas records spills from CUDA 12.6. */
export const FIRST_WITH_SPILLS = 126;

/**
 * With `-rdc`, a function has code and spills of its own, which otherwise are in its kernel's.
 */
export function calleeSpills(
  cubin: CubinFile,
  symbols: readonly CubinSymbol[],
  infos: ReadonlyMap<number, ElfSection>,
): (kernel: number) => number {
  const spills = new Map<number, number>();
  for (const { index, section, isFunction, isEntry } of symbols) {
    const info = isFunction && !isEntry && section !== 0 && infos.get(section);
    const count = info ? readKernelAttributes(cubin.contentsOf(info)).spills : 0;
    if (count > 0) spills.set(index, count);
  }
  if (spills.size === 0) return () => 0;
  const { direct, addressTaken, indirect } = readCallGraph(cubin.named(".nv.callgraph"));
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
export function uncountedFrames(
  cubin: CubinFile,
  symbols: readonly CubinSymbol[],
  stacks: ReadonlyMap<number, number>,
): Set<number> {
  const kernels = new Map(
    symbols.flatMap((each) => (each.isEntry ? [[each.section, each.index]] : [])),
  );
  const table =
    symbols.some((each) => each.isOwnCallee && kernels.has(each.section)) &&
    indexOfSection(cubin.elf, ".debug_frame");
  if (!table || table < 0) return new Set();
  const frames = readFrames(cubin.contentsOf(cubin.elf.sections[table]!));
  const sectionOf = new Map(symbols.map(({ index, section }) => [index, section]));
  const entries = (cubin.relocations().get(table) ?? []).filter(([at]) => frames.has(at));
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

export function objectCode(
  cubin: CubinFile,
  symbols: readonly CubinSymbol[],
  infos: ReadonlyMap<number, ElfSection>,
  cuda: number,
): ObjectCode {
  const { registers, frames } = cubin.figuresBySymbol();
  const { direct, addressTaken, indirect } = readCallGraph(cubin.named(".nv.callgraph"));
  const names = new Map(symbols.map(({ index, name }) => [index, name()]));
  const [table, strings] = cubin.symbolTable();
  const prototypeAt = (at: number): string => strings.cString(at).split("|")[0]!;
  const [relocations, common] = [
    cubin.relocations(),
    indexOfSection(cubin.elf, ".nv_debug.shared"),
  ];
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
          ? readKernelAttributes(cubin.contentsOf(info))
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
