import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { SurveyOverview } from "../../queries/overview.js";
import { formatOf } from "../../text/sniff.js";
import { Client } from "../worker/client.js";
import type { Opened, Source } from "../worker/protocol.js";
import { resetRoute, type RouteChange } from "./route.js";

export interface OpenFile {
  readonly client: Client;
  readonly opened: Opened;
  /** Set for PTX that the user can edit. */
  readonly text: string | undefined;
  /** Set for PTX that is too large for that. */
  readonly isTooLong: boolean;
  /** Why the editor's latest text could not be read. The rest is then of the text before it. */
  readonly failure?: string;
}

/** The package that a view is about. */
export interface OpenPackage extends OpenFile {
  readonly index: number;
  readonly overview: SurveyOverview;
}

export type FileState =
  | { readonly kind: "none" }
  | { readonly kind: "reading"; readonly name: string; readonly share: number | undefined }
  | { readonly kind: "failed"; readonly name: string; readonly message: string }
  | { readonly kind: "open"; readonly file: OpenFile };

export interface FileControl {
  readonly state: FileState;
  /** `route` is where the new file opens. `isUnsaved` is for text that is nowhere else. */
  readonly open: (source: Source, route?: RouteChange, isUnsaved?: boolean) => void;
  /** Reads the open text again, while its old answers stay on the screen. */
  readonly edit: (text: string) => void;
  readonly close: () => void;
}

/** A text area with more than this is too slow to type in. */
const MAX_EDITED_BYTES = 1_000_000;
const LINT_DELAY_MS = 150;

/** The one file that the page shows. Each file gets a new worker, so a bad one harms no other. */
export function useFile(): FileControl {
  const [state, setState] = useState<FileState>({ kind: "none" });
  const current = useRef<{ client: Client; isUnsaved: boolean; timer?: number } | undefined>(
    undefined,
  );
  useLayoutEffect(() => {
    window.onbeforeunload = (event) => {
      if (current.current?.isUnsaved) event.preventDefault();
    };
  }, []);

  const read = (client: Client, source: Source, edited?: string): void => {
    const isTooLong = isPtxFile(source) && source.size > MAX_EDITED_BYTES;
    Promise.all([client.ask("read", source), edited ?? editableText(source)]).then(
      ([opened, text]) => setState({ kind: "open", file: { client, opened, text, isTooLong } }),
      ({ message }: Error) =>
        setState((last) =>
          last.kind === "open"
            ? { ...last, file: { ...last.file, failure: message } }
            : { kind: "failed", name: nameOf(source), message },
        ),
    );
  };
  /** Gives false if the user keeps the open text. */
  const close = (): boolean => {
    if (
      current.current?.isUnsaved &&
      !confirm("The PTX in the editor is not saved anywhere. Discard it?")
    ) {
      return false;
    }
    clearTimeout(current.current?.timer);
    current.current?.client.close();
    current.current = undefined;
    setState({ kind: "none" });
    return true;
  };

  return {
    state,
    open(source, route, isUnsaved = false) {
      if (!close()) return;
      if (route) resetRoute(route);
      setState({ kind: "reading", name: nameOf(source), share: undefined });
      const client = new Client((share) =>
        setState((last) => (last.kind === "reading" ? { ...last, share } : last)),
      );
      current.current = { client, isUnsaved };
      read(client, source);
    },
    edit(text) {
      const own = current.current;
      if (!own || state.kind !== "open") return;
      own.isUnsaved = text.trim() !== "";
      clearTimeout(own.timer);
      own.timer = setTimeout(
        () => read(own.client, new File([text], state.file.opened.file), text),
        LINT_DELAY_MS,
      );
    },
    close,
  };
}

function nameOf(source: Source): string {
  return "base64" in source ? "the report" : source.name;
}

function isPtxFile(source: Source): source is File {
  return source instanceof File && source.name.endsWith(".ptx");
}

async function editableText(source: Source): Promise<string | undefined> {
  if (!isPtxFile(source) || source.size > MAX_EDITED_BYTES) return undefined;
  const bytes = new Uint8Array(await source.arrayBuffer());
  return formatOf(bytes) ? undefined : new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
}
