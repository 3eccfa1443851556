import type { VNode } from "preact";
import { printable } from "../../text/phrase.js";
import { Icon } from "../parts/icon.js";
import { OpenButton } from "../parts/open-button.js";
import { sentence } from "../parts/prose.js";
import { Callout } from "../parts/status.js";
import type { Source } from "../worker/protocol.js";

interface Props {
  readonly failure: { readonly name: string; readonly message: string } | undefined;
  readonly onOpen: (source: Source) => void;
  readonly onPaste: () => void;
  readonly onExample: () => void;
}

const FEATURES = [
  ["Where it runs", "Which kernels load on each GPU and driver, and how to get the missing ones."],
  ["Kernels", "Registers, spills, shared memory and occupancy, for any launch."],
  ["Size", "Where the bytes go, and which build flag would save them."],
  ["Diagnostics", "What ptxas would refuse in the headers, with the line and the reason."],
] as const;

/** The first screen. */
export function Start({ failure, onOpen, onPaste, onExample }: Props): VNode {
  return (
    <main class="start">
      <h1>Will this CUDA code run on your GPU?</h1>
      <p class="lead">
        Open an environment, a wheel, a library or PTX to find out. You need no CUDA toolkit.
      </p>
      {failure && (
        <div role="alert">
          <Callout tone="bad">
            <strong>Cannot read {printable(failure.name)}.</strong> {sentence(failure.message)}
          </Callout>
        </div>
      )}
      <div class="drop-zone">
        <Icon name="file" />
        <p class="drop-title">Drop files or a folder here</p>
        <p class="formats">.whl .so .dll .a .o .fatbin .cubin .ptx</p>
        <div class="actions">
          <OpenButton label="Choose files" isPrimary onOpen={onOpen} />
          <OpenButton label="Choose a folder" takesFolder onOpen={onOpen} />
          <button class="button" onClick={onPaste}>
            Paste PTX
          </button>
          <button class="button" onClick={onExample}>
            Try an example
          </button>
        </div>
      </div>
      <p class="privacy">
        <Icon name="lock" /> The files stay on your computer. This page cannot use the network.
      </p>
      <dl class="features">
        {FEATURES.map(([title, text]) => (
          <div>
            <dt>{title}</dt>
            <dd>{text}</dd>
          </div>
        ))}
      </dl>
    </main>
  );
}
