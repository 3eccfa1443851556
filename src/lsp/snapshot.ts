import { type Position, Range, type TextEdit } from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import type { Location, ReportedDiagnostic } from "../input/file-result.js";
import { type Cursor, cursorAt, isPtx, type Part, partsOf } from "../queries/editor/document.js";
import type { Edit } from "../text/diagnostic.js";
import type { Span } from "../text/span.js";
import { Project } from "./project.js";

/** In characters. A keystroke in a larger text would take a second. */
export const MAX_LENGTH = 20_000_000;

/** One version of a document, with what has been worked out for it. */
export class Snapshot {
  readonly project: Project;
  readonly version: number;
  /** A copy, since the open document changes in place. */
  readonly document: TextDocument;
  readonly parts: readonly Part[];
  private linted: Promise<readonly ReportedDiagnostic[]> | undefined;
  private lineStarts: number[] | undefined;

  constructor(open: TextDocument) {
    const { uri, languageId, version } = open;
    this.project = new Project(uri);
    this.version = version;
    this.document = TextDocument.create(uri, languageId, version, open.getText());
    // This finds the lines now, which would be most of the time of the first hover.
    this.document.positionAt(0);
    this.parts = this.isRead ? partsOf(open.getText()) : [];
  }

  get isTooLarge(): boolean {
    return this.document.getText().length > MAX_LENGTH;
  }

  diagnostics(): Promise<readonly ReportedDiagnostic[]> {
    if (!this.isRead) return Promise.resolve([]);
    return (this.linted ??= this.project
      .lint(this.document.getText())
      .then((result) => result?.diagnostics ?? []));
  }

  cursorAt(position: Position): Cursor | undefined {
    return cursorAt(this.parts, this.document.offsetAt(position));
  }

  readonly rangeOf = ({ start, end }: Span): Range =>
    Range.create(this.document.positionAt(start), this.document.positionAt(end));

  readonly editOf = ({ span, text }: Edit): TextEdit => ({
    range: this.rangeOf(span),
    newText: text,
  });

  /** For ptxas only LF ends a line, and for the protocol a lone CR does too. */
  rangeAt({ line, column, endLine, endColumn }: Location): Range {
    const text = this.document.getText();
    const starts = (this.lineStarts ??= [
      0,
      ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1),
    ]);
    return this.rangeOf({
      start: starts[line - 1]! + column - 1,
      end: starts[endLine - 1]! + endColumn - 1,
    });
  }

  private get isRead(): boolean {
    return !this.isTooLarge && isPtx(this.document.getText());
  }
}
