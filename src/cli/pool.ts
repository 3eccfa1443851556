import { availableParallelism } from "node:os";
import { join } from "node:path";
import type { Pool as Workers } from "workerpool";
import type { Opened, Pool, Request, Task } from "../input/open.js";

/** Each thread holds the largest image that it has opened, which for NCCL has over 100 MB. */
const MAX_THREADS = 4;

/** Threads that start with the first job. */
export class WorkerPool implements Pool {
  readonly size = Math.min(availableParallelism(), MAX_THREADS);
  private workers: Promise<Workers> | undefined;

  async open(task: Task, requests: readonly Request[]): Promise<Opened[][]> {
    // The build puts the worker beside the command's bundle.
    this.workers ??= import("workerpool").then(({ pool }) =>
      pool(join(__dirname, "worker.cjs"), { maxWorkers: this.size, workerType: "thread" }),
    );
    // A payload that is a part of a larger buffer has to be copied.
    const transfer = requests.flatMap(({ images }) =>
      images.flatMap((each) => {
        const payload = each && "payload" in each.image && each.image.payload;
        return payload && payload.length === payload.buffer.byteLength ? payload.buffer : [];
      }),
    );
    return (await (await this.workers).exec("open", [task, requests], { transfer })) as Opened[][];
  }

  async close(): Promise<void> {
    await (await this.workers)?.terminate(true);
  }
}
