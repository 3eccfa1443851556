import type { LaunchBounds, ListedParameter, Shape } from "../model/kernel.js";
import { damaged } from "./binary-error.js";
import type { Fields } from "./fields.js";

// The records of a cubin's `.nv.info` sections. The names are those that `cuobjdump -elf` prints.

export const EIATTR = {
  maxThreads: 0x05,
  reqntid: 0x10,
  frameSize: 0x11,
  minStackSize: 0x12,
  kparamInfo: 0x17,
  cbankParamSize: 0x19,
  maxregCount: 0x1b,
  exitOffsets: 0x1c,
  regcount: 0x2f,
  ctaPerCluster: 0x3d,
  explicitCluster: 0x3e,
  maxClusterRank: 0x3f,
  kparamInfoV2: 0x45,
  numBarriers: 0x4c,
  annotations: 0x55,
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

/** What `.nv.info.NAME` records of a kernel's header. */
export interface KernelAttributes {
  /** `.minnctapersm` and `.maxnreg` leave no trace but the budget. */
  readonly bounds: { -readonly [Key in keyof LaunchBounds]: LaunchBounds[Key] };
  readonly params: ListedParameter[];
  /** Absent from code that was assembled by hand. */
  registerBudget: number | null;
  paramBytes: number;
  /** Only from ABI version 8. */
  barriers: number;
  spills: number;
  /** Where in its code the `EXIT` is, if it has only one. */
  exitAt: number;
  takesSharedPointer: boolean;
}

const SPILL_OR_REFILL = 1;
const SHARED_SPACE = 2;

const READERS: Readonly<
  Record<number, (into: KernelAttributes, info: Fields, at: number) => unknown>
> = {
  [EIATTR.maxThreads]: ({ bounds }, info, at) => (bounds.maxntid = shapeAt(info, at)),
  [EIATTR.reqntid]: ({ bounds }, info, at) => (bounds.reqntid = shapeAt(info, at)),
  [EIATTR.ctaPerCluster]: ({ bounds }, info, at) => (bounds.reqnctapercluster = shapeAt(info, at)),
  [EIATTR.maxClusterRank]: ({ bounds }, info, at) => (bounds.maxclusterrank = info.u32(at)),
  [EIATTR.explicitCluster]: ({ bounds }) => (bounds.explicitcluster = true),
  [EIATTR.blocksAreClusters]: ({ bounds }) => (bounds.blocksareclusters = true),
  [EIATTR.maxregCount]: (into, info, at) => (into.registerBudget = info.u16(at)),
  [EIATTR.cbankParamSize]: (into, info, at) => (into.paramBytes = info.u16(at)),
  [EIATTR.numBarriers]: (into, info, at) => (into.barriers = info.u8(at)),
  [EIATTR.exitOffsets]: (into, info, at) => info.u16(at - 2) === 4 && (into.exitAt = info.u32(at)),
  // Pairs of a kind and an offset in the code. The length of them all is just before them.
  [EIATTR.annotations](into, info, at) {
    for (let pair = at; pair < at + info.u16(at - 2); pair += 8) {
      if (info.u32(pair) === SPILL_OR_REFILL) into.spills++;
    }
  },
};

/** The two records of a parameter differ only in how they give its size. */
const PARAMETER_SIZES: Readonly<Record<number, (info: Fields, at: number) => number>> = {
  [EIATTR.kparamInfo]: (info, at) => info.u32(at + 8) >>> 18,
  // Used above 4352 bytes, and beside `.hidden` parameters.
  [EIATTR.kparamInfoV2]: (info, at) => info.u16(at + 8),
};

export function readKernelAttributes(info: Fields): KernelAttributes {
  const bounds = {
    maxntid: null,
    reqntid: null,
    reqnctapercluster: null,
    minnctapersm: null,
    maxnreg: null,
    maxclusterrank: null,
    explicitcluster: false,
    blocksareclusters: false,
  };
  const attributes: KernelAttributes = {
    bounds,
    params: [],
    registerBudget: null,
    paramBytes: 0,
    barriers: 0,
    spills: 0,
    exitAt: Infinity,
    takesSharedPointer: false,
  };
  const params: Record<"ordinal" | "offset" | "size", number>[] = [];
  forEachRecord(info, (code, at) => {
    const size = PARAMETER_SIZES[code]?.(info, at);
    if (size === undefined) return void READERS[code]?.(attributes, info, at);
    params.push({ ordinal: info.u16(at + 4), offset: info.u16(at + 6), size });
    const space = info.u8(at + (code === EIATTR.kparamInfo ? 9 : 11)) & 0xf;
    attributes.takesSharedPointer ||= space === SHARED_SPACE;
  });
  let end = 0;
  for (const { offset: recorded, size } of params.sort((a, b) => a.ordinal - b.ordinal)) {
    // A texture or sampler reference takes no room, and its recorded offset is only a marker.
    const offset = size === 0 ? end : recorded;
    end = offset + size;
    attributes.params.push({
      name: null,
      type: null,
      offset,
      size,
      align: null,
      hidden: false,
      ptr: null,
      length: null,
    });
  }
  return attributes;
}

function shapeAt(info: Fields, at: number): Shape {
  return { x: info.u32(at), y: info.u32(at + 4), z: info.u32(at + 8) };
}
