import { fixModule } from "../../lint/fix.js";
import { type Settings, settingsForEditing } from "../../lint/settings.js";
import { formatSplices } from "../../syntax/format.js";
import { stopsReading } from "../../syntax/reader-rules.js";
import type { Edit } from "../../text/diagnostic.js";
import type { Splice } from "../../text/splice.js";
import type { Part } from "./document.js";

/** What `format` would change. */
export function formatting(parts: readonly Part[]): Edit[] {
  return editsOf(parts, ({ module }) => formatSplices(module));
}

/** What `lint --fix` would change. */
export function safeFixing(parts: readonly Part[], settings: Settings): Edit[] {
  return editsOf(parts, ({ module, source }) => {
    const fixed = fixModule(module, settingsForEditing(module, settings));
    return [{ start: 0, end: source.length, text: fixed.module.text.toString() }];
  });
}

/** Each is cut down to what differs, so that an editor keeps its cursor and its marks. */
function editsOf(parts: readonly Part[], splicesOf: (part: Part) => readonly Splice[]): Edit[] {
  if (parts.some(({ module }) => module.diagnostics.some(stopsReading))) return [];
  return parts.flatMap((part) =>
    splicesOf(part).flatMap(({ start, end, text }) => {
      const old = part.source.slice(start, end);
      if (old === text) return [];
      // By whole lines, since a line end or a character may be two units.
      const [was, is] = [old, text].map((each) => each.split(/(?<=\n)/)) as [string[], string[]];
      let [first, last] = [0, 0];
      const shorter = Math.min(was.length, is.length);
      while (first < shorter && was[first] === is[first]) start += was[first++]!.length;
      while (first + last < shorter && was.at(-1 - last) === is.at(-1 - last)) {
        end -= was.at(-++last)!.length;
      }
      return {
        span: part.inText({ start, end }),
        text: is.slice(first, is.length - last).join(""),
      };
    }),
  );
}
