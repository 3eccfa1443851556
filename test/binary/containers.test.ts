import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { query } from "../../src/index.js";
import { binaryFixture, encoded, entriesOfFixture, ptxEntry } from "../support/entries.js";
import { FIXTURES } from "../support/fixtures.js";
import { FLAGS, join } from "../support/packer.js";
import { fatbinOf, objectOf, pack, patched, read } from "./read.js";

const section = (name, ...bytes) => ({ name, bytes: join(...bytes) });
const OBJECT = [{ name: "k.o", bytes: objectOf("k") }];
const LONG = "a-name-that-does-not-fit.o";
const LTO = { ...ptxEntry("k"), kind: "lto", flags: FLAGS.obfuscated };

test.each([
  ["a fatbin", fatbinOf("k"), "k"],
  ["LZ4", pack.fatbin([encoded(ptxEntry("k"), "lz4")]), "k"],
  ["zstd", pack.fatbin([encoded(ptxEntry("k"), "zstd")]), "k"],
  ["ELF32", objectOf("k", { bits: 32 }), "k"],
  ["big-endian ELF32", objectOf("k", { bits: 32, bigEndian: true }), "k"],
  ["big-endian ELF64", objectOf("k", { bigEndian: true }), "k"],
  ["ELF with no section table", objectOf("k", { stripped: true }), "k"],
  ["other data of ELF", pack.elf([section(".ldata", "odd", fatbinOf("k"), "more")]), "k"],
  ["a COFF object", pack.coff([section(".nv_fatbin", fatbinOf("k"))], "object"), "k"],
  ["a large COFF object", pack.coff([section(".nv_fatbin", fatbinOf("k"))], "bigobj"), "k"],
  ["a PE image", pack.coff([section(".nv_fatbin", fatbinOf("k"))], "image"), "k"],
  ["a GNU archive", pack.ar([{ ...OBJECT[0], name: LONG }]), `${LONG}: k`],
  ["a BSD archive", pack.ar([{ ...OBJECT[0], name: LONG }], "bsd"), `${LONG}: k`],
  ["a stored zip", pack.zip(OBJECT, { stored: true }), "k.o: k"],
  ["zip64", pack.zip(OBJECT, { zip64: true }), "k.o: k"],
  ["an archive in a zip", pack.zip([section("p/k.a", pack.ar(OBJECT))]), "p/k.a/k.o: k"],
  ["PTX in a zip", pack.zip([section("k.ptx", ptxEntry("k").payload.subarray(0, -1))]), "k.ptx: k"],
  ["a linker script beside it", pack.zip([section("l.so", "INPUT(k.o)"), ...OBJECT]), "k.o: k"],
])("reads %s", async (_, bytes, kernel) => {
  expect(await read(bytes)).toEqual({ kernels: [kernel], problems: [] });
  expect(await read(new Blob([bytes]))).toEqual({ kernels: [kernel], problems: [] });
});

// fixtures/archives/make.sh writes these with the real tools. Each has a.ptx and b.ptx.
const archive = (name) => readFileSync(`${FIXTURES}/archives/${name}`);
const V7 = archive("v7.tar");
const BOTH = ["a.ptx: a", "b.ptx: b"];

test.each([
  ["a v7 tar", V7],
  ["a tar with no end blocks", V7.subarray(0, 2048)],
  ...["blocks.tar.bz2", "pbzip2.tar.bz2", "pzstd.tar.zst"].map((name) => [name, archive(name)]),
  ...[27, 30, 31].map((log) => [`zstd --long=${log}`, archive(`long${log}.tar.zst`)]),
])("reads %s", async (_, bytes) => {
  expect(await read(bytes)).toEqual({ kernels: BOTH, problems: [] });
  expect(await read(new Blob([bytes]))).toEqual({ kernels: BOTH, problems: [] });
});

test.each([
  ["a tar in a header", V7.subarray(0, 1100), "a.ptx: a"],
  ["a tar in a member", V7.subarray(0, 1536), "a.ptx: a"],
  ["a tar in a member's padding", V7.subarray(0, 1000), "a.ptx: a"],
  ["bzip2 in its last checksum", archive("blocks.tar.bz2").subarray(0, -2), "b.ptx: b"],
  ["bzip2 in a later stream", archive("pbzip2.tar.bz2").subarray(0, -20), "a.ptx: a"],
  ["zstd in a later frame", archive("pzstd.tar.zst").subarray(0, -20), "a.ptx: a"],
])("a cut of %s is damage, and what is before it is read", async (_, bytes, kernel) => {
  expect(await read(bytes)).toEqual({
    kernels: expect.arrayContaining([kernel]),
    problems: expect.arrayContaining([expect.stringContaining("binary/damaged")]),
  });
});

test("a changed byte of bzip2 is damage", async () => {
  const { problems } = await read(patched(archive("blocks.tar.bz2"), 10, 1, 0));
  expect(problems).toEqual([expect.stringContaining("binary/damaged: its bzip2 data")]);
});

test("a zstd window that is too large is no damage", async () => {
  const { problems } = await read(patched(archive("long31.tar.zst"), 5, 1, 0xb0));
  expect(problems).toEqual([expect.stringMatching(/over-limit: .* `zstd -d --long=31`/)]);
});

test("PTX with octal digits where a tar has them is still PTX", async () => {
  const text = `//${"0".repeat(600)}\n.version 8.0\n.target sm_80\n.entry k() {}`;
  expect(await read(join(text))).toEqual({ kernels: ["k"], problems: [] });
});

const HASH = "0123456789".repeat(4);
// The names are in a made-up layout, since the reader depends on none.
const NAMES = `\x93CUPYNE\0\x01\0\0\0${"_Z1kIfEvPT_\0".repeat(40)}`;

test.each([
  ["a hash", HASH],
  ["a hash and names", HASH + NAMES],
  ["names", NAMES],
])("reads a CuPy file that starts with %s", async (_, prefix) => {
  const ptx = join("//\n", ptxEntry("k").payload.subarray(0, -1));
  for (const code of [binaryFixture("cuda12.0-sm80.cubin"), fatbinOf("k"), ptx]) {
    expect(await read(join(prefix, code))).toEqual(await read(code));
  }
});

test("reads a CuPy file whose names come after its cubin", async () => {
  const code = binaryFixture("cuda12.0-sm80.cubin");
  const file = join(HASH, "\x93CUPYNE\0\x01\0\0\0", code, '["_Z1kIfEvPT_"]');
  expect(await read(file)).toEqual(await read(code));
});

test("says that a CuPy file has no code", async () => {
  const { problems } = await read(join(HASH, NAMES));
  expect(problems).toEqual([expect.stringContaining("binary/unreadable: this CuPy file")]);
});

test("reads fatbins that follow each other, with zeros between", async () => {
  const bytes = join(fatbinOf("a"), new Uint8Array(24), fatbinOf("b"));
  expect(await read(bytes)).toEqual({ kernels: ["a", "b"], problems: [] });
});

test("finds a fatbin at any distance from the start of the data", async () => {
  for (const distance of [56, 57, 63, 64, 570, 575, 576, 4668]) {
    const bytes = pack.elf([section(".rodata", "x".repeat(distance), fatbinOf("k"))]);
    expect(await read(bytes)).toEqual({ kernels: ["k"], problems: [] });
  }
});

test("reads a member that is too large to hold, with its section table at its end", async () => {
  const falseStart = patched(fatbinOf("x").subarray(0, 16), 8, 4, 2 ** 31);
  const library = pack.elf([
    section(".nv_fatbin", fatbinOf("a")),
    section(".rodata", falseStart, new Uint8Array(20 * 2 ** 20), fatbinOf("b")),
  ]);
  expect(await read(pack.zip([section("l.so", library)]))).toEqual({
    kernels: ["l.so: a", "l.so: b"],
    problems: [],
  });
});

test("skips unlinked code only beside linked code", async () => {
  const unlinked = section("__nv_relfatbin", fatbinOf("a", "dropped"));
  expect((await read(pack.elf([unlinked]))).kernels).toEqual(["a", "dropped"]);
  const both = pack.elf([unlinked, section(".nv_fatbin", fatbinOf("a"))]);
  expect((await read(both)).kernels).toEqual(["a"]);
});

test("takes the count of sections from section 0 where the header has none", async () => {
  const cubin = binaryFixture("cuda12.0-sm80.cubin");
  const moved = patched(cubin, cubin.readUInt32LE(40) + 32, 4, cubin.readUInt16LE(60));
  expect(await query.bounds(patched(moved, 60, 2, 0))).toEqual(await query.bounds(cubin));
});

test("gives an entry's options to its PTX", async () => {
  const bytes = pack.fatbin([{ ...ptxEntry("k"), options: "-maxrregcount=32" }]);
  expect((await query.bounds(bytes)).kernels).toMatchObject([{ registerBudget: 32 }]);
});

test("lists LTO IR, and says that its kernels are left out", async () => {
  expect(await query.bounds(binaryFixture("lto.o"))).toMatchObject({
    contents: [{ image: "lto", arch: "sm_80", kernels: null }],
    diagnostics: [{ rule: "binary/unreadable", severity: "error" }],
  });
  expect(await read(join(pack.fatbin([LTO]), fatbinOf("k")))).toEqual({
    kernels: ["k"],
    problems: [expect.stringMatching(/^warning binary\/unreadable: .* LTO IR/)],
  });
});

test("says that a cubin in an unknown compression is left out", async () => {
  const [cubin] = entriesOfFixture("sm80-cubin-on-orin.fatbin");
  expect(await read(pack.fatbin([{ ...cubin, flags: 0x1000 }, ptxEntry("k")]))).toEqual({
    kernels: ["k"],
    problems: [expect.stringMatching(/^warning binary\/unreadable: .* compressed or hidden/)],
  });
});

test.each([
  ["ELF", pack.elf([section(".rodata", "text")])],
  ["PE", pack.coff([section(".rdata", "text")], "image")],
  ["an empty archive", join("!<arch>\n")],
  ["an empty zip", pack.zip([])],
  ["a wheel of Python", pack.zip([section("a.py", "pass")])],
])("says that there is no device code in %s", async (_, bytes) => {
  expect((await read(bytes)).problems).toEqual([
    expect.stringMatching(/^error binary\/no-device-code: this file has no device code/),
  ]);
});

test("applies the launch rules to a cubin", async () => {
  const cubin = binaryFixture("cuda13.2-sm90a.cubin");
  expect((await query.lint(cubin)).diagnostics).toEqual([]);
  const clusterAt = cubin.indexOf("043d0c0002000000", 0, "hex") + 4;
  expect((await query.lint(patched(cubin, clusterAt, 4, 32))).diagnostics).toMatchObject([
    { rule: expect.stringMatching(/^launch\/.*cluster/), image: "cubin", arch: "sm_90a" },
  ]);
});
