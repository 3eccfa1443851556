import type { ParameterType, PointeeSpace } from "../syntax/ast.js";
import type { Diagnostic } from "../text/diagnostic.js";
import type { LaunchBounds } from "./launch-bounds.js";
import type { ModuleSymbol } from "./symbols.js";

// What is kept of a file once it is read: plain data, with no text and no AST.
//
//   file ── members ── fatbins ── images ── kernels

/** `lto` is LTO IR, which only the linker reads. */
export type ImageKind = "ptx" | "cubin" | "lto" | "unknown";

/** What is known of an image without opening it. */
export interface ImageLabel {
  readonly kind: ImageKind;
  /** A cubin's architecture, or a module's `.target`. Null for PTX that has none. */
  readonly arch: string | null;
  /** A module's `.version`. */
  readonly isa: string | null;
  /** As stored, so perhaps compressed. */
  readonly bytes: number;
}

export interface Image extends ImageLabel {
  /** Absent if the image was not needed, or cannot be read. */
  readonly contents?: ImageContents | undefined;
  /** Set if it was needed and turned out to be damaged. */
  readonly damaged?: boolean;
}

export interface ImageContents {
  readonly kernels: readonly KernelDefinition[];
  /** The toolkit that built a cubin, if it says. */
  readonly cuda: string | null;
  /** Why ptxas refuses a module. Each message starts with its line. */
  readonly errors: readonly Diagnostic[];
  /** The functions that it uses and that only linking can supply. */
  readonly unresolved: readonly string[];
  /** Whether it was compiled to be linked, as by `-rdc`. */
  readonly relocatable: boolean;
  /** The device functions and variables that a module exports. */
  readonly exports: readonly ModuleSymbol[];
}

/**
 * Where a fatbin comes from. A module of a text file is a fatbin of one. So is each module and each
 * cubin of a `cuobjdump -ptx` dump, which has lost the real boundaries and the cubins' contents.
 */
export type Origin = "container" | "text" | "dump";

/** Alternatives, of which the driver loads one. */
export interface Fatbin<I extends ImageLabel = Image> {
  readonly origin: Origin;
  /** The path of its file inside a wheel or an archive. */
  readonly member: string | null;
  readonly images: readonly I[];
  /** Set if it was found among a host file's data, where only the program's own code can use it. */
  readonly inData?: boolean;
}

/** A kernel as its image defines it. The figures of PTX still depend on an architecture. */
export interface KernelDefinition {
  readonly name: string;
  readonly line: number | null;
  readonly bounds: LaunchBounds;
  readonly params: readonly ListedParameter[];
  readonly sharedBytes: number;
  /** For a cubin. */
  readonly compiled?: CompiledFigures;
  /** For PTX. */
  readonly source?: SourceFacts;
}

export interface CompiledFigures {
  readonly registers: number | null;
  readonly registerBudget: number | null;
  readonly paramBytes: number;
  readonly stackBytes: number | null;
  readonly codeBytes: number;
}

/** What decides the register budget besides the launch bounds. */
export interface RegisterOptions {
  readonly localMaxnreg?: number | undefined;
  /** From the fatbin's options for the JIT compiler. */
  readonly maxrregcount?: number | undefined;
}

export interface SourceFacts extends RegisterOptions {
  readonly usesSetmaxnreg: boolean;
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
}

/** What the rules for cubins look at. */
export type KernelFigures = Pick<KernelDefinition, "name" | "bounds" | "compiled">;
