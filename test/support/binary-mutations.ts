import { Random } from "./random.js";
import { binaryFixture, encoded, entriesOfFixture, ptxEntry } from "./entries.js";
import { FLAGS, join, Packer, writeField, type Entry, type Part } from "./packer.js";

export interface BinaryCase {
  readonly bytes: Uint8Array;
  /** The formats, from the inside out. */
  readonly layers: readonly string[];
  /** Present if the only damage is a cut: the fewest images that must still be read. */
  readonly wholeImages?: number;
}

const CUBINS = ["cuda12.0-sm80", "cuda12.9-sm52", "cuda12.9-sm100a", "cuda13.2-sm90a"].map((name) =>
  binaryFixture(`${name}.cubin`),
);
const SMALL_CUBIN = entriesOfFixture("sm80-cubin-on-orin.fatbin")[0]!;
const COMPRESSED = ["lz4.fatbin", "zstd.fatbin"].map(entriesOfFixture);
const REAL_HOSTS = ["kernels.dll", "kernels.obj", "aarch64.o", "libkernels.a"].map(binaryFixture);
const PTX = ptxEntry("k", ".maxntid 64");
const SECTIONS = [".nv_fatbin", ".nv_fatbin", "__nv_relfatbin", ".rodata"];
const NAMES = ["k.o", "a-name-that-is-too-long.o", "k.cubin", "lib/k.so.1", "\x1b[2J\n\xff.o"];

/** A small binary that is built in layers, with damage to a few fields or bytes of any of them. */
export function mutateBinary(seed: number): BinaryCase {
  return new Mutator(new Random(seed)).build();
}

class Mutator {
  private readonly random: Random;
  private readonly packer: Packer;
  private readonly onlyCuts: boolean;
  private readonly layers: string[] = [];
  private readonly payloads: Uint8Array[] = [];

  constructor(random: Random) {
    this.random = random;
    this.onlyCuts = random.chance(0.15);
    const rate = this.onlyCuts ? 0 : random.pick([0, 0.01, 0.03, 0.06]);
    this.packer = new Packer((value, width) =>
      random.chance(rate) ? this.extreme(value, width) : value,
    );
  }

  build(): BinaryCase {
    const { random, layers } = this;
    let bytes = this.file();
    // A zip and a zstd decoder each cost as much as many other inputs, so they are less frequent.
    if (random.chance(0.2)) bytes = this.archive(bytes, "ar");
    while (random.chance(0.04)) bytes = this.archive(bytes, "zip");
    if (!this.onlyCuts) return { bytes, layers };
    // The last byte may be the padding of an archive. A few bytes are not told from text.
    const cut = Buffer.from(bytes.subarray(0, random.between(20, bytes.length - 2)));
    const whole = this.payloads.filter((payload) => cut.subarray(0, -7).includes(join(payload)));
    // The directory of a zip is at its end.
    const wholeImages = layers.includes("zip") ? 0 : new Set(whole).size;
    return { bytes: cut, layers, wholeImages };
  }

  private file(): Uint8Array {
    const { random, packer } = this;
    if (random.chance(0.2)) return this.layer("cubin", this.cubin(random.pick(CUBINS)));
    if (!this.onlyCuts && random.chance(0.005)) return this.layer("real", random.pick(REAL_HOSTS));
    if (random.chance(0.3)) return this.fatbin();
    const parts = random.several(1, 2, () => ({
      name: this.onlyCuts ? ".nv_fatbin" : random.pick(SECTIONS),
      bytes: this.fatbin(),
    }));
    if (random.chance(0.4)) {
      const form = random.pick(["object", "bigobj", "image"] as const);
      return this.layer(`coff ${form}`, packer.coff(parts, form));
    }
    const [bits, bigEndian] = [random.pick([32, 64] as const), random.chance(0.3)];
    return this.layer("elf", packer.elf(parts, { bits, bigEndian, stripped: random.chance(0.2) }));
  }

  private fatbin(): Uint8Array {
    const entries = this.random.several(1, 2, () => this.entry());
    return this.layer("fatbin", this.packer.fatbin(entries));
  }

  private entry(): Entry {
    const { random } = this;
    const encoding = random.chance(0.1) ? "zstd" : "lz4";
    if (!this.onlyCuts && random.chance(0.05)) {
      return { ...PTX, kind: "lto", flags: FLAGS.obfuscated };
    }
    if (!this.onlyCuts && random.chance(0.05)) {
      const real = random.pick(COMPRESSED[encoding === "lz4" ? 0 : 1]!);
      return { ...real, payload: this.layer(encoding, this.overwrite(real.payload)) };
    }
    const entry = random.chance(0.15)
      ? { ...PTX, payload: this.layer("ptx", PTX.payload), options: "-maxrregcount=32" }
      : { ...SMALL_CUBIN, payload: this.layer("cubin", this.cubin(SMALL_CUBIN.payload)) };
    this.payloads.push(entry.payload);
    if (random.chance(0.8) || entry.payload.length === 0) return entry;
    const packed = encoded(entry, encoding);
    return { ...packed, payload: this.layer(encoding, packed.payload) };
  }

  private archive(bytes: Uint8Array, format: "ar" | "zip"): Uint8Array {
    const { random, packer } = this;
    const parts: Part[] = [{ name: random.pick(NAMES), bytes }];
    if (random.chance(0.3)) parts.push({ name: "k.ptx", bytes: PTX.payload.subarray(0, -1) });
    if (format === "zip") {
      const options = { stored: random.chance(0.5), zip64: random.chance(0.3) };
      return this.layer(format, packer.zip(parts, options));
    }
    // Without an index, nothing shows a cut between two members.
    const form = this.onlyCuts && parts.length > 1 ? "gnu" : random.pick(["gnu", "bsd"] as const);
    return this.layer(format, packer.ar(parts, form));
  }

  /** Most of a cubin is code, so this aims at its header, its section table and a small section. */
  private cubin(bytes: Uint8Array): Uint8Array {
    const { random } = this;
    if (this.onlyCuts || random.chance(0.5)) return bytes;
    const view = new DataView(bytes.buffer, bytes.byteOffset);
    const section = view.getUint32(40, true) + 64 * random.between(0, view.getUint16(60, true) - 1);
    const [offset, size] = [view.getUint32(section + 24, true), view.getUint32(section + 32, true)];
    const [from, length] = random.pick([
      [0, 64],
      [section, 64],
      [offset, size],
      [offset, size],
    ] as const);
    return this.overwrite(bytes, from, length);
  }

  private layer(format: string, bytes: Uint8Array): Uint8Array {
    const { random } = this;
    this.layers.push(format);
    if (this.onlyCuts || bytes.length === 0 || random.chance(0.85)) return bytes;
    const at = random.between(0, bytes.length - 1);
    if (random.chance(0.25)) return bytes.subarray(0, at);
    if (random.chance(0.8)) return this.overwrite(bytes);
    return join(bytes.subarray(0, at), bytes.subarray(random.between(0, bytes.length)));
  }

  private overwrite(original: Uint8Array, from = 0, length = original.length): Uint8Array {
    const { random } = this;
    const bytes = Buffer.from(original);
    for (let count = random.between(1, 3); count > 0; count--) {
      const width = random.pick([1, 2, 4, 8]);
      const at = from + width * Math.floor((random.next() * length) / width);
      writeField(bytes, at, width, this.extreme(bytes[at] ?? 0, width));
    }
    return bytes;
  }

  private extreme(value: number, width: number): number | bigint {
    const { random } = this;
    const top = 1n << BigInt(8 * width);
    const near = value + random.pick([-64, -8, -1, 1, 8, 64]);
    const any = random.between(0, 2 ** random.between(1, 32));
    return random.pick([0, 1, near, near, any, any, top - 1n, top / 2n, top / 2n - 1n]);
  }
}
