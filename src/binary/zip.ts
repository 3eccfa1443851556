import {
  Reader,
  WARNING_PREPENDED_DATA,
  WARNING_TRAILING_CENTRAL_DIRECTORY_DATA,
  ZipReader,
  type Entry,
  type FileEntry,
} from "@zip.js/zip.js/lib/zip-core-custom.js";
import { printable } from "../text/phrase.js";
import { BINARY_RULES, BinaryError, damaged } from "./binary-error.js";
import { ByteSource } from "./byte-source.js";
import { gunzip } from "./gzip.js";
import type { Member } from "./member.js";
import { dataOffset, withNewDirectory } from "./zip-directory.js";

// This file is loaded on first use, with the zip library.

const OPTIONS = {
  useWebWorkers: false,

  // A name is only ever shown, and never used as a path.
  filenameValidation: "tolerant",
} as const;

/** The directory is that of a zip inside this one, or it has more records than it counts. */
const LOSES_MEMBERS = [WARNING_PREPENDED_DATA, WARNING_TRAILING_CENTRAL_DIRECTORY_DATA];

const METHODS = { stored: 0, deflate: 8 } as const;

/** The members of a zip file or a wheel. None is inflated before its data is asked for. */
export async function* zipMembers(source: ByteSource): AsyncGenerator<Member> {
  let stored = 0;
  let hidesMember = false;
  for await (const { entry, reader } of entriesOf(source)) {
    // Members that share their data are how a small file makes work without end.
    if ((stored += entry.compressedSize) > reader.size) {
      throw damaged("the members of the zip file overlap, or are larger than the file");
    }
    if (entry.directory) continue;
    if (entry.uncompressedSize === 0) {
      // A member that is really empty has a checksum of 0.
      hidesMember ||= Boolean(entry.signature);
      if (!entry.signature) yield { name: entry.filename, data: ByteSource.of(new Uint8Array(0)) };
      continue;
    }
    const { filename: name, uncompressedSize: size, compressedSize: packedBytes } = entry;
    yield { name, size, packedBytes, data: inflate(entry, reader.source) };
  }
  if (hidesMember) throw damaged("the zip directory gives a member a wrong size");
}

interface Listed {
  readonly entry: Entry;
  readonly reader: SourceReader;
}

/** If the directory is lost, the members that can still be found come before the error. */
async function* entriesOf(source: ByteSource): AsyncGenerator<Listed> {
  let hasDirectory = false;
  try {
    for await (const listed of directoryOf(source)) {
      hasDirectory = true;
      yield listed;
    }
  } catch (failure) {
    if (!hasDirectory && failure instanceof BinaryError) {
      yield* directoryOf(await withNewDirectory(source));
    }
    throw failure;
  }
}

/** One at a time, since an entry takes far more memory than its record. */
async function* directoryOf(source: ByteSource): AsyncGenerator<Listed> {
  const reader = new SourceReader(source);
  const zip = new ZipReader(reader, OPTIONS);
  try {
    for await (const entry of zip.getEntriesGenerator()) yield { entry, reader };
    const doubt = zip.warnings?.find(({ reason }) => LOSES_MEMBERS.includes(reason));
    if (doubt) throw new Error(doubt.reason);
  } catch (failure) {
    reader.rethrow("the zip directory cannot be read", failure);
  }
}

class SourceReader extends Reader<ByteSource> {
  readonly source: ByteSource;
  /** An error of the disk or of an outer archive, which is not this file's damage. */
  private failure: unknown;

  constructor(source: ByteSource) {
    super(source);
    this.source = source;
    this.size = source.size;
  }

  override async readUint8Array(offset: number, size: number): Promise<Uint8Array> {
    try {
      // A copy, since the library assumes that the bytes start their buffer.
      return new Uint8Array(await this.source.upTo(Math.max(offset, 0), size).readAll());
    } catch (failure) {
      throw (this.failure = failure);
    }
  }

  rethrow(what: string, failure: unknown): never {
    const cause = printable(failure instanceof Error ? failure.message : String(failure));
    throw this.failure ?? damaged(cause ? `${what} (${cause})` : what);
  }
}

const GZIP_HEADER = Uint8Array.of(0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff);
const MAX_STORED_BLOCK = 0xffff;

/**
 * A member and its checksum are what a gzip stream holds, so the platform's own decoder inflates
 * and checks it. That is several times as fast as the zip library's streams.
 */
async function* inflate(entry: FileEntry, zip: ByteSource): AsyncGenerator<Uint8Array> {
  const { encrypted, compressionMethod: method, offset, compressedSize, uncompressedSize } = entry;
  if (encrypted || (method !== METHODS.stored && method !== METHODS.deflate)) {
    const why = encrypted ? "encrypted" : `compressed with method ${method}, and not with deflate`;
    const message = `this member is ${why}. Unpack the archive first.`;
    throw new BinaryError(BINARY_RULES.unreadable, message);
  }
  const data = zip.slice(await dataOffset(zip, offset), compressedSize, "a member of the zip file");
  async function* asGzip(): AsyncGenerator<Uint8Array> {
    yield GZIP_HEADER;
    yield* method === METHODS.stored ? storedBlocks(data) : data.chunks();
    yield new Uint8Array(Uint32Array.of(entry.signature ?? 0, uncompressedSize).buffer);
  }
  yield* gunzip(data, asGzip());
}

/** The bytes as deflate's blocks with no compression. Source: RFC 1951, 3.2.4. */
async function* storedBlocks(data: ByteSource): AsyncGenerator<Uint8Array> {
  for (let at = 0; at < data.size; at += MAX_STORED_BLOCK) {
    const block = data.upTo(at, MAX_STORED_BLOCK);
    const { size } = block;
    block.reached(size);
    yield Uint8Array.of(Number(at + size === data.size), size, size >> 8, ~size, ~size >> 8);
    yield block.readAll();
  }
}
