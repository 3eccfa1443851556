import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import type { RuleInfo } from "../../lint/rule.js";
import { withoutParameters } from "../../names/shorten.js";
import type { Location } from "../../input/file-result.js";
import { describeSource, hasLine, insideOf } from "../../report/pretty.js";
import type { SurveyOverview } from "../../queries/overview.js";
import type { Severity } from "../../text/diagnostic.js";
import { groupBy } from "../../text/group.js";
import { printable } from "../../text/phrase.js";
import { Card } from "../parts/card.js";
import { showCount, showCounted } from "../parts/numbers.js";
import { Empty } from "../parts/placeholder.js";
import { Prose } from "../parts/prose.js";
import { Status, type Tone } from "../parts/status.js";
import { hrefTo, toKernel } from "../state/route.js";
import type { OpenPackage } from "../state/use-file.js";
import { Editor, selectIn } from "./editor.js";

interface Props {
  readonly file: OpenPackage;
  readonly isHidden: boolean;
  readonly onEdit: (text: string) => void;
}

/** Moves the editor's selection. Absent if there is no editor. */
type GoTo = ((location: Location) => void) | undefined;

/** What `lint` finds, beside the editor if the text can be edited. */
export function Diagnostics({ file: { overview, text }, isHidden, onEdit }: Props): VNode {
  const area = useRef<HTMLTextAreaElement>(null);
  const { diagnostics, errors, warnings, omitted, rules } = overview;
  const goTo: GoTo = text === undefined ? undefined : (to) => selectIn(area.current!, to);
  const errorsFirst = diagnostics.toSorted(
    (a, b) => Number(b.severity === "error") - Number(a.severity === "error"),
  );
  const isBlank = text?.trim() === "";
  const summary = `${showCounted(errors, "error")}, ${showCounted(warnings, "warning")}`;
  return (
    <div class={text === undefined ? "diagnostics" : "diagnostics columns"} hidden={isHidden}>
      {text !== undefined && (
        <Editor area={area} text={text} marks={isBlank ? [] : diagnostics} onEdit={onEdit} />
      )}
      <Card title="Diagnostics" aside={<span role="status">{!isBlank && summary}</span>}>
        {isBlank ? (
          <Empty tone="unknown" title="Nothing to check yet">
            <p class="muted">Paste or type PTX. It is checked as you edit it.</p>
          </Empty>
        ) : diagnostics.length === 0 ? (
          <Empty tone="good" title="No errors or warnings">
            <p class="muted">Headers are checked. Instructions are not.</p>
          </Empty>
        ) : (
          [...groupBy(errorsFirst, ({ rule }) => rule)].map(([id, own]) => (
            <Group
              key={id}
              rule={rules.get(id)!}
              diagnostics={own}
              isOpen={diagnostics.length <= PAGE}
              goTo={goTo}
            />
          ))
        )}
        {omitted && <p class="card-foot">{showCount(omitted)} more are not shown.</p>}
      </Card>
    </div>
  );
}

/** How many diagnostics of a rule are shown at a time. */
const PAGE = 10;

interface GroupProps {
  readonly rule: RuleInfo;
  readonly diagnostics: SurveyOverview["diagnostics"];
  readonly isOpen: boolean;
  readonly goTo: GoTo;
}

function Group({ rule, diagnostics, isOpen, goTo }: GroupProps): VNode {
  const [count, setCount] = useState(PAGE);
  const { severity } = diagnostics[0]!;
  return (
    <details class="rule-group" open={isOpen}>
      <summary>
        <Status tone={toneOf(severity)}>{showCounted(diagnostics.length, severity)}</Status>{" "}
        <span class="rule">{rule.id}</span>{" "}
        <span class="muted">
          <Prose text={rule.summary} />
        </span>
      </summary>
      <p class="explanation">
        <b>Rule:</b> <Prose text={rule.explanation} />
      </p>
      <ol>
        {diagnostics.slice(0, count).map((diagnostic) => (
          <Diagnostic diagnostic={diagnostic} goTo={goTo} />
        ))}
      </ol>
      {diagnostics.length > count && (
        <button class="card-foot" onClick={() => setCount(count + 5 * PAGE)}>
          Show more of the other {showCount(diagnostics.length - count)}
        </button>
      )}
    </details>
  );
}

function toneOf(severity: Severity): Tone {
  return severity === "error" ? "bad" : "warning";
}

function Diagnostic({
  diagnostic,
  goTo,
}: {
  readonly diagnostic: GroupProps["diagnostics"][number];
  readonly goTo: GoTo;
}): VNode {
  const { severity, message, related = [], key, kernel, demangled = kernel, source } = diagnostic;
  return (
    <li class={`diagnostic ${toneOf(severity)}`}>
      <div class="diagnostic-head">
        {key !== undefined && (
          <a class="mono kernel-link" href={hrefTo(toKernel(key))} title={demangled}>
            {printable(withoutParameters(demangled!))}
          </a>
        )}
        <Place location={diagnostic} goTo={goTo} />
        {source && <span class="muted">{describeSource(source)}</span>}
      </div>
      <p>
        <Prose text={message} />
      </p>
      <Excerpt location={diagnostic} />
      {related.map((other) => (
        <>
          <p>
            <Prose text={other.message} /> <Place location={other} goTo={goTo} />
          </p>
          <Excerpt location={other} />
        </>
      ))}
    </li>
  );
}

function Place({ location, goTo }: { readonly location: Location; readonly goTo: GoTo }): VNode {
  const text = [insideOf(location), hasLine(location) && `line ${location.line}`]
    .filter(Boolean)
    .join(", ");
  return goTo ? (
    <button class="link" onClick={() => goTo(location)}>
      {text}
    </button>
  ) : (
    <span class="muted">{text}</span>
  );
}

function Excerpt({ location: { excerpt, line } }: { readonly location: Location }): VNode | null {
  if (!excerpt || excerpt.before + excerpt.marked + excerpt.after === "") return null;
  return (
    <pre class="excerpt">
      <span class="muted">{line}</span>
      <span>
        {excerpt.before}
        <mark>{excerpt.marked || " "}</mark>
        {excerpt.after}
      </span>
    </pre>
  );
}
