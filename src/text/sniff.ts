export type Format = "cubin" | "elf" | "pe" | "coff" | "fatbin" | "ar" | "zip";

/** How many bytes tell the format of a binary, and whether a file is text. */
export const SIGNATURE_LENGTH = 64;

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
];

/** The format of a binary, from its first bytes. */
export function formatOf(start: string | Uint8Array): Format | undefined {
  const text =
    typeof start === "string" ? start : String.fromCharCode(...start.subarray(0, SIGNATURE_LENGTH));
  return SIGNATURES.find(([, signature]) => signature.test(text))?.[0];
}
