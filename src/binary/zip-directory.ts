import { damaged } from "./binary-error.js";
import { ByteSource } from "./byte-source.js";
import { Fields } from "./fields.js";

// Source: PKWARE's APPNOTE.TXT, sections 4.3 and 4.5.3.

const LOCAL = { signature: 0x04034b50, bytes: 30 } as const;
const RECORD = { signature: 0x02014b50, bytes: 46 } as const;
const END = { signature: 0x06054b50, bytes: 22 } as const;
/** A flag of a member whose sizes come only after its data. */
const SIZES_FOLLOW = 8;
const ZIP64_EXTRA = 1;
/** A reader looks this far back for the end record, so zeros keep it away from the cut. */
const SEARCHED = 2 ** 17;
/** What a directory can hold without zip64. */
const MAX = { members: 0xfffe, bytes: 0xfffffffe - SEARCHED } as const;

/**
 * A zip that is cut has lost its directory, which was at its end. This gives the same members with
 * a new one, made from their own headers, as far as those tell where the next member starts.
 */
export async function withNewDirectory(source: ByteSource): Promise<ByteSource> {
  const records: Uint8Array[] = [];
  let end = 0;
  while (records.length < MAX.members) {
    const member = await memberAt(source, end);
    if (!member) break;
    records.push(member.record);
    end = member.end;
  }
  const size = records.reduce((sum, { length }) => sum + length, 0);
  const tail = new Uint8Array(SEARCHED + size + END.bytes);
  let at = SEARCHED;
  for (const record of records) {
    tail.set(record, at);
    at += record.length;
  }
  const view = new DataView(tail.buffer, at);
  view.setUint32(0, END.signature, true);
  view.setUint16(8, records.length, true);
  view.setUint16(10, records.length, true);
  view.setUint32(12, size, true);
  view.setUint32(16, end + SEARCHED, true);
  return joined(source, end, tail);
}

/** The directory's record for the member, and where its data should end. */
async function memberAt(
  source: ByteSource,
  offset: number,
): Promise<{ record: Uint8Array; end: number } | undefined> {
  const what = "the header of a zip member";
  if (offset + LOCAL.bytes > source.size) return undefined;
  const header = new Fields(await source.read(offset, LOCAL.bytes, what), what);
  if (header.u32(0) !== LOCAL.signature || header.u16(6) & SIZES_FOLLOW) return undefined;
  const [nameBytes, extraBytes] = [header.u16(26), header.u16(28)];
  const start = offset + LOCAL.bytes + nameBytes + extraBytes;
  if (start > source.size) return undefined;
  const rest = new Fields(
    await source.read(offset + LOCAL.bytes, nameBytes + extraBytes, what),
    what,
  );
  const sizes = zip64Sizes(rest.part(nameBytes, extraBytes, what));
  const { stored, expanded } = sizes ?? { stored: header.u32(18), expanded: header.u32(22) };
  const end = start + stored;
  if (Math.max(end, expanded) > MAX.bytes) return undefined;

  const record = new Uint8Array(RECORD.bytes + nameBytes);
  // From the version to the length of the name, the two have the same fields.
  record.set(header.bytes.subarray(4, 28), 6);
  record.set(rest.bytes.subarray(0, nameBytes), RECORD.bytes);
  const view = new DataView(record.buffer);
  view.setUint32(0, RECORD.signature, true);
  view.setUint32(20, stored, true);
  view.setUint32(24, expanded, true);
  view.setUint32(42, offset, true);
  return { record, end };
}

function zip64Sizes(extra: Fields): { stored: number; expanded: number } | undefined {
  for (let at = 0; at + 20 <= extra.bytes.length; at += 4 + extra.u16(at + 2)) {
    if (extra.u16(at) === ZIP64_EXTRA) {
      return { expanded: extra.u64(at + 4), stored: extra.u64(at + 12) };
    }
  }
  return undefined;
}

/** The members take `length` bytes. A read of those that the file has lost is an error. */
function joined(members: ByteSource, length: number, tail: Uint8Array): ByteSource {
  const cut = damaged("the zip file ends inside this member");
  return new ByteSource({
    size: length + tail.length,
    platform: members.platform,
    async read(offset, size) {
      const inMembers = Math.max(Math.min(size, length - offset), 0);
      const bytes = new Uint8Array(size);
      if (inMembers > 0) {
        if (offset + inMembers > members.size) throw cut;
        bytes.set(await members.read(offset, inMembers, "a part of the zip file"));
      }
      const from = Math.max(offset - length, 0);
      bytes.set(tail.subarray(from, from + size - inMembers), inMembers);
      return bytes;
    },
  });
}

/** Where the data starts of the member whose header is at `offset`. */
export async function dataOffset(zip: ByteSource, offset: number): Promise<number> {
  const what = "the header of a zip member";
  const header = new Fields(await zip.read(offset, LOCAL.bytes, what), what);
  if (header.u32(0) !== LOCAL.signature) throw damaged(`${what} is not valid`);
  return offset + LOCAL.bytes + header.u16(26) + header.u16(28);
}
