import { GpuArch } from "../targets/gpu-arch.js";
import type { Diagnostic } from "../text/diagnostic.js";
import type { KernelDefinition } from "./kernel.js";
import type { ModuleSymbol } from "./symbol.js";

// What is kept of a file once it is read: plain data, with no text and no AST.
//
//   file ── members ── fatbins ── images ── kernels

/** `lto` is LTO IR, which only the linker reads. */
export type ImageKind = "ptx" | "cubin" | "lto" | "unknown";

export interface Image {
  readonly kind: ImageKind;
  /** A cubin's architecture, or a module's `.target`. PTX may have none. */
  readonly arch: GpuArch | undefined;
  /** A module's `.version`. */
  readonly isa: string | null;
  /** As stored, so perhaps compressed. */
  readonly bytes: number;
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
export interface Fatbin<I extends Image = Image> {
  readonly origin: Origin;
  /** The path of its file inside a wheel or an archive. */
  readonly member: string | null;
  readonly images: readonly I[];
  /** Set if it was found among a host file's data, where only the program's own code can use it. */
  readonly inData?: boolean;
}

/** Where in a file something is. */
export interface Place {
  readonly member: string | null;
  readonly image?: Image;
}

/** A kernel, and the image that defines it. */
export interface KernelCopy {
  readonly definition: KernelDefinition;
  readonly image: Image;
  readonly fatbin: Fatbin;
}
