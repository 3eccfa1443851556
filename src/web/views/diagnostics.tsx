import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import type { RuleInfo } from "../../lint/rule.js";
import { withoutParameters } from "../../names/shorten.js";
import type { Location, ReportedEdit } from "../../input/file-result.js";
import { describeSource, hasLine, insideOf } from "../../report/pretty.js";
import type { SurveyOverview } from "../../queries/overview.js";
import type { Severity, Fix } from "../../text/diagnostic.js";
import { groupBy } from "../../text/group.js";
import { printable } from "../../text/phrase.js";
import { Card } from "../parts/card.js";
import { showCount, showCounted } from "../parts/numbers.js";
import { Empty } from "../parts/placeholder.js";
import { sentence } from "../parts/prose.js";
import { Status, type Tone } from "../parts/status.js";
import { hrefTo, toKernel, type Route, amendRoute } from "../state/route.js";
import type { OpenPackage } from "../state/use-file.js";
import { applyIn, Editor, selectIn } from "./editor.js";

interface Props {
  readonly file: OpenPackage;
  readonly route: Route;
  readonly isHidden: boolean;
  readonly onEdit: (text: string) => void;
}

/** What a diagnostic can do in the editor. Absent if there is none. */
type Editing =
  | {
      readonly goTo: (location: Location) => void;
      readonly apply: (fix: Fix<ReportedEdit>) => void;
    }
  | undefined;

/** What `lint` finds, beside the editor if the text can be edited. */
export function Diagnostics({
  file: { overview, text, isTooLong },
  route,
  isHidden,
  onEdit,
}: Props): VNode {
  const area = useRef<HTMLTextAreaElement>(null);
  const { diagnostics, errors, warnings, omitted, rules } = overview;
  const editing: Editing =
    text === undefined
      ? undefined
      : {
          goTo: (to) => selectIn(area.current!, to),
          apply: (fix) => applyIn(area.current!, text, fix),
        };
  // In the route, so that Back finds the groups as they were.
  const toggled = route.toggled.split(",").filter(Boolean);
  const startsOpen = diagnostics.length <= PAGE;
  const setOpen = (id: string, isOpen: boolean): void =>
    amendRoute({
      toggled: [
        ...toggled.filter((other) => other !== id),
        ...(isOpen === startsOpen ? [] : [id]),
      ].join(),
    });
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
            <p class="muted">
              Headers, calls and variables are checked. Other instructions are not.
            </p>
          </Empty>
        ) : (
          [...groupBy(errorsFirst, ({ rule }) => rule)].map(([id, own]) => (
            <Group
              key={id}
              rule={rules[id]!}
              diagnostics={own}
              isOpen={startsOpen !== toggled.includes(id)}
              onOpen={(isOpen) => setOpen(id, isOpen)}
              editing={editing}
            />
          ))
        )}
        {isTooLong && text === undefined && (
          <p class="card-foot">There is no editor, because the text has over 1 MB.</p>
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
  readonly onOpen: (isOpen: boolean) => void;
  readonly editing: Editing;
}

function Group({ rule, diagnostics, isOpen, onOpen, editing }: GroupProps): VNode {
  const [count, setCount] = useState(PAGE);
  const { severity } = diagnostics[0]!;
  return (
    <details
      class="rule-group"
      open={isOpen}
      onToggle={({ currentTarget: { open } }) => open !== isOpen && onOpen(open)}
    >
      <summary>
        <Status tone={toneOf(severity)}>{showCounted(diagnostics.length, severity)}</Status>{" "}
        <span class="rule">{rule.id}</span> <span class="muted">{sentence(rule.summary)}</span>
      </summary>
      <p class="explanation">
        <b>Rule:</b> {sentence(rule.explanation)}
      </p>
      <ol>
        {diagnostics.slice(0, count).map((diagnostic) => (
          <Diagnostic diagnostic={diagnostic} editing={editing} />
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
  editing,
}: {
  readonly diagnostic: GroupProps["diagnostics"][number];
  readonly editing: Editing;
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
        <Place location={diagnostic} editing={editing} />
        {source && <span class="muted">{describeSource(source)}</span>}
      </div>
      <p>{sentence(message)}</p>
      <Excerpt location={diagnostic} />
      {editing && diagnostic.fixes && (
        <div class="fixes">
          {diagnostic.fixes.map((fix) => (
            <button class="button" onClick={() => editing.apply(fix)}>
              {sentence(fix.title)}
            </button>
          ))}
        </div>
      )}
      {related.map((other) => (
        <>
          <p>
            {sentence(other.message)} <Place location={other} editing={editing} />
          </p>
          <Excerpt location={other} />
        </>
      ))}
    </li>
  );
}

function Place({
  location,
  editing,
}: {
  readonly location: Location;
  readonly editing: Editing;
}): VNode {
  const text = [insideOf(location), hasLine(location) && `line ${location.line}`]
    .filter(Boolean)
    .join(", ");
  return editing ? (
    <button class="link" onClick={() => editing.goTo(location)}>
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
