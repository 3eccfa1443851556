import {
  Reader,
  WARNING_PREPENDED_DATA,
  WARNING_TRAILING_CENTRAL_DIRECTORY_DATA,
  ZipReader,
  type Entry,
  type FileEntry,
} from "@zip.js/zip.js/lib/zip-core-custom.js";
import { printable } from "../text/phrase.js";
import type { Member } from "./ar.js";
import { BINARY_RULES, BinaryError, damaged } from "./binary-error.js";
import { ByteSource, type Storage } from "./byte-source.js";
import type { Expansion } from "./limits.js";
import { withNewDirectory } from "./zip-directory.js";

// This file is loaded on first use, with the zip library.

const OPTIONS = {
  useWebWorkers: false,
  checkSignature: true,
  // A name is only ever shown, and never used as a path.
  filenameValidation: "tolerant",
} as const;

/** The directory is that of a zip inside this one, or it has more records than it counts. */
const LOSES_MEMBERS = [WARNING_PREPENDED_DATA, WARNING_TRAILING_CENTRAL_DIRECTORY_DATA];

const METHODS = { stored: 0, deflate: 8 } as const;

/** The members of a zip file or a wheel whose names pass `wanted`. */
export async function* zipMembers(
  source: ByteSource,
  expansion: Expansion,
  wanted: (name: string) => boolean,
): AsyncGenerator<Member> {
  let stored = 0;
  let hidesMember = false;
  for await (const { entry, reader } of entriesOf(source)) {
    // Members that share their data are how a small file makes work without end.
    if ((stored += entry.compressedSize) > reader.size) {
      throw damaged("the members of the zip file overlap, or are larger than the file");
    }
    if (entry.directory || !wanted(entry.filename)) continue;
    if (entry.uncompressedSize === 0) {
      // A member that is really empty has a checksum of 0.
      hidesMember ||= Boolean(entry.signature);
      continue;
    }
    const storage = new InflatedStorage(entry, reader, expansion);
    try {
      yield {
        name: entry.filename,
        source: new ByteSource(storage),
        verify: () => storage.verify(),
      };
    } finally {
      await storage.close();
    }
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
  private readonly source: ByteSource;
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

/** How far back a read may go before the member is inflated again from its start. */
const HISTORY = 8 * 2 ** 20;

/**
 * A member, inflated as far as it is read. A library can be larger than the memory that is fair to
 * use, and has its section table at its end, so it is inflated twice and never held whole.
 */
class InflatedStorage implements Storage {
  readonly size: number;
  readonly sequential: boolean;
  private readonly entry: FileEntry;
  private readonly reader: SourceReader;
  private readonly expansion: Expansion;
  private stream: ReadableStreamDefaultReader<Uint8Array> | undefined;
  private done: Promise<unknown> | undefined;
  /** The latest chunks, which end at `position`. */
  private chunks: { readonly offset: number; readonly bytes: Uint8Array }[] = [];
  private position = 0;
  private counted = false;
  private verified = false;

  constructor(entry: FileEntry, reader: SourceReader, expansion: Expansion) {
    this.entry = entry;
    this.reader = reader;
    this.expansion = expansion;
    this.size = entry.uncompressedSize;
    this.sequential = this.size > HISTORY;
  }

  async read(offset: number, size: number, scratch?: Uint8Array): Promise<Uint8Array> {
    if (!this.stream || offset < (this.chunks[0]?.offset ?? 0)) await this.restart();
    const end = offset + size;
    this.count(end);
    const result = scratch?.subarray(0, size) ?? new Uint8Array(size);
    const copy = ({ offset: from, bytes }: (typeof this.chunks)[number]): void => {
      if (from >= end || from + bytes.length <= offset) return;
      result.set(
        bytes.subarray(Math.max(offset - from, 0), end - from),
        Math.max(from - offset, 0),
      );
    };
    this.chunks.forEach(copy);
    while (this.position < end) copy(await this.inflateNext());
    return result;
  }

  /** The checksum is of the whole member, so the rest is inflated too, unless it once was. */
  async verify(): Promise<void> {
    if (!this.verified) await this.read(this.size - 1, 1);
  }

  async close(): Promise<void> {
    await this.stream?.cancel().catch(() => {});
    await this.done?.catch(() => {});
    [this.stream, this.chunks, this.position, this.counted] = [undefined, [], 0, false];
  }

  private async restart(): Promise<void> {
    await this.close();
    const { encrypted, compressionMethod: method } = this.entry;
    if (encrypted || (method !== METHODS.stored && method !== METHODS.deflate)) {
      const why = encrypted
        ? "encrypted"
        : `compressed with method ${method}, and not with deflate`;
      const message = `this member is ${why}. Unpack the archive first.`;
      throw new BinaryError(BINARY_RULES.unreadable, message);
    }
    const pipe = new TransformStream<Uint8Array, Uint8Array>();
    const stream = (this.stream = pipe.readable.getReader());
    this.done = this.entry.getData(pipe.writable);
    // A failure before the first byte would leave a read waiting for ever.
    this.done.catch(() => stream.cancel().catch(() => {}));
  }

  /** A look at the first bytes is free. Any more counts as expanding the whole member. */
  private count(end: number): void {
    if (this.counted || end <= 4096) return;
    this.expansion.add("the member", this.size);
    this.counted = true;
  }

  private async inflateNext(): Promise<(typeof this.chunks)[number]> {
    try {
      const { value: bytes } = await this.stream!.read();
      if (!bytes) await this.done;
      if (!bytes) throw new Error("it is shorter than the directory says");
      const chunk = { offset: this.position, bytes };
      this.position += bytes.length;
      this.chunks.push(chunk);
      while (this.position - (this.chunks[1]?.offset ?? Infinity) > HISTORY) this.chunks.shift();
      if (this.position >= this.size && !this.verified) {
        this.verified = true;
        if (!(await this.stream!.read()).done) {
          throw new Error("it is longer than the directory says");
        }
        await this.done;
      }
      return chunk;
    } catch (failure) {
      this.verified = true;
      return this.reader.rethrow("the member cannot be decompressed", failure);
    }
  }
}
