// Paths with `/` in them, as a folder's files have on every system.

/** Without `.` and `..`. A path that leaves its folder keeps its `..`, and so names no file in it. */
export function normalized(path: string): string {
  const parts: string[] = [];
  for (const part of path.split(/[/\\]+/)) {
    if (part === ".." && (parts.at(-1) ?? "..") !== "..") parts.pop();
    else if (part !== ".") parts.push(part);
  }
  return parts.join("/");
}

/** With its last `/`, or empty. */
export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

export function fileNameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** A path as it is meant in the file `from`. */
export function beside(from: string, path: string): string {
  return normalized(/^(?:[a-z]:)?[/\\]/i.test(path) ? path : folderOf(from) + path).replace(
    /(?<=.)\/$/,
    "",
  );
}
