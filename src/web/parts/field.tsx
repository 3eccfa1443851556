import type { VNode } from "preact";
import { amendRoute, type Route, type RouteChange, type RouteKey } from "../state/route.js";
import { useSettled } from "../state/use-settled.js";
import { sentence } from "./prose.js";

interface Props {
  readonly route: Route;
  readonly name: RouteKey;
  readonly label: string;
  readonly placeholder: string;
  readonly error: string | undefined;
  readonly suggestions?: readonly string[];
  /** The change to the route for a new value, if that is more than the value. */
  readonly changeFor?: (value: string) => RouteChange;
  /** For text that is pasted or finished: a change in the place of the field's own. */
  readonly changeForWhole?: (text: string) => RouteChange | undefined;
}

/** Half of a word is seldom valid, so an error waits for a pause in the typing. */
const ERROR_DELAY_MS = 600;

/** A text field whose value is a part of the route. */
export function Field({
  route,
  name,
  label,
  placeholder,
  error,
  suggestions,
  changeFor,
  changeForWhole,
}: Props): VNode {
  const id = `field-${name}`;
  const hasPaused = useSettled(route[name], ERROR_DELAY_MS) === route[name];
  const shown = hasPaused ? error : undefined;
  return (
    <div class={`field ${id}`}>
      <label for={id}>{label}</label>
      <input
        id={id}
        type="text"
        value={route[name]}
        placeholder={placeholder}
        list={suggestions && `${id}-list`}
        autocomplete="off"
        spellcheck={false}
        aria-invalid={shown !== undefined}
        aria-describedby={`${id}-error`}
        onPaste={(event) => {
          // The field would join the lines, and keep what it had.
          const change = changeForWhole?.(event.clipboardData?.getData("text/plain") ?? "");
          if (!change) return;
          event.preventDefault();
          amendRoute(change);
        }}
        onChange={({ currentTarget }) => amendRoute(changeForWhole?.(currentTarget.value) ?? {})}
        onInput={({ currentTarget: { value }, data }) => {
          // What is typed a key at a time is not complete yet.
          const whole = (data?.length ?? 0) > 1;
          amendRoute(
            (whole && changeForWhole?.(value)) || (changeFor?.(value) ?? { [name]: value }),
          );
        }}
      />
      <p id={`${id}-error`} class="field-error" aria-live="polite">
        {shown && sentence(shown)}
      </p>
      {suggestions && (
        <datalist id={`${id}-list`}>
          {suggestions.map((value) => (
            <option value={value} />
          ))}
        </datalist>
      )}
    </div>
  );
}
