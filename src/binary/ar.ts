import { decodeLatin1 } from "../text/latin1.js";
import { BINARY_RULES, BinaryError, damaged, pastTheEnd } from "./binary-error.js";
import type { ByteSource } from "./byte-source.js";
import { Fields } from "./fields.js";
import type { Member } from "./member.js";

const MAGIC_BYTES = 8;
const HEADER_BYTES = 60;
const MAX_NAME = 4096;

/** The members of a static library, in the GNU, BSD or Microsoft form. */
export async function* arMembers(source: ByteSource): AsyncGenerator<Member> {
  const text = async (part: ByteSource): Promise<string> => decodeLatin1(await part.readAll());
  if ((await text(source.upTo(0, MAGIC_BYTES))) === "!<thin>\n") {
    const message =
      "this is a thin archive, which holds only the paths of its members. Give those files instead.";
    throw new BinaryError(BINARY_RULES.unreadable, message);
  }
  let longNames = "";
  let lastIndexed = 0;
  for (let at = MAGIC_BYTES; at < source.size;) {
    const header = await text(source.slice(at, HEADER_BYTES, "the header of an archive member"));
    const [, field = "", digits] = /^(.{16}).{32}(\d+) *`\n$/s.exec(header) ?? [];
    if (!digits) throw damaged(`the header of the archive member at byte ${at} is not valid`);
    const size = Number(digits);
    const end = at + HEADER_BYTES + size;
    const data = source.upTo(at + HEADER_BYTES, size);
    const name = field.trimEnd();
    const [, gnuAt, bsdLength] = /^\/(\d+)$|^#1\/(\d+)$/.exec(name) ?? [];
    if (name === "/" && at === MAGIC_BYTES) lastIndexed = lastInIndex(await data.readAll());
    else if (name === "//") longNames = await text(data);
    else if (gnuAt) {
      const rest = longNames.slice(Number(gnuAt), Number(gnuAt) + MAX_NAME);
      yield { name: rest.split(/\/?[\n\0]/, 1)[0]!, data };
    } else if (bsdLength) {
      const own = await text(data.upTo(0, Math.min(Number(bsdLength), MAX_NAME)));
      yield { name: own.replaceAll("\0", ""), data: data.upTo(Number(bsdLength), Infinity) };
    } else if (!name.startsWith("/")) yield { name: name.replace(/\/$/, ""), data };
    if (end > source.size) throw pastTheEnd("an archive member", end, source.size);
    at = end + (size % 2);
  }
  if (lastIndexed >= source.size) {
    throw pastTheEnd("the header of an archive member", lastIndexed + HEADER_BYTES, source.size);
  }
}

/** Where the last member with a symbol starts. Nothing else shows a cut between two members. */
function lastInIndex(bytes: Uint8Array): number {
  const index = new Fields(bytes, "the index of the archive", false);
  // A bad index is no reason to leave the members unread.
  if (bytes.length < 4 || 4 + 4 * index.u32(0) > bytes.length) return 0;
  let last = 0;
  for (let at = 4 * index.u32(0); at > 0; at -= 4) last = Math.max(last, index.u32(at));
  return last;
}
