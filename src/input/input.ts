import { ByteSource } from "../binary/byte-source.js";
import type { Cubin } from "../binary/cubin.js";
import type { FatbinEntry } from "../binary/fatbin.js";
import type { Fatbin, Image, Place } from "../model/package.js";
import type { SourceModule } from "../syntax/ast.js";
import type { Diagnostic } from "../text/diagnostic.js";

/** PTX text, or the bytes of any file. A string counts as one character for each byte. */
export type Input = string | Uint8Array | Blob;

/** What the command reads from too: a file on disk, or a stream that is known to be text. */
export type AnyInput = Input | ByteSource | AsyncIterable<Uint8Array>;

/** A file whose compressed cubins another thread may have read already. */
export interface ReadAheadSource extends ByteSource {
  /** It is told of each image that is opened, with the offset of its payload in the file. */
  readonly ahead?: { take(entry: FatbinEntry, offset: number): Promise<Cubin | undefined> };
}

/** An image that can be opened. What `open` gives is good only until the next image is opened. */
export interface StoredImage extends Image {
  /** Absent if its contents cannot be had. It gives nothing after it has reported damage. */
  readonly open?: () => Promise<SourceModule | Cubin | undefined>;
}

export type StoredFatbin = Fatbin<StoredImage>;

export interface ReadEvents {
  /** A part that cannot be read. The rest of the file is still read. */
  readonly onProblem: (problem: Diagnostic, place: Place) => void;
  /** How many bytes of the file have been read, and its size if that is known. */
  readonly onProgress?: ((done: number, total: number | undefined) => void) | undefined;
}

export function isCubin(opened: SourceModule | Cubin): opened is Cubin {
  return "undefinedFunctions" in opened;
}

export function isStream(input: AnyInput): input is AsyncIterable<Uint8Array> {
  return typeof input === "object" && Symbol.asyncIterator in input;
}

export function sourceOf(input: Uint8Array | Blob | ByteSource): ByteSource {
  return input instanceof ByteSource ? input : ByteSource.of(input);
}

/** Nothing for a text file, whose lines say where a diagnostic is. */
export function placeOf({ origin, member }: Fatbin<Image>, image: Image): Place | undefined {
  return origin === "container" || member !== null ? { member, image } : undefined;
}
