import type { ParameterType, PointeeSpace } from "../syntax/ast.js";
import type { SourceLine } from "../text/diagnostic.js";

/** A block, grid or cluster with all three dimensions. */
export interface Shape {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

/** What a header says of its launches, as written. Omitted dimensions are 1. */
export interface LaunchBounds {
  readonly maxntid: Shape | null;
  readonly reqntid: Shape | null;
  readonly reqnctapercluster: Shape | null;
  readonly minnctapersm: number | null;
  readonly maxnreg: number | null;
  readonly maxclusterrank: number | null;
  readonly explicitcluster: boolean;
  readonly blocksareclusters: boolean;
}

/** A kernel as its image defines it. The figures of PTX still depend on an architecture. */
export interface KernelDefinition {
  readonly name: string;
  readonly line: number | null;
  readonly bounds: LaunchBounds;
  readonly params: readonly ListedParameter[];
  readonly sharedBytes: number;
  /** Whether it is `static`, so that a kernel of its name in another fatbin is another kernel. */
  readonly isLocal: boolean;
  readonly takesSharedPointer: boolean;
  /** Whether it has no parameters and does nothing. A library launches one to see whether code runs. */
  readonly isProbe: boolean;
  /** For a cubin. */
  readonly compiled?: CompiledFigures;
  /** For PTX. */
  readonly source?: SourceFacts;
}

export interface CompiledFigures {
  readonly registers: number | null;
  readonly registerBudget: number | null;
  readonly paramBytes: number;
  /** With the functions that it calls. Unknown before linking, and with recursion. */
  readonly stackBytes: number | null;
  readonly isRecursive?: boolean;
  readonly codeBytes: number;
  /** Spill and refill instructions, with those of the functions that it calls. Null if the toolkit did not record them. */
  readonly spills: number | null;
  readonly barriers: number;
}

/** What decides the register budget besides the launch bounds. */
export interface RegisterOptions {
  readonly localMaxnreg?: number | undefined;
  /** From the fatbin's options for the JIT compiler. */
  readonly maxrregcount?: number | undefined;
}

export interface SourceFacts extends RegisterOptions {
  readonly usesSetmaxnreg: boolean;
  /** Whether its module declares dynamic shared memory. */
  readonly hasDynamicShared: boolean;
  /** Whether its `.target` has `texmode_independent`, as the output of OpenCL compilers does. */
  readonly isOpenCl: boolean;
  /** Its first `.loc`, where a reader asked for it. */
  readonly from?: SourceLine | undefined;
  /** The printed header, where a reader asked for it. */
  readonly header?: string;
}

/** A parameter as `bounds` lists it. A cubin records only the offset and the size. */
export interface ListedParameter {
  readonly name: string | null;
  /** Of one element, for an array. */
  readonly type: ParameterType | null;
  /** Null if it depends on an architecture, and none is known. */
  readonly offset: number | null;
  readonly size: number;
  readonly align: number | null;
  /** A hidden parameter takes its room, but the cubin does not list it. */
  readonly hidden: boolean;
  /** Its `.ptr` attribute. A pointer need not have one. */
  readonly ptr: { readonly space: PointeeSpace | null; readonly align: number | null } | null;
  /** The elements of an array. */
  readonly length: number | null;
}

/** A kernel as `bounds` lists it. What its image does not record is null. */
export interface ListedKernel extends LaunchBounds {
  readonly name: string;
  /** Present if it was asked for. */
  readonly demangled?: string;
  readonly line: number | null;
  readonly isa: string | null;
  readonly target: string | null;
  /** What the budget and the offsets are for. */
  readonly arch: string | null;
  /** The most registers that ptxas may give a thread. */
  readonly registerBudget: number | null;
  readonly params: readonly ListedParameter[];
  readonly paramBytes: number | null;
  readonly image: "ptx" | "cubin";
  readonly member: string | null;
  /** What a thread really uses. */
  readonly registers: number | null;
  /** Static shared memory, as `ptxas -v` prints it. */
  readonly sharedBytes: number;
  readonly stackBytes: number | null;
  readonly codeBytes: number | null;
  /** Spill and refill instructions. Null where they are not recorded. `bounds` gives these three. */
  readonly spills?: number | null;
  readonly barriers?: number | null;
  /** Null unless a Triton record gives it. */
  readonly dynamicSharedBytes?: number | null;
  /** With a GPU: in percent, at the required or else the best block. Null for PTX. */
  readonly occupancy?: number | null;
  /** With several GPUs: the capability of the one that this is for. */
  readonly gpu?: string;
}
