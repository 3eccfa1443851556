import picomatch from "picomatch";
import type { Search } from "./walk.js";

const OPTIONS = { dot: true } as const;

/** The folder in which a pattern starts, and what to look for there. Nothing if it is a plain path. */
export function globSearch(
  input: string,
  separator: string,
): ({ readonly root: string } & Pick<Search, "enters" | "takes">) | undefined {
  // On Windows a backslash separates folders, and elsewhere it escapes a character.
  const { isGlob, base, glob, prefix } = picomatch.scan(input.replaceAll(separator, "/"), {
    nonegate: true,
  });
  if (!isGlob) return undefined;
  const parts = glob.split("/");
  // From a `**`, or from braces with a `/` in them, any folder may lead to a match.
  const open = parts.findIndex((part) => /\*\*|[{(][^})]*$/.test(part));
  const folders = parts
    .slice(0, open < 0 ? -1 : open)
    .map((part) => picomatch(part || ".", OPTIONS));
  return {
    root: (prefix + base).replace(/\\(.)/g, "$1"),
    enters: (path) => path.split("/").every((name, depth) => folders[depth]?.(name) ?? open >= 0),
    takes: picomatch(glob, OPTIONS),
  };
}
