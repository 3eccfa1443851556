import { decode, windowsOf, type Chunk } from "../text/chunk.js";
import type { Diagnostic } from "../text/diagnostic.js";
import { positionAt } from "../text/position.js";
import { Rope } from "../text/rope.js";
import { FILE_START } from "../text/span.js";
import { notText, SNIFF_LENGTH } from "./bytes.js";
import { MAX_MODULE_LENGTH } from "./limits.js";
import type { ModuleText } from "./reader.js";
import { scanAll, Scanner, type Mark } from "./scanner.js";

/**
 * Cuts a stream of text into modules. A module begins at a `Fatbin ptx code:` banner, or at a
 * `.version` when the one before has its own. Only the text of the current module is held.
 */
export class Splitter {
  private readonly scanner = new Scanner();
  /** Text not yet scanned: a line whose end has not come. */
  private carry = "";
  private sniffed = false;
  private refusal: Diagnostic | undefined;

  private text = new Rope();
  private marks: Mark[] = [];
  /** Where the current module starts: in the stream, and in lines and columns. */
  private offset = 0;
  private start = FILE_START;
  private joined = false;
  private opening: Mark["kind"] | undefined;

  /**
   * Whether the current module is past its limit, so that more text would only waste memory. A line
   * that has not ended counts as part of it.
   */
  get isOverfull(): boolean {
    return this.text.length > MAX_MODULE_LENGTH;
  }

  *push(chunk: Chunk): Generator<ModuleText> {
    this.text.append(chunk);
    if (this.refusal) return;
    for (const window of windowsOf(chunk)) this.scanLines(decode(window));
    if (this.sniffed || this.text.length >= SNIFF_LENGTH) yield* this.takeScanned();
  }

  *end(): Generator<ModuleText> {
    // What is overfull stays one module, so that its reader says why the text was not read on.
    if (!this.isOverfull) {
      this.scanner.scan(this.carry);
      yield* this.takeScanned();
      if (!this.refusal && !this.scanner.finish()) {
        [this.marks, this.offset, this.opening] = [[], 0, undefined];
        yield* this.take(scanAll(this.text.slice(), true));
      }
    }
    yield this.moduleOf(this.text);
  }

  private scanLines(text: string): void {
    const firstEnd = text.indexOf("\n") + 1;
    const lastEnd = text.lastIndexOf("\n") + 1;
    if (lastEnd > 0) {
      // Only the first line is joined to the carry; the rest is never copied.
      this.scanner.scan(this.carry + text.slice(0, firstEnd));
      this.scanner.scan(text.slice(firstEnd, lastEnd));
      this.carry = "";
    }
    this.carry += text.slice(lastEnd);
  }

  private takeScanned(): Iterable<ModuleText> {
    if (!this.sniffed) this.refusal = notText(this.text.slice(0, SNIFF_LENGTH));
    this.sniffed = true;
    return this.refusal ? [] : this.take(this.scanner.marks.splice(0));
  }

  private *take(marks: readonly Mark[]): Generator<ModuleText> {
    for (const { kind, start, end } of marks) {
      if (kind === "banner" || kind === "version") {
        const continues = !this.opening || (this.opening === "banner" && kind === "version");
        if (!continues) yield* this.cut(start - this.offset, kind === "version");
        this.opening = kind;
      }
      this.marks.push({ kind, start: start - this.offset, end: end - this.offset });
    }
  }

  private *cut(length: number, nextIsJoined: boolean): Generator<ModuleText> {
    const text = new Rope(this.text.piecesIn(0, length));
    yield this.moduleOf(text);
    // Only now, since the module's reader may have counted most of its lines.
    this.start = positionAt(text, this.start, length);
    this.text = new Rope(this.text.piecesIn(length));
    this.marks = [];
    this.offset += length;
    this.joined = nextIsJoined;
  }

  private moduleOf(text: Rope): ModuleText {
    const { marks, start, joined, refusal } = this;
    return { text, marks, start, inContainer: true, joined, refusal };
  }
}
