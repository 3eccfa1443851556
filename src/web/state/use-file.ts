import { useRef, useState } from "preact/hooks";
import type { SurveyOverview } from "../../survey/overview.js";
import { Client } from "../worker/client.js";
import type { Source } from "../worker/protocol.js";

export interface OpenFile {
  readonly client: Client;
  readonly overview: SurveyOverview;
  /** Set for PTX that the user can edit. */
  readonly text: string | undefined;
}

export type FileState =
  | { readonly kind: "none" }
  | { readonly kind: "reading"; readonly name: string; readonly share: number | undefined }
  | { readonly kind: "failed"; readonly name: string; readonly message: string }
  | { readonly kind: "open"; readonly file: OpenFile };

export interface FileControl {
  readonly state: FileState;
  readonly open: (source: Source) => void;
  readonly openText: (name: string, text: string) => void;
  /** Reads the open text again, while its old answers stay on the screen. */
  readonly edit: (text: string) => void;
  readonly close: () => void;
}

/** The one file that the page shows. Each file gets a new worker, so a bad one harms no other. */
export function useFile(): FileControl {
  const [state, setState] = useState<FileState>({ kind: "none" });
  const current = useRef<Client | undefined>(undefined);

  const read = (client: Client, source: Source, text?: string): void => {
    client.ask("read", source).then(
      (overview) => setState({ kind: "open", file: { client, overview, text } }),
      ({ message }: Error) => setState({ kind: "failed", name: nameOf(source), message }),
    );
  };
  const close = (): void => {
    current.current?.close();
    setState({ kind: "none" });
  };
  const open = (source: Source, text?: string): void => {
    close();
    const name = nameOf(source);
    setState({ kind: "reading", name, share: undefined });
    current.current = new Client((bytes) =>
      setState((last) =>
        last.kind === "reading" && source instanceof File
          ? { ...last, share: bytes / source.size }
          : last,
      ),
    );
    read(current.current, source, text);
  };
  return {
    state,
    open,
    openText: (name, text) => open(new File([text], name), text),
    edit(text) {
      if (state.kind !== "open") return;
      read(state.file.client, new File([text], state.file.overview.file), text);
    },
    close,
  };
}

function nameOf(source: Source): string {
  return source instanceof File ? source.name : "the report";
}
