import { useLayoutEffect, useState } from "preact/hooks";
import type { Source } from "../worker/protocol.js";
import { sourceOfDrop, sourceOfFiles } from "./chosen-files.js";

interface Receivers {
  readonly onOpen: (source: Source) => void;
  readonly onText: (text: string) => void;
  /** With a file open, a stray paste must not replace it. */
  readonly takesPaste: boolean;
}

/** Takes what is dropped or pasted anywhere on the page. Returns whether a file is over it. */
export function useDropAndPaste({ onOpen, onText, takesPaste }: Receivers): boolean {
  const [isDragging, setDragging] = useState(false);
  useLayoutEffect(() => {
    const listeners = new AbortController();
    const on = <K extends keyof DocumentEventMap>(
      type: K,
      listener: (event: DocumentEventMap[K]) => void,
    ): void => document.addEventListener(type, listener, { signal: listeners.signal });

    on("dragover", (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setDragging(true);
    });
    on("dragleave", ({ relatedTarget }) => {
      if (!relatedTarget) setDragging(false);
    });
    on("drop", (event) => {
      setDragging(false);
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      sourceOfDrop(event.dataTransfer).then(
        (source) => source && onOpen(source),
        () => alert("A part of what was dropped cannot be read. Try choosing it with the button."),
      );
    });
    on("paste", ({ clipboardData, target }) => {
      if (!takesPaste || (target as Element).matches?.("input, textarea")) return;
      const [source, text] = [
        sourceOfFiles([...(clipboardData?.files ?? [])]),
        clipboardData?.getData("text/plain"),
      ];
      if (source) onOpen(source);
      else if (text) onText(text);
    });
    return () => listeners.abort();
  }, [takesPaste]);
  return isDragging;
}
