import type { VNode } from "preact";
import { useEffect, useLayoutEffect } from "preact/hooks";
import { displayName } from "../report/pretty.js";
import { Icon } from "./parts/icon.js";
import { OpenButton } from "./parts/open-button.js";
import { toView, useRoute } from "./state/route.js";
import { ThemeContext, useTheme } from "./state/theme.js";
import { useDropAndPaste } from "./state/use-drop-and-paste.js";
import { useFile } from "./state/use-file.js";
import { Reading } from "./views/reading.js";
import { Start } from "./views/start.js";
import { Workspace } from "./views/workspace.js";
import type { Source } from "./worker/protocol.js";
import EXAMPLE from "./example.ptx";

const PASTED_NAME = "pasted.ptx";

/** `written` is the survey inside a written report. */
export function App({ written }: { readonly written: Source | undefined }): VNode {
  const { state, open, edit, close } = useFile();
  const route = useRoute();
  const [theme, switchTheme] = useTheme();
  const name = state.kind === "open" ? displayName(state.file.opened.file) : undefined;

  const onOpen = (source: Source): void => open(source, {});
  const onText = (text: string): void =>
    open(new File([text], PASTED_NAME), toView("diagnostics"), text !== "");
  const onExample = (): void => onOpen(new File([EXAMPLE], "example.ptx"));
  const isDragging = useDropAndPaste({
    onOpen,
    onText,
    takesPaste: state.kind === "open" ? state.file.text?.trim() === "" : state.kind !== "reading",
  });

  useLayoutEffect(() => {
    if (written) open(written);
  }, []);
  useEffect(() => {
    document.title = name ? `${name} - ptx-header` : "ptx-header";
  }, [name]);

  return (
    <ThemeContext.Provider value={theme}>
      <header class="top">
        <span class="brand">
          <Icon name="chip" /> <span>ptx-header</span>
        </span>
        {name && <h1 title={name}>{name}</h1>}
        <div class="top-actions">
          {name && <OpenButton label="Open" onOpen={onOpen} />}
          {name && (
            <button class="icon-button" aria-label="Close the file" title="Close" onClick={close}>
              <Icon name="close" />
            </button>
          )}
          <button
            class="icon-button"
            aria-label={`Use the ${theme === "dark" ? "light" : "dark"} theme`}
            title="Theme"
            onClick={switchTheme}
          >
            <Icon name={theme === "dark" ? "sun" : "moon"} />
          </button>
        </div>
      </header>
      {state.kind === "open" ? (
        <Workspace file={state.file} route={route} onEdit={edit} onOpen={onOpen} />
      ) : state.kind === "reading" ? (
        <Reading name={state.name} share={state.share} onCancel={close} />
      ) : (
        <Start
          failure={state.kind === "failed" ? state : undefined}
          onOpen={onOpen}
          onPaste={() => onText("")}
          onExample={onExample}
        />
      )}
      {isDragging && <div class="drop-cover">Drop files or a folder to read them</div>}
    </ThemeContext.Provider>
  );
}
