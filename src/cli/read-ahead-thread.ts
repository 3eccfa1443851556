import { workerData } from "node:worker_threads";
import { BinaryError, orError } from "../binary/binary-error.js";
import { readCubin } from "../binary/cubin.js";
import { Decompressor } from "../binary/decompress.js";
import { fatbinsIn, type FatbinEntry } from "../binary/fatbin.js";
import { Expansion } from "../binary/limits.js";
import { keyOf, type CubinMessage, type Job } from "./read-ahead-messages.js";
import { fileSource } from "./spool.js";

// The other side of read-ahead.ts. It passes over damage, which the command finds and reports.

/** A cubin nearer than this to the command is left to it, so that the two do not read the same one. */
const LEAD = 2 ** 21;
/** These two limit the memory that the thread adds. */
const MAX_CUBIN = 2 ** 25;
const MAX_QUEUED = 2 ** 28;

function isWanted({ kind, encoding, payload, size }: FatbinEntry): boolean {
  const isCompressed = encoding === "lz4" || encoding === "zstd";
  return kind === "cubin" && isCompressed && Math.max(size, payload.size) <= MAX_CUBIN;
}

async function readAhead({ descriptor, fileSize, port, reached, queued }: Job): Promise<void> {
  const source = fileSource(descriptor, fileSize);
  const expansion = new Expansion(fileSize);
  const decompressor = new Decompressor(expansion);
  for await (const entries of fatbinsIn({ source, onlyFatbins: false }, expansion)) {
    if (entries instanceof BinaryError) continue;
    for (const entry of entries.filter(isWanted)) {
      for (let bytes; (bytes = Atomics.load(queued, 0)) > MAX_QUEUED;) {
        Atomics.wait(queued, 0, bytes);
      }
      const offset = source.offsetOf(entry.payload)!;
      if (offset < Number(Atomics.load(reached, 0)) + LEAD) continue;
      const cubin = await orError(async () => readCubin(await decompressor.payloadOf(entry)));
      if (cubin instanceof BinaryError) continue;
      Atomics.add(queued, 0, entry.size);
      const key = keyOf(entry, offset);
      port.postMessage({ key, offset, size: entry.size, cubin } satisfies CubinMessage);
    }
  }
}

void readAhead(workerData as Job);
