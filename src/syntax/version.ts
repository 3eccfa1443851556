/** Orders ISA versions, or toolkit versions, such as "8.7" and "12.10". */
export function compareVersions(a: string, b: string): number {
  return rank(a) - rank(b);
}

function rank(version: string): number {
  const dot = version.indexOf(".");
  return Number(version.slice(0, dot)) * 1000 + Number(version.slice(dot + 1));
}
