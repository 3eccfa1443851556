import { damaged } from "./binary-error.js";
import type { Fields } from "./fields.js";

// The records of a cubin's `.nv.info` sections. The names are those that `cuobjdump -elf` prints.

export const EIATTR = {
  maxThreads: 0x05,
  reqntid: 0x10,
  minStackSize: 0x12,
  kparamInfo: 0x17,
  cbankParamSize: 0x19,
  maxregCount: 0x1b,
  regcount: 0x2f,
  ctaPerCluster: 0x3d,
  explicitCluster: 0x3e,
  maxClusterRank: 0x3f,
  kparamInfoV2: 0x45,
  blocksAreClusters: 0x5b,
} as const;

/** In this format, the record's 16-bit field is the length of what follows, and not a value. */
const EIFMT_SVAL = 4;

/** Calls `visit` with each record's code, and the offset of its value in the section. */
export function forEachRecord(section: Fields, visit: (code: number, at: number) => void): void {
  for (let at = 0; at < section.bytes.length;) {
    const format = section.u8(at);
    const hasPayload = format === EIFMT_SVAL;
    const end = at + 4 + (hasPayload ? section.u16(at + 2) : 0);
    // Past a bad record the rest would be misread, or lost without a word.
    if (format === 0 || format > EIFMT_SVAL || end > section.bytes.length) {
      throw damaged("an attribute of the cubin is not valid");
    }
    visit(section.u8(at + 1), at + (hasPayload ? 4 : 2));
    at = end;
  }
}

export interface Dims {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

/** What `.nv.info.NAME` records of a kernel's header. */
export interface KernelAttributes {
  maxntid: Dims | null;
  reqntid: Dims | null;
  reqnctapercluster: Dims | null;
  maxclusterrank: number | null;
  explicitcluster: boolean;
  blocksareclusters: boolean;
  /** Absent from code that was assembled by hand. */
  registerBudget: number | null;
  paramBytes: number;
  /** Of each parameter in order. As objects, a library's million are slow to pass between threads. */
  paramOffsets: number[];
  paramSizes: number[];
}

const READERS: Readonly<
  Record<number, (into: KernelAttributes, info: Fields, at: number) => unknown>
> = {
  [EIATTR.maxThreads]: (into, info, at) => (into.maxntid = dimsAt(info, at)),
  [EIATTR.reqntid]: (into, info, at) => (into.reqntid = dimsAt(info, at)),
  [EIATTR.ctaPerCluster]: (into, info, at) => (into.reqnctapercluster = dimsAt(info, at)),
  [EIATTR.maxClusterRank]: (into, info, at) => (into.maxclusterrank = info.u32(at)),
  [EIATTR.explicitCluster]: (into) => (into.explicitcluster = true),
  [EIATTR.blocksAreClusters]: (into) => (into.blocksareclusters = true),
  [EIATTR.maxregCount]: (into, info, at) => (into.registerBudget = info.u16(at)),
  [EIATTR.cbankParamSize]: (into, info, at) => (into.paramBytes = info.u16(at)),
};

/** The two records of a parameter differ only in how they give its size. */
const PARAMETER_SIZES: Readonly<Record<number, (info: Fields, at: number) => number>> = {
  [EIATTR.kparamInfo]: (info, at) => info.u32(at + 8) >>> 18,
  // Used above 4352 bytes, and beside `.hidden` parameters.
  [EIATTR.kparamInfoV2]: (info, at) => info.u16(at + 8),
};

export function readKernelAttributes(info: Fields): KernelAttributes {
  const attributes: KernelAttributes = {
    maxntid: null,
    reqntid: null,
    reqnctapercluster: null,
    maxclusterrank: null,
    explicitcluster: false,
    blocksareclusters: false,
    registerBudget: null,
    paramBytes: 0,
    paramOffsets: [],
    paramSizes: [],
  };
  const params: Record<"ordinal" | "offset" | "size", number>[] = [];
  forEachRecord(info, (code, at) => {
    const size = PARAMETER_SIZES[code]?.(info, at);
    if (size === undefined) READERS[code]?.(attributes, info, at);
    else params.push({ ordinal: info.u16(at + 4), offset: info.u16(at + 6), size });
  });
  // Lists that `map` makes are slower to send between threads.
  for (const { offset, size } of params.sort((a, b) => a.ordinal - b.ordinal)) {
    attributes.paramOffsets.push(offset);
    attributes.paramSizes.push(size);
  }
  return attributes;
}

function dimsAt(info: Fields, at: number): Dims {
  return { x: info.u32(at), y: info.u32(at + 4), z: info.u32(at + 8) };
}
