import picomatch from "picomatch";

/** A pattern that names a folder also matches everything below it. */
export function pathMatcher(patterns: readonly string[]): (path: string) => boolean {
  return picomatch(
    patterns.flatMap((pattern) => [pattern, `${pattern}/**`]),
    { dot: true },
  );
}
