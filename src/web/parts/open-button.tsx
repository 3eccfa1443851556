import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { sourceOfFiles } from "../state/chosen-files.js";
import type { Source } from "../worker/protocol.js";

interface Props {
  readonly label: string;
  readonly isPrimary?: boolean;
  readonly takesFolder?: boolean;
  readonly onOpen: (source: Source) => void;
}

export function OpenButton({ label, isPrimary, takesFolder, onOpen }: Props): VNode {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button
        class={isPrimary ? "button primary" : "button"}
        onClick={() => input.current!.click()}
      >
        {label}
      </button>
      <input
        ref={input}
        type="file"
        hidden
        multiple
        {...(takesFolder && { webkitdirectory: true })}
        onChange={({ currentTarget }) => {
          const source = sourceOfFiles([...(currentTarget.files ?? [])]);
          // Or choosing the same file again would not be a change.
          currentTarget.value = "";
          if (source) onOpen(source);
        }}
      />
    </>
  );
}
