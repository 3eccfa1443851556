import { availableParallelism } from "node:os";
import { join } from "node:path";
import type { MessagePort, Worker } from "node:worker_threads";
import type { Cubin } from "../binary/cubin.js";
import type { FatbinEntry } from "../binary/fatbin.js";
import { keyOf, type Counters, type CubinMessage, type Job } from "./read-ahead-messages.js";

/** This many images show whether the command wants most of them, or only those for one GPU. */
const MIN_IMAGES = 32;
/** With fewer bytes left than this, the file is done before a thread can help. */
const MIN_LEFT = 2 ** 23;

/**
 * Reads the compressed cubins of a large file on a second thread. The command never waits for it, and
 * reads for itself each cubin that is not ready, so the thread cannot change an answer.
 */
export class ReadAhead {
  private readonly descriptor: number;
  private readonly fileSize: number;
  private thread: Thread | undefined;
  /** The compressed images that the command has opened, and where the first of them is. */
  private readonly opened = { images: 0, bytes: 0, from: Infinity };

  constructor(descriptor: number, fileSize: number) {
    this.descriptor = descriptor;
    this.fileSize = fileSize;
  }

  async take(entry: FatbinEntry, offset: number): Promise<Cubin | undefined> {
    if (entry.encoding === "stored") return undefined;
    const { opened } = this;
    opened.images++;
    opened.bytes += entry.payload.size;
    opened.from = Math.min(opened.from, offset);
    if (!this.thread && this.isWorthAThread(offset + entry.payload.size)) {
      this.thread = new Thread(await import("node:worker_threads"), this.descriptor, this.fileSize);
    }
    return this.thread?.take(entry, offset);
  }

  /** After this, the descriptor can be closed. */
  async stop(): Promise<void> {
    await this.thread?.stop();
  }

  private isWorthAThread(reached: number): boolean {
    const { images, bytes, from } = this.opened;
    const wantsMost = images >= MIN_IMAGES && bytes > (reached - from) / 2;
    return wantsMost && this.fileSize - reached > MIN_LEFT && availableParallelism() > 1;
  }
}

/** It loads only when a thread starts, so that a small file does not pay for it. */
type WorkerThreads = typeof import("node:worker_threads");

class Thread {
  private readonly threads: WorkerThreads;
  private readonly port: MessagePort;
  private readonly worker: Worker | undefined;
  private readonly counters: Counters = {
    reached: new BigInt64Array(new SharedArrayBuffer(8)),
    queued: new Int32Array(new SharedArrayBuffer(4)),
  };
  private next: CubinMessage | undefined;

  constructor(threads: WorkerThreads, descriptor: number, fileSize: number) {
    const { port1, port2: port } = new threads.MessageChannel();
    this.threads = threads;
    this.port = port1;
    // If the thread cannot start or fails later, the command only takes longer.
    try {
      this.worker = new threads.Worker(join(__dirname, "parts/read-ahead-thread.cjs"), {
        workerData: { descriptor, fileSize, port, ...this.counters } satisfies Job,
        transferList: [port],
        // The default reserves so much address space that it ends the process under `ulimit -v`.
        resourceLimits: { codeRangeSizeMb: 16 },
      }).on("error", () => {});
    } catch {
      this.worker = undefined;
    }
  }

  take(entry: FatbinEntry, offset: number): Cubin | undefined {
    Atomics.store(this.counters.reached, 0, BigInt(offset));
    while ((this.next ??= this.receive()) && this.next.offset < offset) this.next = undefined;
    return this.next?.key === keyOf(entry, offset) ? this.next.cubin : undefined;
  }

  async stop(): Promise<void> {
    this.port.close();
    await this.worker?.terminate();
  }

  private receive(): CubinMessage | undefined {
    const received = this.threads.receiveMessageOnPort(this.port);
    const message = received?.message as CubinMessage | undefined;
    if (message) {
      Atomics.sub(this.counters.queued, 0, message.size);
      Atomics.notify(this.counters.queued, 0);
    }
    return message;
  }
}
