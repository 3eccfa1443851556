import { crc32, deflateRawSync } from "node:zlib";

// Writes each container format, for the tests and the fuzzer. It shares no code with the readers.

/** Gives the value to write in a field of `width` bytes, in the place of the right one. */
export type Tamper = (value: number, width: number) => number | bigint;

/** A file in an archive, or a section of a host file. */
export interface Part {
  readonly name: string;
  readonly bytes: Uint8Array;
}

export interface Entry {
  readonly kind: "ptx" | "cubin" | "lto";
  readonly sm: number;
  readonly payload: Uint8Array;
  readonly flags?: number;
  /** For a payload that is compressed: its size once expanded. */
  readonly size?: number;
  readonly options?: string;
}

export interface ElfOptions {
  readonly bits?: 32 | 64;
  readonly bigEndian?: boolean;
  /** Leaves out the section table, as `sstrip` does. */
  readonly stripped?: boolean;
}

export interface ZipOptions {
  readonly stored?: boolean;
  readonly zip64?: boolean;
  /** Lists each member this many times, with the same data. */
  readonly copies?: number;
}

export const FLAGS = { lz4: 0x2000, zstd: 0x8000, obfuscated: 0x10000 } as const;
const KINDS = { ptx: 1, cubin: 2, lto: 8 } as const;

export function join(...parts: readonly (Uint8Array | string)[]): Buffer {
  return Buffer.concat(
    parts.map((part) => (typeof part === "string" ? Buffer.from(part, "latin1") : part)),
  );
}

export class Packer {
  private readonly tamper: Tamper;

  constructor(tamper: Tamper = (value) => value) {
    this.tamper = tamper;
  }

  fatbin(entries: readonly Entry[]): Buffer {
    const body = join(...entries.map((entry) => this.entry(entry)));
    return join(this.struct("4228", [0xba55ed50, 1, 16, body.length]), body);
  }

  elf(parts: readonly Part[], { bits = 64, bigEndian, stripped }: ElfOptions = {}): Buffer {
    const is64 = bits === 64;
    const struct = (widths: string, values: number[]): Buffer =>
      this.struct(widths.replaceAll("w", is64 ? "8" : "4"), values, bigEndian);
    const [header, segment, section] = is64 ? [64, 56, 64] : [52, 32, 40];
    const names = `\0${parts.map(({ name }) => `${name}\0`).join("")}`;
    const all = [...parts, { name: "", bytes: join(names) }];
    let end = header + segment;
    const table = all.map(({ name, bytes }) => {
      const [nameAt, type] = name ? [names.indexOf(`\0${name}\0`) + 1, 1] : [0, 3];
      const offset = (end += bytes.length) - bytes.length;
      return struct("44wwww44ww", [nameAt, type, 2, 0, offset, bytes.length, 0, 0, 1, 0]);
    });
    const [tableAt, count, namesIndex] = stripped ? [0, 0, 0] : [end, all.length + 1, all.length];
    return join(
      "\x7fELF",
      struct("11118", [bits / 32, bigEndian ? 2 : 1, 1, 0, 0]),
      struct("224www4", [3, 62, 1, 0, header, tableAt, 0]),
      struct("222222", [header, segment, 1, section, count, namesIndex]),
      is64
        ? struct("44888888", [1, 4, 0, 0, 0, end, end, 1])
        : struct("44444444", [1, 0, 0, 0, end, end, 4, 1]),
      ...all.map(({ bytes }) => bytes),
      ...(stripped ? [] : [struct("44wwww44ww", []), ...table]),
    );
  }

  coff(parts: readonly Part[], form: "object" | "bigobj" | "image"): Buffer {
    const tableAt = { object: 20, bigobj: 56, image: 88 }[form];
    let [end, strings] = [tableAt + 40 * parts.length, ""];
    const table = parts.map(({ name, bytes }) => {
      const isLong = name.length > 8 && form !== "image";
      const field = isLong ? `/${4 + strings.length}` : name.slice(0, 8);
      if (isLong) strings += `${name}\0`;
      const offset = (end += bytes.length) - bytes.length;
      const values = [bytes.length, 0, bytes.length, offset, 0, 0, 0x40000040];
      return join(field.padEnd(8, "\0"), this.struct("4444844", values));
    });
    const symbolsAt = form === "image" ? 0 : end;
    return join(
      ...(form === "image" ? ["MZ".padEnd(60, "\0"), this.struct("4", [64]), "PE\0\0"] : []),
      ...(form === "bigobj"
        ? [
            this.struct("222244", [0, 0xffff, 2, 0x8664, 0, 0xd1baa1c7]),
            new Uint8Array(28),
            this.struct("444", [parts.length, symbolsAt, 0]),
          ]
        : [this.struct("2244422", [0x8664, parts.length, 0, symbolsAt, 0, 0, 0])]),
      ...table,
      ...parts.map(({ bytes }) => bytes),
      ...(form === "image" ? [] : [this.struct("4", [4 + strings.length]), strings]),
    );
  }

  ar(parts: readonly Part[], form: "gnu" | "bsd" = "gnu"): Buffer {
    const number = (value: number): string => String(this.tamper(value, 4));
    const member = (name: string, bytes: Uint8Array): Buffer =>
      join(
        `${name.padEnd(48)}${number(bytes.length).padEnd(10)}\`\n`,
        bytes,
        bytes.length % 2 ? "\n" : "",
      );
    if (form === "bsd") {
      const members = parts.map(({ name, bytes }) =>
        member(`#1/${number(name.length)}`, join(name, bytes)),
      );
      return join("!<arch>\n", ...members);
    }
    let names = "";
    const members = parts.map(({ name, bytes }) => {
      if (name.length < 16) return member(`${name}/`, bytes);
      const at = names.length;
      names += `${name}/\n`;
      return member(`/${number(at)}`, bytes);
    });
    const longNames = member("//", join(names));
    // The index has one symbol, `s`, for each member.
    let end = 8 + 60 + 4 + 6 * parts.length + longNames.length;
    const offsets = members.map(({ length }) => (end += length) - length);
    const index = this.struct("4".repeat(1 + parts.length), [parts.length, ...offsets], true);
    const symbols = member("/", join(index, "s\0".repeat(parts.length)));
    return join("!<arch>\n", symbols, longNames, ...members);
  }

  zip(parts: readonly Part[], { stored, zip64, copies = 1 }: ZipOptions = {}): Buffer {
    const [members, directory]: [Buffer[], Buffer[]] = [[], []];
    const small = (value: number): number => (zip64 ? 0xffffffff : value);
    let end = 0;
    for (const { name, bytes } of parts) {
      const data = stored ? bytes : deflateRawSync(bytes, { level: 1 });
      const start = [45, 0x800, stored ? 0 : 8, 0, crc32(bytes)];
      const shared = (): Buffer =>
        this.struct("222444422", [
          ...start,
          small(data.length),
          small(bytes.length),
          name.length,
          zip64 ? 28 : 0,
        ]);
      const extra = zip64 ? this.struct("22888", [1, 24, bytes.length, data.length, end]) : "";
      const rest = this.struct("22244", [0, 0, 0, 0, small(end)]);
      for (let copy = 0; copy < copies; copy++) {
        directory.push(join("PK\x01\x02-\0", shared(), rest, name, extra));
      }
      members.push(join("PK\x03\x04", shared(), name, extra, data));
      end += members.at(-1)!.length;
    }
    const [listing, count] = [Buffer.concat(directory), directory.length];
    const end64 = (): Buffer =>
      join(
        "PK\x06\x06",
        this.struct("822448888", [44, 45, 45, 0, 0, count, count, listing.length, end]),
        "PK\x06\x07",
        this.struct("484", [0, end + listing.length, 1]),
      );
    const last = this.struct("2222442", [0, 0, count, count, listing.length, small(end), 0]);
    return join(Buffer.concat(members), listing, zip64 ? end64() : "", "PK\x05\x06", last);
  }

  private entry({ kind, sm, payload, flags = 0, size = 0, options = "" }: Entry): Buffer {
    const padded = (length: number): number => Math.ceil(length / 8) * 8;
    const text = options.padEnd(padded(options.length), "\0");
    return join(
      this.struct("2248", [KINDS[kind], 0x101, 72 + text.length, padded(payload.length)]),
      this.struct("44224", [size && payload.length, 64, 0, 8, sm]),
      this.struct("888844", [0, 0x11 | flags, 0, size, 72, options.length]),
      text,
      payload,
      new Uint8Array(padded(payload.length) - payload.length),
    );
  }

  /** Each digit of `widths` is the size of a field. A value that is left out is 0. */
  private struct(widths: string, values: readonly number[], bigEndian = false): Buffer {
    const bytes = Buffer.allocUnsafe(8 * widths.length);
    let at = 0;
    for (let index = 0; index < widths.length; index++) {
      const width = Number(widths[index]);
      writeField(bytes, at, width, this.tamper(values[index] ?? 0, width), bigEndian);
      at += width;
    }
    return bytes.subarray(0, at);
  }
}

/** Writes the low bytes of a value. */
export function writeField(
  bytes: Uint8Array,
  at: number,
  width: number,
  value: number | bigint,
  bigEndian = false,
): void {
  for (let index = 0; index < width; index++) {
    bytes[at + (bigEndian ? width - 1 - index : index)] =
      typeof value === "bigint"
        ? Number((value >> BigInt(8 * index)) & 0xffn)
        : Math.floor(value / 256 ** index) & 0xff;
  }
}
