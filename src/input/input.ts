import { ByteSource } from "../binary/byte-source.js";
import type { Cubin } from "../binary/cubin.js";
import type { Fatbin, Image, LaunchRecord, Place } from "../model/package.js";
import type { SourceModule } from "../syntax/ast.js";
import type { Diagnostic } from "../text/diagnostic.js";
import { encodeLatin1 } from "../text/latin1.js";

/** PTX text, or the bytes of any file. A string counts as one character for each byte. */
export type Input = string | Uint8Array | Blob;

/** One file: a Blob or bytes, a file on disk, or a stream that is known to be text. */
export type FileInput = Input | ByteSource | AsyncIterable<Uint8Array>;

/** An image that can be opened. What `open` gives is good only until the next image is opened. */
export interface StoredImage extends Image {
  /** Absent if its contents cannot be had. It gives nothing after it has reported damage. */
  readonly open?: () => Promise<SourceModule | Cubin | undefined>;
}

export type StoredFatbin = Fatbin<StoredImage>;

export interface ReadEvents {
  /** What is wrong with a binary. The rest of the file is still read. */
  readonly onProblem: (problem: Diagnostic, place: Place) => void;
  /** Gets each library of which a part may hold code that is not given. Null is the file itself. */
  readonly onUnread?: (library: string | null) => void;
  /** Gets the bytes of a damaged fatbin or cubin that are in no image. */
  readonly onLost?: (library: string | null, bytes: number) => void;
  /** Gets each library of a compressed package, with its bytes before and after compression. */
  readonly onPacked?: (library: string | null, bytes: number, packedBytes: number) => void;
  /** How many bytes of the file have been read, and its size if that is known. */
  readonly onProgress?: ((done: number, total: number | undefined) => void) | undefined;
  /** What Triton's cache says of the file's kernel. */
  readonly record?: LaunchRecord | undefined;
  /** Passes over what no program can load: objects, and the archives inside a package. */
  readonly loadableOnly?: boolean;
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
export function placeOf({ origin, member }: Fatbin<Image>, image: Image): Place | undefined {
  return origin === "container" || member !== null ? { member, image } : undefined;
}

export type FatbinPlace = Omit<Fatbin, "origin" | "images">;
