import { expect, test } from "vitest";
import { ByteSource } from "../../src/binary/byte-source.js";
import { DynamicFile } from "../../src/binary/dynamic.js";
import { readElf, SHT } from "../../src/binary/elf.js";
import { query } from "../../src/index.js";
import { checkBinary } from "../support/binary-invariants.js";
import { mutateBinary } from "../support/binary-mutations.js";
import { binaryFixture, encoded, ptxEntry } from "../support/entries.js";
import { join } from "../support/packer.js";
import { bytesOf } from "../support/ptx.js";
import { folderWith, jsonOf } from "../support/shell.js";
import { fatbinOf, objectOf, pack, patched, read } from "./read.js";

const CUBIN = binaryFixture("cuda12.0-sm80.cubin");
const MEMBERS = ["a", "b"].map((name) => ({ name: `${name}.o`, bytes: objectOf(name) }));
const STORED = pack.zip(MEMBERS, { stored: true });
const DIRECTORY = STORED.indexOf("PK\x01\x02");
const SECTIONS = [{ name: ".nv_fatbin", bytes: join(fatbinOf("a"), fatbinOf("b")) }];
const beside = (entry) => pack.fatbin([entry, ptxEntry("b")]);
const compressed = (encoding, size) => beside({ ...encoded(ptxEntry("a"), encoding), size });
const cubinEntry = (payload) => beside({ kind: "cubin", sm: 80, payload });
const nested = (depth) =>
  depth === 0 ? objectOf("k") : pack.zip([{ name: "z", bytes: nested(depth - 1) }]);

test.each([
  ["a cubin", CUBIN],
  ["a fatbin", fatbinOf("a", "b")],
  ["ELF", pack.elf(SECTIONS)],
  ["ELF with no section table", pack.elf(SECTIONS, { stripped: true })],
  ["a COFF object", pack.coff(SECTIONS, "object")],
  ["a PE image", pack.coff(SECTIONS, "image")],
  ["an archive", pack.ar(MEMBERS)],
  ["a zip", pack.zip(MEMBERS)],
  ["a zip in a zip", pack.zip([{ name: "in.zip", bytes: STORED }], { stored: true })],
])("reports each cut of %s", async (_, bytes) => {
  // The last byte of an archive may be padding.
  for (let size = bytes.length - 2; size >= 20; size -= size > 2000 ? 7 : 1) {
    const { problems } = await read(bytes.subarray(0, size));
    expect(problems.join(), `${size} bytes`).toContain("error binary/damaged");
  }
});

test("reads the whole images before a cut", async () => {
  const bytes = binaryFixture("libkernels.a");
  const { contents } = await query.bounds(
    bytes.subarray(0, bytes.indexOf("50ed55ba", 0, "hex") + 6000),
  );
  expect(contents).toMatchObject([
    { arch: "sm_80", kernels: 6 },
    { arch: "sm_90a", kernels: 6 },
  ]);
});

test.each([{}, { stored: true }, { zip64: true }])(
  "reads the members before the cut in a zip, and names the one that is cut: %j",
  async (options) => {
    const zip = pack.zip([...MEMBERS, { name: "c.cubin", bytes: CUBIN }], options);
    expect(await read(zip.subarray(0, zip.indexOf("PK\x01\x02") - 500))).toEqual({
      kernels: ["a.o: a", "b.o: b"],
      problems: [
        expect.stringMatching(/^c.cubin: error binary\/damaged: the zip file ends inside/),
        expect.stringMatching(/^error binary\/damaged: the zip directory/),
      ],
    });
  },
);

test("reads the images before the cut in a small deflated member, as the page does", async () => {
  const cut = binaryFixture("demo-1.0-py3-none-linux_x86_64.whl").subarray(0, 5000);
  const cwd = folderWith({ "cut.whl": cut });
  const { status, kernels } = await jsonOf("bounds cut.whl", { cwd });
  expect([status, kernels.length, (await read(cut)).kernels.length]).toEqual([1, 6, 6]);
});

test("names a member with an accent alike in a whole zip, a cut one, and an archive in one", async () => {
  const inner = pack.ar([{ name: "a.o", bytes: MEMBERS[0].bytes }]);
  const zip = pack.zip([{ name: "\xc3\xa9.a", bytes: inner }]);
  for (const bytes of [zip, zip.subarray(0, zip.indexOf("PK\x01\x02"))]) {
    expect((await read(bytes)).kernels).toEqual(["é.a/a.o: a"]);
  }
});

test("reads the fatbins before the cut in a large member of a zip, and reports it once", async () => {
  const sections = [SECTIONS[0], { name: ".data", bytes: new Uint8Array(2 ** 24) }];
  const zip = pack.zip([{ name: "k.so", bytes: pack.elf(sections) }], { stored: true });
  expect(await read(zip.subarray(0, 2 ** 23))).toEqual({
    kernels: ["k.so: a", "k.so: b"],
    problems: [expect.stringContaining("ends inside"), expect.stringContaining("directory")],
  });
});

test.each([
  ["LZ4 that is too short", compressed("lz4", 500), "b", /damaged: its lz4 data/],
  ["LZ4 that is too long", compressed("lz4", 5), "b", /damaged: its lz4 data/],
  ["zstd that is too short", compressed("zstd", 500), "b", /damaged: its zstd data/],
  ["zstd that is too long", compressed("zstd", 5), "b", /damaged: its zstd data/],
  ["a cubin that is not ELF", cubinEntry(join("text")), "b", /damaged: .* no valid ELF header/],
  ["a cubin of a new kind", cubinEntry(patched(CUBIN, 8, 1, 9)), "b", /unreadable: .* version 9/],
  [
    "a bad attribute",
    cubinEntry(patched(CUBIN, CUBIN.indexOf("031bff00", 0, "hex"), 1, 0)),
    "b",
    /damaged: an attribute/,
  ],
  ["junk between fatbins", join(pack.fatbin([]), "junk", fatbinOf("b")), "b", /something else/],
  ["a bad entry", join(patched(fatbinOf("a"), 20, 4, 0), fatbinOf("b")), "b", /entry is not valid/],
  [
    "a member whose first byte changed",
    patched(STORED, STORED.indexOf("\x7fELF"), 1, 0),
    "b.o: b",
    /^a.o: error binary\/damaged/,
  ],
  [
    "an encrypted member",
    patched(STORED, DIRECTORY + 8, 1, 1),
    "b.o: b",
    /unreadable: .*encrypted/,
  ],
  ["bzip2", patched(STORED, DIRECTORY + 10, 1, 12), "b.o: b", /unreadable: .* method 12/],
  ["a size of 0", patched(STORED, DIRECTORY + 24, 4, 0), "b.o: b", /damaged: .* wrong size/],
  ["a member that claims 100 MB", patched(STORED, DIRECTORY + 24, 4, 1e8), "b.o: b", /^a.o: error/],
  [
    "a count of members that is too low",
    patched(STORED, STORED.length - 14, 4, 0x10001),
    "a.o: a",
    /damaged: the zip directory/,
  ],
  ["an image of 4 GB", compressed("zstd", 2 ** 32), "b", /over-limit: .* limit for one piece/],
  ["an image of 900 MB", compressed("zstd", 9e8), "b", /over-limit: .* past its limit of 513 MB/],
])("reports %s, and reads the rest", async (_, bytes, kernel, problem) => {
  const { kernels, problems } = await read(bytes);
  expect(kernels).toContain(kernel);
  expect(problems).toContainEqual(expect.stringMatching(problem));
});

test("refuses a thin archive, and says why", async () => {
  expect((await read(join("!<thin>\n"))).problems).toEqual([
    expect.stringContaining("thin archive"),
  ]);
});

test("reads four levels of archives, and not five", async () => {
  expect(await read(nested(4))).toEqual({ kernels: ["z/z/z/z: k"], problems: [] });
  expect((await read(nested(5))).problems).toEqual([expect.stringContaining("binary/over-limit")]);
});

test("refuses a member that claims 4 GB before it inflates it", async () => {
  const zip = pack.zip([{ name: "k", bytes: join(fatbinOf("k"), new Uint8Array(2 ** 20)) }]);
  const claimed = patched(patched(zip, 22, 4, 4e9), zip.indexOf("PK\x01\x02") + 24, 4, 4e9);
  expect((await read(claimed)).problems).toEqual([expect.stringContaining("binary/over-limit")]);
});

test("refuses members that share their data", async () => {
  const bytes = join(fatbinOf("k"), new Uint8Array(2 ** 20));
  const { kernels, problems } = await read(
    pack.zip([{ name: "k", bytes }], { stored: true, copies: 5000 }),
  );
  expect(kernels).toEqual(["k: k"]);
  expect(problems).toEqual([expect.stringContaining("overlap")]);
});

test("refuses a table of a million sections", async () => {
  const object = objectOf("k");
  const counted = patched(patched(object, 60, 2, 0), object.readUInt32LE(40) + 32, 4, 1e6);
  const { problems } = await read(join(counted, new Uint8Array(64e6)));
  expect(problems).toEqual([expect.stringMatching(/over-limit: .* 1000000 sections/)]);
});

test("refuses a million empty fatbins", async () => {
  const { problems } = await read(Buffer.alloc(16e6, pack.fatbin([])));
  expect(problems).toEqual([expect.stringMatching(/over-limit: .* more than 500000/)]);
});

test("damaged binaries keep every invariant", async () => {
  for (let seed = 1; seed <= 1500; seed++) {
    await expect(checkBinary(mutateBinary(seed), seed), `seed ${seed}`).resolves.toBeUndefined();
  }
});

test("reads the ABI version that ptxas 13.3 writes with no calling convention, and no other", async () => {
  const cubin = binaryFixture("cuda13.2-sm75.cubin");
  expect(await read(patched(cubin, 8, 1, 2))).toEqual(await read(cubin));
  expect((await read(patched(cubin, 8, 1, 9))).problems[0]).toMatch(/unreadable.*ABI version 9/);
});

test("refuses dynamic symbols that all share one long name", async () => {
  const bytes = Buffer.from(bytesOf("answers/not-linked.so"));
  const { sections } = await readElf(ByteSource.of(bytes));
  const table = sections.findIndex(({ type }) => type === SHT.dynsym);
  // A thousand symbols in section 1, all of the first name, which has ten thousand letters.
  const symbols = Buffer.alloc(24_000, Buffer.alloc(24).fill(1, 6, 7));
  const parts = { [table]: symbols, [sections[table].link]: `${"a".repeat(1e4)}\0` };
  let file = bytes;
  for (const [index, part] of Object.entries(parts)) {
    const at = Number(file.readBigUInt64LE(40)) + 64 * Number(index);
    file.writeBigUInt64LE(BigInt(file.length), at + 24);
    file.writeBigUInt64LE(BigInt(part.length), at + 32);
    file = join(file, part);
  }
  const dynamic = await DynamicFile.open(ByteSource.of(file));
  await expect(dynamic.symbols()).rejects.toThrow("the names of the dynamic symbols overlap");
});
