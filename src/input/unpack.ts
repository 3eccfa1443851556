import { arMembers } from "../binary/ar.js";
import { BINARY_RULES, BinaryError } from "../binary/binary-error.js";
import { ByteSource, type Platform, type Spool } from "../binary/byte-source.js";
import { bunzip2 } from "../binary/bzip2.js";
import { gunzip } from "../binary/gzip.js";
import { Expansion, MAX_NESTING, overLimit } from "../binary/limits.js";
import type { Member } from "../binary/member.js";
import { tarMembers } from "../binary/tar.js";
import { unzstd } from "../binary/zstd.js";
import { asUtf8, decodeLatin1 } from "../text/latin1.js";
import {
  CUPY_PREFIX,
  type Format,
  formatOf,
  SIGNATURE_LENGTH,
  placeholderOf,
} from "../text/sniff.js";
import { mayHoldCode, SHARED_LIBRARY, BINARY_NAME } from "./folder.js";
import type { FatbinPlace, ReadEvents } from "./input.js";

const COMPRESSED = /\.(?:gz|bz2|zst)$/;
const DECODERS = { gzip: gunzip, bzip2: bunzip2, zstd: unzstd };
const ARCHIVES: readonly unknown[] = ["ar", "zip", "tar", "packed", ...Object.keys(DECODERS)];

/** A file that is no archive, and may hold device code. */
export interface CodeFile {
  readonly source: ByteSource;
  readonly format: "cubin" | "fatbin" | "elf" | "pe" | "coff" | "ptx" | "cached ptx";
  readonly place: FatbinPlace;
}

export type Report = (failure: BinaryError, place: FatbinPlace) => void;

/** Goes through archives and compression. A file that it gives is good until the next is asked for. */
export class Unpacker {
  constructor(
    private readonly platform: Platform,
    private readonly expansion: Expansion,
    private readonly events: ReadEvents,
    private readonly report: Report,
  ) {}

  async *filesOf(member: Member, place: FatbinPlace, depth = 0): AsyncGenerator<CodeFile> {
    const { name, data } = member;
    const spool = data instanceof ByteSource ? undefined : this.platform.spool();
    try {
      const source =
        data instanceof ByteSource ? data : await this.expanded(data, member, place, spool!);
      const format = source && (await this.formatOf(source, name, place));
      if (format) yield* this.filesOfFormat(source, format, name, place, depth);
    } catch (failure) {
      if (!(failure instanceof BinaryError)) throw failure;
      this.report(failure, place);
    } finally {
      spool?.close();
    }
  }

  /** Nothing for a file to pass over. */
  private async formatOf(
    source: ByteSource,
    name: string,
    { member }: FatbinPlace,
  ): Promise<Format | "ptx" | undefined> {
    const start = await source.upTo(0, SIGNATURE_LENGTH).readAll();
    const format = formatOf(start);
    const isInnerArchive = member !== null && ARCHIVES.includes(format) && !isCondaContent(name);
    if (this.events.loadableOnly && isInnerArchive) return undefined;
    if (format || name.endsWith(".ptx") || member === null) return format ?? "ptx";
    const isExpected = (this.events.loadableOnly ? SHARED_LIBRARY : BINARY_NAME).test(name);
    const placeholder = isExpected && placeholderOf(start);
    if (placeholder) throw new BinaryError(BINARY_RULES.unreadable, placeholder);
    if (!/\.(?:cubin|fatbin)$/.test(name)) return undefined;
    throw new BinaryError(
      BINARY_RULES.unreadable,
      "this member does not have the format that its name gives. It may be damaged.",
    );
  }

  /**
   * A stream is decompressed once, and kept: a library has its section table at its end. If it is
   * damaged, what came before the damage is still read.
   */
  private async expanded(
    chunks: AsyncIterable<Uint8Array>,
    { name, size = 0, packedBytes }: Member,
    place: FatbinPlace,
    spool: Spool,
  ): Promise<ByteSource | undefined> {
    // If a library has no known format, its checksum tells a linker script from damage.
    let [done, isWanted] = [0, BINARY_NAME.test(name)];
    try {
      for await (const chunk of chunks) {
        spool.append(chunk);
        done += chunk.length;
        if (!isWanted && done >= SIGNATURE_LENGTH) {
          if (!(await this.formatOf(spool.source(), name, place))) return undefined;
          isWanted = true;
        }
        this.expansion.add("the member", chunk.length, Math.max(size - done, 0));
      }
    } catch (failure) {
      if (!(failure instanceof BinaryError) || failure.rule !== BINARY_RULES.damaged) throw failure;
      this.report(failure, place);
    }
    if (packedBytes) {
      this.events.onLibrary?.(place.member, { packed: { bytes: done, packedBytes } });
    }
    return done > 0 || (isWanted && size === 0) ? spool.source() : undefined;
  }

  private async *filesOfFormat(
    source: ByteSource,
    format: Format | "ptx",
    name: string,
    place: FatbinPlace,
    depth: number,
  ): AsyncGenerator<CodeFile> {
    if (ARCHIVES.includes(format) && depth === MAX_NESTING) {
      throw overLimit(`this archive is inside ${MAX_NESTING} others`);
    }
    switch (format) {
      case "packed":
        throw new BinaryError(
          BINARY_RULES.unreadable,
          "this is compressed or packed in a form that is not read here, such as xz or 7-Zip. Unpack it first.",
        );
      case "gzip":
      case "bzip2":
      case "zstd": {
        const inner = {
          name: isCondaContent(name) ? name : name.replace(COMPRESSED, ""),
          data: DECODERS[format](source),
          packedBytes: source.size,
        };
        return yield* this.filesOf(inner, place, depth + 1);
      }
      case "ar":
      case "tar":
      case "zip":
        for await (const inner of await membersOf(source, format)) {
          this.expansion.addPart();
          if (!mayHoldCode(inner.name)) continue;
          // The zip library has decoded its names, and the others are still bytes.
          const own = format === "zip" ? inner.name : asUtf8(inner.name);
          // The archive inside a conda package is no part of a path that its user would know.
          const member =
            place.member === null || isCondaContent(name) ? own : `${place.member}/${own}`;
          const library = format === "ar" ? place.library : member;
          yield* this.filesOf(inner, { member, library }, depth + 1);
        }
        return;
      case "cupy": {
        const prefix = CUPY_PREFIX.exec(decodeLatin1(await source.upTo(0, 2 ** 24).readAll()));
        if (!prefix) {
          throw new BinaryError(BINARY_RULES.unreadable, "this CuPy file has no cubin or PTX.");
        }
        const code = source.upTo(prefix[0].length, Infinity);
        const inner = formatOf(await code.upTo(0, SIGNATURE_LENGTH).readAll());
        return yield {
          source: code,
          format: inner === "cubin" || inner === "fatbin" ? inner : "cached ptx",
          place,
        };
      }
      case "cubin":
      case "fatbin":
      case "elf":
      case "pe":
      case "coff":
      case "ptx":
        yield { source, format, place };
    }
  }
}

/** A `.conda` file is a zip with its files in this one member. */
function isCondaContent(name: string): boolean {
  return /^pkg-[^/]*\.tar\.zst$/.test(name);
}

async function membersOf(
  source: ByteSource,
  format: "ar" | "tar" | "zip",
): Promise<AsyncIterable<Member>> {
  if (format !== "zip") return format === "ar" ? arMembers(source) : tarMembers(source);
  const { zipMembers } = await import("../binary/zip.js");
  return zipMembers(source);
}
