/** `packed` is a compression or an archive that is not read here. */
export type Format =
  | "cubin"
  | "elf"
  | "pe"
  | "coff"
  | "fatbin"
  | "ar"
  | "zip"
  | "tar"
  | "gzip"
  | "bzip2"
  | "zstd"
  | "packed"
  | "cupy";

/** How many bytes tell the format of a binary, and whether a file is text. */
export const SIGNATURE_LENGTH = 264;

/**
 * What CuPy's cache has before the code: a SHA-1 in hex, and from 14.2 a tag and the mangled names
 * of templates. The names are text, so they end where code starts.
 */
export const CUPY_PREFIX =
  /^(?:[\da-f]{40})?\x93CUPYNE\0.*?(?=\x7fELF|P\xedU\xba|\/\/\r?\n|\.version\s)|^[\da-f]{40}(?!\x93)/s;

const SIGNATURES: readonly (readonly [Format, RegExp])[] = [
  // `e_machine` is 190.
  ["cubin", /^\x7fELF.{14}\xbe\0/s],
  ["elf", /^\x7fELF/],
  ["fatbin", /^P\xedU\xba/],
  ["ar", /^!<(?:arch|thin)>\n/],
  ["zip", /^PK(?:\x03\x04|\x05\x06)/],
  ["pe", /^MZ.{0,58}\0/s],
  // x86-64, ARM64 or x86 with no optional header; or the large form that `/bigobj` writes.
  ["coff", /^(?:(?:\x64\x86|\x64\xaa|\x4c\x01).{14}\0\0|\0\0\xff\xff\x02\0.{6}\xc7\xa1\xba\xd1)/s],
  ["gzip", /^\x1f\x8b\x08/],
  ["bzip2", /^BZh[1-9]1AY&SY/],
  // pzstd starts with a skippable frame.
  ["zstd", /^(?:\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18)/],
  ["tar", /^.{257}ustar(?:\0| {2})/s],
  // v7 tar has no magic: octal numbers up to the checksum, and zeros that no text has.
  ["tar", /^.{100}[\0 0-7]{48}[ 0-7]{5}[0-7][\0 0-7]{2}.{101}\0{7}/s],
  // xz, LZ4, 7-Zip, RAR, RPM and Microsoft's cabinet.
  ["packed", /^(?:\xfd7zXZ\0|\x04"M\x18|7z\xbc\xaf|Rar!\x1a|\xed\xab\xee\xdb|MSCF\0)/],
  ["cupy", /^(?:[\da-f]{40})?\x93CUPYNE\0/],
  ["cupy", /^[\da-f]{40}(?:\x7fELF|P\xedU\xba|\s*(?:\/\/|\.version\s))/],
];

/** The format of a binary, from its first bytes. */
export function formatOf(start: string | Uint8Array): Format | undefined {
  const text = headOf(start);
  return SIGNATURES.find(([, signature]) => signature.test(text))?.[0];
}

/** What people get in the place of a file, and how to get the real one. */
const PLACEHOLDERS: readonly (readonly [RegExp, string])[] = [
  [/^$/, "this file is empty. Build it or download it again."],
  [/^(?:\0{16}|\x7f(?:EL?)?$)/, "this file was not written whole. Build it or download it again."],
  [
    /^version https:\/\/git-lfs\./,
    "this is a pointer of Git LFS, and not the file itself. Run `git lfs pull`.",
  ],
  [
    /^(?:\xef\xbb\xbf)?\s*(?:<(?:!doctype|html|head|\?xml|Error>)|\{\s*"(?:error|message|detail)|(?:40\d|50\d):? |Not Found)/i,
    "this is a web page or a server's message, as a download that fails leaves behind. Download the file again.",
  ],
];

/** Why a file that starts so has no code, if it only stands in the place of one that has. */
export function placeholderOf(start: string | Uint8Array): string | undefined {
  return PLACEHOLDERS.find(([signature]) => signature.test(headOf(start)))?.[1];
}

function headOf(start: string | Uint8Array): string {
  return typeof start === "string"
    ? start
    : String.fromCharCode(...start.subarray(0, SIGNATURE_LENGTH));
}
