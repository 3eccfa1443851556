import type { POINTEE_SPACES, STATE_SPACES, TYPE_BYTES } from "../../grammar/keywords.js";
import type { Diagnostic } from "../text/diagnostic.js";
import type { SourceText } from "../text/source-text.js";
import type { Position, Span } from "../text/span.js";
import {
  isPrefix,
  keywordOf,
  type DirectiveOf,
  type FunctionHeaderDirective,
} from "./directive.js";
import type { Mark } from "./scanner.js";

export type StateSpace = (typeof STATE_SPACES)[number];
export type PointeeSpace = (typeof POINTEE_SPACES)[number];
export type ParameterType = keyof typeof TYPE_BYTES;

/** `.attribute(…)`. The ids of `.unified` have 64 bits, so they are decimal strings. */
export type Attribute = { readonly span?: Span } & (
  | { readonly kind: "unified"; readonly ids: readonly [string, string] }
  | { readonly kind: "managed" }
);

/** A parameter or a return value. Words are held without their dots. */
export interface Parameter {
  readonly name: string;
  readonly space?: StateSpace;
  readonly type: ParameterType;
  /** The `.align` before the type. Of several, the one that decides. */
  readonly align?: number;
  readonly vector?: 2 | 4;
  /** Elements in an array; 0 for an unsized one, `a[]`. */
  readonly length?: number;
  readonly ptr?: { readonly space?: PointeeSpace };
  /** The `.align` after the type, which describes what is pointed to. */
  readonly pointeeAlign?: number;
  readonly hidden?: boolean;
  readonly attribute?: Attribute;
  readonly span?: Span;
}

/** All of a function that comes before its `{` or `;`. */
export interface FunctionHeader {
  readonly kind: "entry" | "func";
  readonly name: string;
  readonly attribute?: Attribute;
  /** Absent when the function returns nothing. */
  readonly returns?: readonly Parameter[];
  readonly params: readonly Parameter[];
  /** In the order of the source, so linkage comes first. */
  readonly directives: readonly FunctionHeaderDirective[];
  readonly span?: Span;
}

export interface PtxFunction {
  readonly header: FunctionHeader;
  /** From `{` to `}`. A prototype has none. */
  readonly body?: Span;
}

/** A variable of a module or of a body. */
export interface Variable {
  /** `%r<4>` stands for `%r0` to `%r3`. */
  readonly name: string;
  readonly linkage?: "visible" | "extern" | "weak" | "common";
  readonly space: StateSpace;
  /** Of one element, for an array or a vector. */
  readonly type: ParameterType;
  /** In bytes; null for an array with no length, `a[]`, and no initialiser. */
  readonly size: number | null;
  /** Its `.align`, or else the size of an element. */
  readonly align: number;
  /** Its `.align` as it is written. Of several, the one that decides. */
  readonly declaredAlign?: number;
  readonly vector?: 2 | 4;
  /** The dimensions of an array; 0 for one that is left out. */
  readonly lengths?: readonly number[];
  /** The 2 of `.const[2]`, in PTX before 2.2. */
  readonly bank?: number;
  /** Whether it has `.attribute(.managed)`. */
  readonly managed?: boolean;
  /** Whether it has `.attribute(.unified(…))`. */
  readonly unified?: boolean;
  /** What follows its `=`. */
  readonly initializer?: Span;
  readonly span?: Span;
}

/** `.alias name, aliasee;` */
export interface Alias {
  readonly name: string;
  readonly aliasee: string;
  readonly span?: Span;
}

export interface PtxModule {
  readonly source: string;
  /** Where `source` begins in its file. */
  readonly start: Position;
  readonly version?: { readonly isa: string; readonly span?: Span };
  /** Every word of every `.target`: architectures and options. The last architecture counts. */
  readonly targets: readonly { readonly name: string; readonly span?: Span }[];
  readonly addressSize?: { readonly bits: number; readonly span?: Span };
  /** Prototypes and definitions. A function whose header has a syntax error is left out. */
  readonly functions: readonly PtxFunction[];
  readonly variables: readonly Variable[];
  readonly aliases: readonly Alias[];
  readonly pragmas: readonly DirectiveOf<"Pragma">[];
  /** The name of each `.section`. */
  readonly sections: readonly string[];
  /** Present in `cuobjdump` output, with the architecture of each cubin listed in `source`. */
  readonly dump?: { readonly cubins: readonly string[] };
  /** What was found while reading. `lint` finds the rest. */
  readonly diagnostics: readonly Diagnostic[];
}

/** A module's tree, without its text. */
export type ModuleTree = Omit<PtxModule, "source" | "start">;

/** A module as the library works on it. `PtxModule` is the plain copy that a caller gets. */
export interface SourceModule extends ModuleTree {
  readonly text: SourceText;
  /** Absent from a module that a caller has given back, which is scanned again if need be. */
  readonly marks?: readonly Mark[];
  /** Where cuobjdump's own lines are in the text. */
  readonly banners: readonly Span[];
  /** The flags that a fatbin gives to the JIT compiler for this module. */
  readonly ptxasOptions: string;
  /** Where the module has a `.nv_intermediate_source_section`. */
  readonly sourceSections: readonly Span[];
}

/** The return values, and then the parameters. */
export function parametersOf({ returns, params }: FunctionHeader): readonly Parameter[] {
  return returns ? [...returns, ...params] : params;
}

/** From the start of its header to the end of its body, if it has one. */
export function spanOfFunction({ header, body }: PtxFunction): Span {
  return { start: header.span!.start, end: (body ?? header.span!).end };
}

export function isKernel({ header, body }: PtxFunction): boolean {
  return header.kind === "entry" && body !== undefined;
}

/** `.visible`, `.extern` or `.weak`, if the function has one. */
export function linkageOf({ directives: [first] }: FunctionHeader): string | undefined {
  return first && isPrefix(first) ? keywordOf(first) : undefined;
}
