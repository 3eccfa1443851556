import { decodeLatin1 } from "../text/latin1.js";
import { damaged } from "./binary-error.js";
import type { ByteSource } from "./byte-source.js";
import { Fields } from "./fields.js";
import { requireSections } from "./limits.js";

// Source: Microsoft's "PE Format".

export interface CoffSection {
  /** An image cuts a name to eight bytes, so only those are given, for an object too. */
  readonly name: string;
  readonly offset: number;
  readonly size: number;
  readonly isCode: boolean;
}

const SECTION_BYTES = 40;
const IMAGE_SCN_CNT_CODE = 0x20;

/** The sections of a PE image (`.dll`, `.exe`) or of a COFF object. */
export async function readCoff(
  source: ByteSource,
): Promise<{ machine: number; sections: CoffSection[] }> {
  const read = async (offset: number, size: number, what: string): Promise<Fields> =>
    new Fields(await source.read(offset, size, what), what);
  const { machine, count, tableAt, stringsAt } = await headerOf(read);
  source.slice(tableAt, count * SECTION_BYTES, "the section table");
  requireSections(count);
  const table = await read(tableAt, count * SECTION_BYTES, "the section table");
  // It is last in an object, so it also shows a cut. It starts with its own length.
  const what = "the string table";
  const stringBytes = stringsAt && (await read(stringsAt, 4, what)).u32(0);
  const strings = await read(stringsAt, stringBytes, what);
  const sections: CoffSection[] = [];
  for (let at = 0; at < table.bytes.length; at += SECTION_BYTES) {
    let name = table.text(at, 8);
    // `/4` is the name at offset 4 of the string table.
    const long = /^\/(\d+)/.exec(name);
    if (long) name = decodeLatin1(strings.bytes.subarray(Number(long[1])).subarray(0, 8));
    const offset = table.u32(at + 20);
    const isCode = (table.u32(at + 36) & IMAGE_SCN_CNT_CODE) !== 0;
    sections.push({ name, offset, size: offset === 0 ? 0 : table.u32(at + 16), isCode });
  }
  return { machine, sections };
}

async function headerOf(
  read: (offset: number, size: number, what: string) => Promise<Fields>,
): Promise<Record<"machine" | "count" | "tableAt" | "stringsAt", number>> {
  const start = await read(0, 4, "the file header");
  if (start.u16(2) === 0xffff && start.u16(0) === 0) {
    const big = await read(0, 56, "the COFF header");
    return {
      machine: big.u16(6),
      count: big.u32(44),
      tableAt: 56,
      stringsAt: big.u32(48) + big.u32(52) * 20,
    };
  }
  let at = 0;
  if (start.hasText(0, "MZ")) {
    at = (await read(0, 64, "the DOS header")).u32(60) + 4;
    if (!(await read(at - 4, 4, "the PE signature")).hasText(0, "PE\0\0")) {
      throw damaged("the PE signature is missing");
    }
  }
  const header = await read(at, 20, "the COFF header");
  return {
    machine: header.u16(0),
    count: header.u16(2),
    tableAt: at + 20 + header.u16(16),
    // An image has its names in its section table, and may point to symbols that were stripped.
    stringsAt: at === 0 ? header.u32(8) + header.u32(12) * 18 : 0,
  };
}
