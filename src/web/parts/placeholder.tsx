import type { ComponentChildren, VNode } from "preact";
import { Icon } from "./icon.js";
import { sentence } from "./prose.js";
import type { Tone } from "./status.js";

interface Props {
  readonly tone: Tone;
  readonly title: string;
  readonly children?: ComponentChildren;
}

/** Says why there is nothing to show. */
export function Empty({ tone, title, children }: Props): VNode {
  return (
    <div class={`empty ${tone}`} role={tone === "bad" ? "alert" : "status"}>
      <Icon name={tone} />
      <h2>{title}</h2>
      {children}
    </div>
  );
}

/** In the place of an answer that has not come, or that failed. */
export function Unanswered({ error }: { readonly error: string | undefined }): VNode {
  if (error === undefined) {
    return (
      <p class="working" role="status" aria-busy="true">
        Working…
      </p>
    );
  }
  return (
    <Empty tone="bad" title="There is no answer">
      <p>{sentence(error)}</p>
    </Empty>
  );
}
