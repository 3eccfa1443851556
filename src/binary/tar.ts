import { decodeLatin1 } from "../text/latin1.js";
import { BINARY_RULES, BinaryError, damaged, pastTheEnd } from "./binary-error.js";
import { ByteSource } from "./byte-source.js";
import { Fields } from "./fields.js";
import type { Member } from "./member.js";

// Source: POSIX, "pax", for the ustar and pax formats; GNU tar's manual for its long names.

const BLOCK = 512;
const MAX_NAMES = 2 ** 20;

/** The regular files of a tar archive. A link repeats one of them, and is left out. */
export async function* tarMembers(source: ByteSource): AsyncGenerator<Member> {
  /** From a member that only describes the next one. */
  let next: { path?: string | undefined; size?: string | undefined } = {};
  // Some writers leave out the blocks of zeros at the end.
  for (let at = 0; at !== source.size || "path" in next;) {
    const what = "the header of a tar member";
    const header = new Fields(await source.read(at, BLOCK, what), what);
    if (!header.bytes.some(Boolean)) return;
    const text = (from: number, size: number): string => header.text(from, size).split("\0")[0]!;
    const size = next.size ? Number(next.size) : parseInt(text(124, 12), 8);
    if (parseInt(text(148, 8), 8) !== checksumOf(header.bytes) || !(size >= 0)) {
      throw damaged(`${what} at byte ${at} is not valid`);
    }
    const [type, data] = [text(156, 1), source.upTo(at + BLOCK, size)];
    if (type === "L" || type === "x") {
      const about = decodeLatin1(await data.upTo(0, MAX_NAMES).readAll());
      const [path, ownSize] = [/^\d+ path=(.*)$/m, /^\d+ size=(\d+)$/m].map(
        (key) => key.exec(about)?.[1],
      );
      next = type === "L" ? { path: about.split("\0")[0] } : { path, size: ownSize };
    } else {
      const prefix = text(257, 6) === "ustar" ? text(345, 155) : "";
      const name = next.path ?? (prefix && `${prefix}/`) + text(0, 100);
      next = {};
      if (["", "0", "7"].includes(type)) yield { name: name.replace(/^\.\//, ""), data };
      if (type === "S") {
        const message = "this archive has a sparse member, which is not read. Unpack it first.";
        throw new BinaryError(BINARY_RULES.unreadable, message);
      }
    }
    if (data.size < size) throw pastTheEnd("a tar member", at + BLOCK + size, source.size);
    at += BLOCK * (1 + Math.ceil(size / BLOCK));
  }
}

/** The checksum's own field counts as spaces. */
function checksumOf(header: Uint8Array): number {
  return header.reduce((sum, byte, at) => sum + (at >= 148 && at < 156 ? 0x20 : byte), 0);
}
