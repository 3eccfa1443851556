import { GpuArch } from "../targets/gpu-arch.js";
import type { Diagnostic } from "../text/diagnostic.js";
import type { KernelDefinition } from "./kernel.js";
import type { ModuleSymbol } from "./symbol.js";

// What is kept of a file once it is read: plain data, with no text and no AST.
//
//   package ── libraries ── fatbins ── images ── kernels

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
  /** For an entry of a fatbin: with its header and its padding. */
  readonly entryBytes?: number;
  /** For an image that is compressed. */
  readonly compressed?: { readonly with: "lz4" | "zstd"; readonly from: number };
  /** For a cubin that was not opened: the toolkit of the cubins that were built with it. */
  readonly cuda?: string | undefined;
  /** Absent if the image was not needed, or cannot be read. */
  readonly contents?: ImageContents | undefined;
  /** Set if its kind or its compression is not known, or if it turned out to be damaged. */
  readonly unreadable?: boolean;
}

export interface ImageContents {
  readonly kernels: readonly KernelDefinition[];
  /** The toolkit that built a cubin, if it says. */
  readonly cuda: string | null;
  /** Why ptxas refuses a module. Each message starts with its line. */
  readonly errors: readonly Diagnostic[];
  /** The functions and variables that it uses and that only linking can supply. */
  readonly unresolved: readonly string[];
  /** Whether it was compiled to be linked, as by `-rdc`. */
  readonly relocatable: boolean;
  /** The device functions and variables that a module exports. */
  readonly exports: readonly ModuleSymbol[];
  /** `other` is only functions or variables. `kernels` may have been filtered, and this is not. */
  readonly defines: "kernels" | "other" | "nothing";
  /** A kernel with a `.ptr .shared` parameter, for which the driver refuses the whole image. */
  readonly sharedPointerIn?: string | undefined;
  /** For a bare image: whether it was compiled from Python as the program ran, as Triton does. */
  readonly isFromPython?: boolean;
  /** Present if it was asked for. */
  readonly sizes?: ImageSizes;
}

export type Part = "code" | "data" | "debug" | "ptx";

/** In expanded bytes. What is in no part is metadata. */
export interface ImageSizes {
  readonly parts: Readonly<Record<Part, number>>;
  /** For each kernel, all that would go with it. */
  readonly kernelBytes: readonly number[];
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
  /** The path of its library. That is its member, unless the member is in a static archive. */
  readonly library: string | null;
  readonly images: readonly I[];
  /** Set for a cubin or PTX that is in no fatbin, and is only held as a fatbin of one. */
  readonly bare?: true;
  readonly host?: Host | undefined;
  /**
   * `data` is among a host file's data, where only the program's own code can use it. `unlinked` is
   * an object of `-rdc`. `relinked` is one that a device link is known to have taken.
   */
  readonly role?: "data" | "unlinked" | "relinked" | undefined;
  /** Set for an object of `-rdc` in a file that has linked code too. cuobjdump does not list it. */
  readonly isLeftOver?: boolean;
  /** Set for `--relocatable-ptx`, which is stored in the fatbin before it, under that one's header. */
  readonly isPart?: true;
  readonly record?: LaunchRecord | undefined;
}

export type Machine = "x86_64" | "aarch64" | "ppc64";

/** The host binary that a fatbin is in. */
export interface Host {
  /** A shared library is a `program` too: both are past the host's linker. */
  readonly kind: "program" | "object";
  readonly machine?: Machine | undefined;
  /** Set if it has objects of `-rdc` that no device link took, so that it cannot be opened. */
  readonly lacksDeviceLink?: boolean;
}

/** What Triton's cache says of every launch of a kernel. */
export interface LaunchRecord {
  readonly name: string;
  readonly dynamicSharedBytes: number;
  readonly threads: number;
  readonly clusterBlocks: number;
  readonly cooperative: boolean;
}

/** A wheel, a conda package, a folder, or else the one file that was named. */
export interface Package {
  readonly fatbins: readonly Fatbin[];
  /** The libraries of which some part is damaged or was not read. Null is the file itself. */
  readonly unread: readonly (string | null)[];
  /** Set for files that were given as one set. Those that share kernels are alternatives. */
  readonly isSet?: boolean;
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

/** A part of an environment that is not in its folder. */
export type Elsewhere =
  | { readonly kind: "library" | "editable"; readonly name: string; readonly path: string }
  | { readonly kind: "system-packages" };
