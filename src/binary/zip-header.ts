import { asUtf8 } from "../text/latin1.js";
import { damaged } from "./binary-error.js";
import { ByteSource } from "./byte-source.js";
import { Fields } from "./fields.js";

// Source: PKWARE's APPNOTE.TXT, sections 4.3.7 and 4.5.3.
const [SIGNATURE, HEADER_BYTES, ZIP64_EXTRA] = [0x04034b50, 30, 1];
const FLAGS = { encrypted: 1, sizesFollow: 8 } as const;

/** What the directory of a zip says of a member, and what its own header repeats. */
export interface ZipEntry {
  readonly filename: string;
  readonly encrypted: boolean;
  readonly compressionMethod: number;
  readonly signature?: number | undefined;
  readonly compressedSize: number;
  readonly uncompressedSize: number;
  /** Of its header. */
  readonly offset: number;
}

/** The header at `offset`, and where the data starts. There is no entry if the sizes come only after that. */
export async function readZipHeader(
  zip: ByteSource,
  offset: number,
): Promise<{ dataAt: number; entry: ZipEntry | undefined }> {
  const what = "the header of a zip member";
  const header = new Fields(await zip.read(offset, HEADER_BYTES, what), what);
  if (header.u32(0) !== SIGNATURE) throw damaged(`${what} is not valid`);
  const [flags, nameBytes, extraBytes] = [header.u16(6), header.u16(26), header.u16(28)];
  const rest = new Fields(
    await zip.read(offset + HEADER_BYTES, nameBytes + extraBytes, what),
    what,
  );
  let [compressedSize, uncompressedSize] = [header.u32(18), header.u32(22)];
  for (let at = nameBytes; at + 20 <= rest.bytes.length; at += 4 + rest.u16(at + 2)) {
    if (rest.u16(at) === ZIP64_EXTRA) {
      [uncompressedSize, compressedSize] = [rest.u64(at + 4), rest.u64(at + 12)];
    }
  }
  const entry = {
    filename: asUtf8(rest.text(0, nameBytes)),
    encrypted: (flags & FLAGS.encrypted) !== 0,
    compressionMethod: header.u16(8),
    signature: header.u32(14),
    compressedSize,
    uncompressedSize,
    offset,
  };
  return {
    dataAt: offset + HEADER_BYTES + rest.bytes.length,
    entry: flags & FLAGS.sizesFollow ? undefined : entry,
  };
}
