import type { Answer, Asked, Question, Reply, Request } from "./protocol.js";

interface Waiting {
  readonly resolve: (answer: Answer<Question>) => void;
  readonly reject: (failure: Error) => void;
}

/** A blob, because a page that is opened from disk may not start a worker from a file. */
const WORKER_URL = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));

/** The page's side of one worker. */
export class Client {
  private readonly worker = new Worker(WORKER_URL);
  private readonly waiting = new Map<number, Waiting>();
  private nextId = 0;

  constructor(onProgress: (share: number) => void) {
    this.worker.onmessage = ({ data: reply }: MessageEvent<Reply>): void => {
      if (reply.kind === "progress") return onProgress(reply.share);
      const { resolve, reject } = this.waiting.get(reply.id)!;
      this.waiting.delete(reply.id);
      if (reply.kind === "answer") resolve(reply.answer);
      else reject(new Error(reply.message));
    };
    this.worker.onerror = ({ message }): void => {
      // A worker that could not start gives no message.
      const failure = new Error(message || "the browser did not start the page's worker.");
      for (const { reject } of this.waiting.values()) reject(failure);
    };
  }

  ask<Q extends Question>(question: Q, asked: Asked<Q>, about = 0): Promise<Answer<Q>> {
    const request: Request<Q> = { id: this.nextId++, about, question, asked };
    return new Promise((resolve, reject) => {
      this.waiting.set(request.id, { resolve, reject });
      this.worker.postMessage(request);
    });
  }

  /** Stops all work and frees the survey. What was asked is never answered. */
  close(): void {
    this.worker.terminate();
  }
}
