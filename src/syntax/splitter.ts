import type { Diagnostic } from "../text/diagnostic.js";
import { SIGNATURE_LENGTH } from "../text/sniff.js";
import { SourceText } from "../text/source-text.js";
import { FILE_START } from "../text/span.js";
import { notText } from "./bytes.js";
import { ChunkScanner } from "./chunk-scanner.js";
import { MAX_MODULE_LENGTH } from "./limits.js";
import type { ModuleText } from "./reader.js";
import { scanAll, type Mark } from "./scanner.js";
import type { TextBuffer } from "./text-buffer.js";

/**
 * Cuts a stream of text into modules. A module begins at a `Fatbin ptx code:` banner, or at a
 * `.version` when the one before has its own. Only the current module is held: its text is released
 * when the next one is asked for.
 */
export class Splitter<Chunk extends string | Uint8Array> {
  private readonly scanner = new ChunkScanner();
  private received = 0;
  /** From this offset in the stream on, the text is known to be ASCII with no NUL. */
  private cleanFrom = 0;
  private sniffed = false;
  private unreadable: Diagnostic | undefined;

  private marks: Mark[] = [];
  /** Where the current module starts: in the stream, and in lines and columns. */
  private offset = 0;
  private start = FILE_START;
  private joined = false;
  private opening: Mark["kind"] | undefined;

  constructor(private readonly buffer: TextBuffer<Chunk>) {}

  /** Whether the current module is past its limit. A line that has not ended is part of it. */
  get isOverLimit(): boolean {
    return this.received - this.offset > MAX_MODULE_LENGTH;
  }

  /** Whether the stream has turned out not to be text. */
  get isUnreadable(): boolean {
    return this.unreadable !== undefined;
  }

  *push(chunk: Chunk): Generator<ModuleText> {
    this.buffer.append(chunk);
    this.received += chunk.length;
    if (this.unreadable) return;
    if (!this.scanner.scan(chunk)) this.cleanFrom = this.received;
    if (this.sniffed || this.received >= SIGNATURE_LENGTH) yield* this.takeScanned();
  }

  *end(): Generator<ModuleText> {
    // What is over the limit stays one module, so that its reader says why reading stopped.
    if (!this.isOverLimit) {
      const closed = this.scanner.finish();
      yield* this.takeScanned();
      if (!this.unreadable && !closed) {
        const { offset } = this;
        const marks = scanAll(this.textOf(Infinity).toString(), true);
        [this.marks, this.opening] = [[], undefined];
        yield* this.take(marks.map((mark) => moved(mark, offset)));
      }
    }
    yield this.moduleOf(this.textOf(MAX_MODULE_LENGTH + 1));
  }

  private takeScanned(): Iterable<ModuleText> {
    if (!this.sniffed) this.unreadable = notText(this.textOf(SIGNATURE_LENGTH).toString());
    this.sniffed = true;
    return this.unreadable ? [] : this.take(this.scanner.takeMarks());
  }

  private *take(marks: readonly Mark[]): Generator<ModuleText> {
    for (const mark of marks) {
      const { kind, start } = mark;
      if (kind === "ptx banner" || kind === "version") {
        const continues = !this.opening || (this.opening === "ptx banner" && kind === "version");
        if (!continues) yield* this.cut(start - this.offset, kind === "version");
        this.opening = kind;
      }
      this.marks.push(moved(mark, -this.offset));
    }
  }

  private *cut(length: number, nextIsJoined: boolean): Generator<ModuleText> {
    const text = this.textOf(length);
    yield this.moduleOf(text);
    // Only now, since the module's reader may have counted most of its lines.
    this.start = text.positionAt(length);
    text.release();
    this.buffer.drop(length);
    this.marks = [];
    this.offset += length;
    this.joined = nextIsJoined;
  }

  private textOf(length: number): SourceText {
    const { content } = this.buffer;
    const part =
      typeof content === "string" ? content.slice(0, length) : content.subarray(0, length);
    return new SourceText(part, this.start, this.cleanFrom <= this.offset, this.offset);
  }

  private moduleOf(text: SourceText): ModuleText {
    const { marks, joined, unreadable } = this;
    return { text, marks, allowsBanners: true, joined, unreadable };
  }
}

function moved({ kind, start, end }: Mark, by: number): Mark {
  return { kind, start: start + by, end: end + by };
}
