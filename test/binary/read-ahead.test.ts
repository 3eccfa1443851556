import { closeSync, cpSync, openSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { setTimeout } from "node:timers/promises";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { query } from "../../src/index.js";
import { ByteSource } from "../../src/binary/byte-source.js";
import { readCubin } from "../../src/binary/cubin.js";
import { Decompressor } from "../../src/binary/decompress.js";
import { fatbinsIn, type FatbinEntry } from "../../src/binary/fatbin.js";
import { Expansion } from "../../src/binary/limits.js";
import { binaryFixture, encoded, ptxEntry } from "../support/entries.js";
import { folderWith, shell } from "../support/shell.js";
import { pack } from "./read.js";

const CUBINS = [
  { kind: "cubin", sm: 52, payload: binaryFixture("cuda12.9-sm52.cubin") },
  { kind: "cubin", sm: 90, payload: binaryFixture("cuda13.2-sm90a.cubin") },
] as const;

/** About 13 MB, with both encodings and a cut cubin now and then. */
const LIBRARY = pack.elf([
  {
    name: ".nv_fatbin",
    bytes: Buffer.concat(
      Array.from({ length: 600 }, (_, index) => {
        const images = CUBINS.map((cubin) =>
          index % 97 === 96 ? { ...cubin, payload: cubin.payload.subarray(0, 900) } : cubin,
        );
        return pack.fatbin(
          [...images, ptxEntry(`k${index}`)].map((entry) =>
            encoded(entry, index % 3 ? "zstd" : "lz4"),
          ),
        );
      }),
    ),
  },
]);

const hasCores = availableParallelism() > 1;

function run(command, cwd, cli = "$CLI") {
  const { status, stdout } = shell(
    `NODE_DEBUG=worker "$NODE" "${cli}" ${command} lib.so --format json >out 2>log
     status=$?; grep -c "create new worker" log; exit $status`,
    { cwd },
  );
  return { status, threads: Number(stdout), json: JSON.parse(readFileSync(`${cwd}/out`, "utf8")) };
}

test.each([
  ["bounds", query.bounds],
  ["lint", query.lint],
] as const)("%s gives with a second thread what its query gives with one", async (command, ask) => {
  const expected = await ask(LIBRARY, { file: "lib.so" });
  expect(expected.diagnostics.filter(({ rule }) => rule === "binary/damaged")).toHaveLength(12);
  expect(run(command, folderWith({ "lib.so": LIBRARY }))).toEqual({
    status: 1,
    threads: hasCores ? 1 : 0,
    json: [expected],
  });
});

test("no thread starts when most images are passed over", () => {
  const { threads, json } = run("bounds --gpu A100", folderWith({ "lib.so": LIBRARY }));
  expect(threads).toBe(0);
  expect(json[0].kernels).toHaveLength(600);
});

test("a thread that fails changes no answer", async () => {
  const cwd = folderWith({ "lib.so": LIBRARY });
  cpSync("dist", `${cwd}/dist`, { recursive: true });
  rmSync(`${cwd}/dist/parts/read-ahead-thread.cjs`);
  expect(run("lint", cwd, "dist/cli.cjs")).toMatchObject({
    status: 1,
    json: [await query.lint(LIBRARY, { file: "lib.so" })],
  });
});

test("the thread hands over the cubin of the entry that is asked for, and no other", async ({
  skip,
}) => {
  skip(!hasCores);
  const cwd = folderWith({ "lib.so": LIBRARY });
  // The class finds its thread beside its own bundle.
  cpSync("dist/parts", `${cwd}/parts`, { recursive: true });
  const outfile = `${cwd}/read-ahead.cjs`;
  await build({ entryPoints: ["src/cli/read-ahead.ts"], bundle: true, platform: "node", outfile });
  const { ReadAhead } = createRequire(outfile)(outfile);

  const source = ByteSource.of(LIBRARY);
  const expansion = new Expansion(source.size);
  const decompressor = new Decompressor(expansion);
  const descriptor = openSync(`${cwd}/lib.so`, "r");
  const ahead = new ReadAhead(descriptor, source.size);
  let taken = 0;
  for await (const entries of fatbinsIn({ source, onlyFatbins: false }, expansion)) {
    for (const entry of entries as FatbinEntry[]) {
      const offset = source.offsetOf(entry.payload);
      const cubin = await ahead.take(entry, offset);
      // Nothing waits for the thread, so it gets time to start.
      if (taken === 0) await setTimeout(10);
      if (!cubin) continue;
      taken++;
      expect(cubin).toEqual(await readCubin(await decompressor.payloadOf(entry)));
      expect(await ahead.take({ ...entry, size: entry.size + 1 }, offset)).toBeUndefined();
    }
  }
  await ahead.stop();
  closeSync(descriptor);
  expect(taken).toBeGreaterThan(0);
}, 60_000);
