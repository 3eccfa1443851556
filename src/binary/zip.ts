import {
  Reader,
  WARNING_PREPENDED_DATA,
  WARNING_TRAILING_CENTRAL_DIRECTORY_DATA,
  ZipReader,
} from "@zip.js/zip.js/lib/zip-core-custom.js";
import { printable } from "../text/phrase.js";
import { messageOf } from "../text/usage-error.js";
import { BINARY_RULES, BinaryError, damaged, orError } from "./binary-error.js";
import { ByteSource } from "./byte-source.js";
import { gunzip } from "./gzip.js";
import type { Member } from "./member.js";
import { type ZipEntry, readZipHeader } from "./zip-header.js";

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
  let hidesMember = false;
  for await (const entry of entriesOf(source)) {
    const { filename: name, uncompressedSize: size, compressedSize: packedBytes } = entry;
    if (size > 0) yield { name, size, packedBytes, data: inflate(entry, source) };
    // A member that is really empty has a checksum of 0.
    else if (entry.signature) hidesMember = true;
    else yield { name, data: ByteSource.of(new Uint8Array(0)) };
  }
  if (hidesMember) throw damaged("the zip directory gives a member a wrong size");
}

/** One at a time, since an entry takes far more memory than its record. */
async function* entriesOf(source: ByteSource): AsyncGenerator<ZipEntry> {
  const reader = new SourceReader(source);
  const zip = new ZipReader(reader, OPTIONS);
  let [count, stored] = [0, 0];
  try {
    for await (const entry of zip.getEntriesGenerator()) {
      count++;
      // Members that share their data are how a small file makes work without end.
      if ((stored += entry.compressedSize) > source.size) break;
      if (!entry.directory) yield entry;
    }
    const doubt = zip.warnings?.find(({ reason }) => LOSES_MEMBERS.includes(reason));
    if (doubt) throw new Error(doubt.reason);
  } catch (failure) {
    if (reader.failure) throw reader.failure;
    if (count === 0) yield* entriesByHeaders(source);
    const cause = printable(messageOf(failure));
    throw damaged(`the zip directory cannot be read${cause && ` (${cause})`}`);
  }
  if (stored > source.size) {
    throw damaged("the members of the zip file overlap, or are larger than the file");
  }
}

/** A zip that is cut has lost its directory, which was at its end. */
async function* entriesByHeaders(zip: ByteSource): AsyncGenerator<ZipEntry> {
  for (let at = 0; ;) {
    const header = await orError(() => readZipHeader(zip, at));
    if (header instanceof BinaryError || !header.entry) return;
    if (!header.entry.filename.endsWith("/")) yield header.entry;
    at = header.dataAt + header.entry.compressedSize;
  }
}

class SourceReader extends Reader<ByteSource> {
  /** An error of the disk or of an outer archive, which is not this file's damage. */
  failure: unknown;

  constructor(private readonly source: ByteSource) {
    super(source);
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
}

const GZIP_HEADER = Uint8Array.of(0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff);
const MAX_STORED_BLOCK = 0xffff;

/**
 * A member and its checksum are what a gzip stream holds, so the platform's own decoder inflates
 * and checks it. That is several times as fast as the zip library's streams.
 */
async function* inflate(entry: ZipEntry, zip: ByteSource): AsyncGenerator<Uint8Array> {
  const { encrypted, compressionMethod: method, offset, compressedSize, uncompressedSize } = entry;
  if (encrypted || (method !== METHODS.stored && method !== METHODS.deflate)) {
    const why = encrypted ? "encrypted" : `compressed with method ${method}, and not with deflate`;
    const message = `this member is ${why}. Unpack the archive first.`;
    throw new BinaryError(BINARY_RULES.unreadable, message);
  }
  const data = zip.upTo((await readZipHeader(zip, offset)).dataAt, compressedSize);
  async function* asGzip(): AsyncGenerator<Uint8Array> {
    yield GZIP_HEADER;
    yield* method === METHODS.stored ? storedBlocks(data) : data.chunks();
    if (data.size < compressedSize) throw damaged("the zip file ends inside this member");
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
