import type { RefObject, VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Location, ReportedDiagnostic } from "../../input/file-result.js";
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
    <Card title="PTX" aside="Checked as you edit">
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
  const { line, endLine } = location;
  // An excerpt counts its columns as a text area does, and not in bytes.
  const { column, endColumn } = location.excerpt ?? location;
  const lines = area.value.split("\n");
  const startOf = (number: number): number =>
    lines.slice(0, number - 1).reduce((sum, { length }) => sum + length + 1, 0);
  area.focus();
  area.setSelectionRange(startOf(line) + column - 1, startOf(endLine) + endColumn - 1);
  area.scrollTop = line * LINE_HEIGHT - area.clientHeight / 2;
}
