import { readFileSync } from "node:fs";
import { FIXTURES } from "./fixtures.js";
import { FLAGS, join, type Entry } from "./packer.js";

// The contents of fatbins, for the tests and the fuzzer.

export function binaryFixture(name: string): Buffer {
  return readFileSync(`${FIXTURES}/binaries/${name}`);
}

/** The entries of a file that is one whole fatbin. */
export function entriesOfFixture(name: string): Entry[] {
  const bytes = binaryFixture(name);
  const entries: Entry[] = [];
  for (let at = 16; at < bytes.length;) {
    const field = (offset: number): number => bytes.readUInt32LE(at + offset);
    entries.push({
      kind: bytes[at] === 1 ? "ptx" : "cubin",
      sm: field(28),
      payload: bytes.subarray(at + field(4), at + field(4) + (field(16) || field(8))),
      flags: field(40),
      size: field(56),
    });
    at += field(4) + field(8);
  }
  return entries;
}

export function ptxEntry(kernel: string, directives = ""): Entry {
  const start = ".version 8.0\n.target sm_80\n.address_size 64\n";
  const payload = join(start, `.entry ${kernel}(.param .u32 n) ${directives} { ret; }\n\0`);
  return { kind: "ptx", sm: 80, payload };
}

/** Valid for the decoder but no smaller, so that any bytes can be put behind it. */
export function encoded(entry: Entry, encoding: "lz4" | "zstd"): Entry {
  const size = entry.payload.length;
  const payload = join(encoding === "lz4" ? lz4Literals(size) : zstdRawFrame(size), entry.payload);
  return { ...entry, payload, size, flags: FLAGS[encoding] };
}

function lz4Literals(size: number): string {
  if (size < 15) return String.fromCharCode(size << 4);
  const rest = size - 15;
  return `\xf0${"\xff".repeat(Math.floor(rest / 255))}${String.fromCharCode(rest % 255)}`;
}

/** For one block, of 128 kB at most. */
function zstdRawFrame(size: number): Buffer {
  const header = join("\x28\xb5\x2f\xfd\xa0", new Uint8Array(7));
  header.writeUInt32LE(size, 5);
  header.writeUIntLE((size << 3) | 1, 9, 3);
  return header;
}
