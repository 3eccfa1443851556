import type { RefObject, VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Location, ReportedDiagnostic, ReportedEdit } from "../../input/file-result.js";
import type { Fix } from "../../text/diagnostic.js";
import type { Span } from "../../text/span.js";
import { applySplices } from "../../text/splice.js";
import { Card } from "../parts/card.js";
import { Icon } from "../parts/icon.js";

interface Props {
  readonly area: RefObject<HTMLTextAreaElement | null>;
  /** Only the first value counts. After it, the editor is ahead of what has been read. */
  readonly text: string;
  readonly marks: readonly ReportedDiagnostic[];
  readonly onEdit: (text: string) => void;
}

const LINE_HEIGHT = 20;

/** A text area with line numbers, and a mark on each line that has a diagnostic. */
export function Editor({ area, text, marks, onEdit }: Props): VNode {
  const [draft, setDraft] = useState(text);
  const [scrollTop, setScrollTop] = useState(0);

  useLayoutEffect(() => {
    if (text === "") area.current!.focus();
  }, []);

  const onInput = (next: string): void => {
    setDraft(next);
    onEdit(next);
  };
  // Only the lines on the screen get a number.
  const first = Math.floor(scrollTop / LINE_HEIGHT) + 1;
  const count = Math.min(draft.split("\n").length - first + 1, screen.height / LINE_HEIGHT + 2);
  return (
    <Card
      title="PTX"
      aside={
        <button class="link" onClick={() => command(area.current!, "undo")}>
          Undo
        </button>
      }
    >
      <div class="editor" style={{ lineHeight: `${LINE_HEIGHT}px` }}>
        <div class="gutter" aria-hidden="true">
          <div style={{ marginTop: `${-(scrollTop % LINE_HEIGHT)}px` }}>
            {Array.from({ length: count }, (_, index) => (
              <LineNumber line={first + index} marks={marks} />
            ))}
          </div>
        </div>
        <textarea
          ref={area}
          aria-label="PTX text"
          placeholder="Paste PTX here"
          wrap="off"
          spellcheck={false}
          autocapitalize="off"
          value={draft}
          onInput={({ currentTarget }) => onInput(currentTarget.value)}
          onScroll={({ currentTarget }) => setScrollTop(currentTarget.scrollTop)}
        />
      </div>
    </Card>
  );
}

function LineNumber({ line, marks }: Pick<Props, "marks"> & { readonly line: number }): VNode {
  const severities = marks.filter((mark) => mark.line === line).map(({ severity }) => severity);
  const tone = severities.includes("error") ? "bad" : severities[0] && "warning";
  return (
    <div class={tone}>
      {tone && <Icon name={tone} />}
      {line}
    </div>
  );
}

/** Selects the text of a diagnostic, and scrolls to it. */
export function selectIn(area: HTMLTextAreaElement, location: Location): void {
  const { start, end } = spanIn(area.value, location);
  area.focus();
  area.setSelectionRange(start, end);
  area.scrollTop = location.line * LINE_HEIGHT - area.clientHeight / 2;
}

/** Applies a fix as one step that can be undone. `text` is what the fix was made for. */
export function applyIn(
  area: HTMLTextAreaElement,
  text: string,
  { edits }: Fix<ReportedEdit>,
): void {
  // A text area has only LF. If the user has typed on, new fixes are on their way.
  const withLf = (of: string): string => of.replace(/\r\n?/g, "\n");
  if (area.value !== withLf(text)) return;
  const splices = edits
    .map((edit) => ({ ...spanIn(area.value, edit), text: withLf(edit.text) }))
    .sort((a, b) => a.start - b.start);
  const [start, end] = [splices[0]!.start, splices.at(-1)!.end];
  const fixed = applySplices(area.value.slice(0, end), splices).slice(start);
  area.setSelectionRange(start, end);
  command(area, fixed ? "insertText" : "delete", fixed);
}

/** This is the only way into the browser's own history of edits. */
function command(
  area: HTMLTextAreaElement,
  name: "insertText" | "delete" | "undo",
  text?: string,
): void {
  area.focus();
  document.execCommand(name, false, text);
}

/** A location counts its columns in bytes, and a text area in UTF-16 units. */
function spanIn(text: string, { line, column, endLine, endColumn }: Location): Span {
  const lines = text.split("\n");
  const offsetOf = (number: number, bytes: number): number => {
    const before = new TextEncoder().encode(lines[number - 1]).subarray(0, bytes - 1);
    const above = lines.slice(0, number - 1).reduce((sum, { length }) => sum + length + 1, 0);
    return above + new TextDecoder("utf-8", { ignoreBOM: true }).decode(before).length;
  };
  return { start: offsetOf(line, column), end: offsetOf(endLine, endColumn) };
}
