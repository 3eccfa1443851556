import { ByteSource } from "../binary/byte-source.js";
import type { Cubin } from "../binary/cubin.js";
import type { FatbinEntry } from "../binary/fatbin.js";
import type { Fatbin, Image, LaunchRecord, Place, Library, ImageLabel } from "../model/package.js";
import type { SourceModule } from "../syntax/ast.js";
import type { Diagnostic } from "../text/diagnostic.js";
import { encodeLatin1 } from "../text/latin1.js";

/** PTX text, or the bytes of any file. A string counts as one character for each byte. */
export type Input = string | Uint8Array | Blob;

/** One file: a Blob or bytes, a file on disk, or a stream that is known to be text. */
export type FileInput = Input | ByteSource | AsyncIterable<Uint8Array>;

/** The payload of a fatbin's entry, as plain data that can go to another thread. */
export interface PackedImage extends Pick<FatbinEntry, "kind" | "encoding" | "size" | "options"> {
  readonly payload: Uint8Array;
}

/** A file of its own is parsed when it is listed, since it has no label. */
export type LoadedImage = PackedImage | SourceModule | Cubin;

/** An image that has been listed. */
export type StoredImage = Image & {
  /** Absent if its contents cannot be had. It works only until the next file is listed. */
  readonly load?: () => Promise<LoadedImage | Diagnostic>;
};

export type StoredFatbin = Fatbin<StoredImage>;

export interface ReadEvents {
  /** What is wrong with a binary. The rest of the file is still read. */
  readonly onProblem: (problem: Diagnostic, place: Place) => void;
  /** Gets what is learnt of a library, a part at a time. Null is the file itself. */
  readonly onLibrary?: (path: string | null, facts: Partial<Library>) => void;
  /** How many bytes of the file have been read, and its size if that is known. */
  readonly onProgress?: ((done: number, total: number | undefined) => void) | undefined;
  /** What Triton's cache says of the file's kernel. */
  readonly record?: LaunchRecord | undefined;
  /** Passes over what no program can load: objects, and the archives inside a package. */
  readonly loadableOnly?: boolean | undefined;
}

export function isCubin(opened: SourceModule | Cubin): opened is Cubin {
  return "undefinedSymbols" in opened;
}

export function isStream(input: FileInput): input is AsyncIterable<Uint8Array> {
  return typeof input === "object" && Symbol.asyncIterator in input;
}

export function sourceOf(input: Input | ByteSource): ByteSource {
  if (typeof input === "string") return ByteSource.of(encodeLatin1(input));
  return input instanceof ByteSource ? input : ByteSource.of(input);
}

/** Nothing for a text file, whose lines say where a diagnostic is. */
export function placeOf({ origin, member }: Fatbin<Image>, image: ImageLabel): Place | undefined {
  return origin === "container" || member !== null ? { member, image } : undefined;
}

export type FatbinPlace = Omit<Fatbin, "origin" | "images">;
