import { getOrAdd } from "../text/group.js";
import { decodeLatin1 } from "../text/latin1.js";
import type { Fields } from "./fields.js";

// What a cubin records of calls. The layouts are those that `cuobjdump -elf` prints.

/** By the index of a symbol: the symbols that it calls, or the offsets of prototypes in the string table. */
export type CallGraph = Readonly<
  Record<"direct" | "addressTaken" | "indirect", Map<number, number[]>>
>;

/** `.nv.callgraph` has lists of pairs, each after a marker that counts down from -1. */
export function readCallGraph(pairs: Fields | undefined): CallGraph {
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
export function readFrames(section: Fields): Map<number, number> {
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
      frames.set(
        at + ENTRY.address,
        sizes.reduce((a, b) => Math.max(a, b), 0),
      );
    }
    at = end;
  }
  return frames;
}

/** The symbol that each relocation of a section names, by the offset that it applies to. */
export function readRelocations(
  table: Fields,
  hasAddends: boolean,
): [at: number, symbol: number][] {
  const size = hasAddends ? 24 : 16;
  return Array.from({ length: Math.floor(table.bytes.length / size) }, (_, index) => [
    table.u32(index * size),
    table.u32(index * size + 12),
  ]);
}
