import { isatty } from "node:tty";
import { writeFully } from "./descriptor.js";

const BUFFER_BYTES = 2 ** 18;

/** Standard output or standard error. After a failed write it drops the rest, and the work goes on. */
export class Output {
  readonly isTerminal: boolean;
  private buffer: Buffer | undefined;
  private closed = false;

  constructor(
    private readonly descriptor: number,
    private readonly onFailure: (failure: unknown) => void,
  ) {
    this.isTerminal = isatty(descriptor);
  }

  /** Only for a terminal: making the stream of a pipe would make the pipe non-blocking. */
  private get terminal(): NodeJS.WriteStream {
    return this.descriptor === 1 ? process.stdout : process.stderr;
  }

  get width(): number {
    return (this.isTerminal && this.terminal.columns) || 80;
  }

  write(data: string | Uint8Array): void {
    if (this.closed || data.length === 0) return;
    // A Windows console needs the stream, which converts from UTF-8.
    if (this.isTerminal) return void this.terminal.write(data);
    try {
      writeFully(this.descriptor, typeof data === "string" ? this.encode(data) : data);
    } catch (failure) {
      this.closed = true;
      // A reader that has gone, as `head` does, wants no more. That is not a failure.
      if ((failure as NodeJS.ErrnoException).code !== "EPIPE") this.onFailure(failure);
    }
  }

  private encode(text: string): Uint8Array {
    if (3 * text.length > BUFFER_BYTES) return Buffer.from(text);
    this.buffer ??= Buffer.allocUnsafeSlow(BUFFER_BYTES);
    return this.buffer.subarray(0, this.buffer.write(text));
  }
}
