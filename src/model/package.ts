import { GpuArch } from "../targets/gpu-arch.js";
import type { Diagnostic } from "../text/diagnostic.js";
import type { KernelDefinition } from "./kernel.js";
import type { ModuleSymbol, ObjectCode } from "./symbol.js";

// What is kept of a file once it is read: plain data, with no text and no AST.
//
//   package ── libraries ── fatbins ── images ── kernels

/** `lto` is LTO IR, which only the linker reads. */
export type ImageKind = "ptx" | "cubin" | "lto" | "unknown";

/** What the header of a fatbin's entry says. */
export interface ImageLabel {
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
}

/**
 * An image is `listed` until it is opened. LTO IR, and the cubins that a dump names, stay so. It is
 * `unreadable` if its kind or its compression is not known, or if it turns out to be damaged.
 */
export type Image = ImageLabel &
  (
    | { readonly state: "listed" | "unreadable"; readonly contents?: undefined }
    | { readonly state: "opened"; readonly contents: ImageContents }
  );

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
  /** For a cubin that is not yet linked. */
  readonly object?: ObjectCode | undefined;
  /** For a bare image: whether it was compiled from Python as the program ran, as Triton does. */
  readonly isFromPython?: boolean;
  /** Present if it was asked for. */
  readonly sizes?: ImageSizes;
  /** For `lint`: indexes into its destinations, or only the user's own rules, or no rule. */
  readonly judged?: readonly number[] | "by own rules" | undefined;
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
}

/** What Triton's cache says of every launch of a kernel. */
export interface LaunchRecord {
  readonly name: string;
  readonly dynamicSharedBytes: number;
  readonly threads: number;
  readonly clusterBlocks: number;
  readonly cooperative: boolean;
}

/** A shared library, a program, a static archive, an object, or a file that is only device code. */
export interface Library {
  /** Inside its package. Null for the file that was named. */
  readonly path: string | null;
  readonly host?: Host | undefined;
  /** Set if it has objects of `-rdc` that no device link took, so that it cannot be opened. */
  readonly lacksDeviceLink?: boolean | undefined;
  /** False if a part of it is damaged or was not read. */
  readonly isComplete: boolean;
  /** The bytes of damaged fatbins and cubins that are in no image. */
  readonly lostBytes?: number;
  /** In a compressed package: its bytes before and after that compression. */
  readonly packed?: { readonly bytes: number; readonly packedBytes: number };
  readonly fatbins: readonly Fatbin[];
}

/** A wheel, a conda package, a folder, or else the one file that was named. */
export interface Package {
  readonly libraries: readonly Library[];
  /** Set for files that were given as one set. Those that share kernels are alternatives. */
  readonly isSet?: boolean;
}

export function fatbinsOf({ libraries }: Package): Fatbin[] {
  return libraries.flatMap(({ fatbins }) => fatbins);
}

export function isComplete({ libraries }: Package): boolean {
  return libraries.every((library) => library.isComplete);
}

/** A copy in which the contents of each opened image are changed. */
export function withContents<P extends Package>(
  of: P,
  change: (contents: ImageContents, image: Image, fatbin: Fatbin) => ImageContents,
): P {
  const changed = (fatbin: Fatbin): Fatbin => ({
    ...fatbin,
    images: fatbin.images.map((image) =>
      image.contents ? { ...image, contents: change(image.contents, image, fatbin) } : image,
    ),
  });
  return {
    ...of,
    libraries: of.libraries.map((each) => ({ ...each, fatbins: each.fatbins.map(changed) })),
  };
}

/** Fatbins that are held apart from their file, as a package of one library. */
export function packageOf(fatbins: readonly Fatbin[]): Package {
  return { libraries: [{ path: null, isComplete: true, fatbins }] };
}

/** Where in a file something is. */
export interface Place {
  readonly member: string | null;
  readonly image?: ImageLabel;
}

/** A kernel, and the image that defines it. */
export interface KernelCopy {
  readonly definition: KernelDefinition;
  readonly image: Image;
  readonly fatbin: Fatbin;
}
