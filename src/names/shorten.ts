import { clip } from "../text/phrase.js";

/** A demangled name without its parameter list, and without the `void` of a template. */
export function withoutParameters(name: string): string {
  let depth = 0;
  for (let at = name.length - 1; name.endsWith(")") && at >= 0; at--) {
    if (name[at] === ")") depth++;
    if (name[at] === "(" && --depth === 0) return withoutVoid(name.slice(0, at));
  }
  return name;
}

export function withoutVoid(name: string): string {
  return name.replace(/^void /, "");
}

/** The name with its template arguments left out from some depth on. */
export function collapseTemplates(name: string, keptDepth: number, mark = "<...>"): string {
  let [collapsed, copied, depth] = ["", 0, 0];
  for (const { 0: bracket, index } of name.matchAll(/[<>]/g)) {
    if (bracket === "<" && depth++ === keptDepth) {
      [collapsed, copied] = [collapsed + name.slice(copied, index) + mark, name.length];
    }
    if (bracket === ">" && --depth === keptDepth) copied = index + 1;
  }
  return collapsed + name.slice(copied);
}

/** A demangled name with only its namespaces and its own name: `ops::fill`. */
export function plainName(name: string): string {
  return collapseTemplates(withoutParameters(name), 0, "").replace(
    /\[abi:[^\]]*\]|::h[\da-f]{16}$/g,
    "",
  );
}

/** Without parameters, namespaces and inner template arguments: `fill<pair<...>, 128>`. */
export function localName(name: string): string {
  return collapseTemplates(withoutParameters(name), 1).replace(
    /(?:\(anonymous namespace\)|\b\w+)::(?!h[\da-f]{16}$)/g,
    "",
  );
}

/** As in `fft<(unsigned int)256>`. */
const LITERAL_TYPE = /\((?:unsigned |long |short )*(?:char|short|int|long)\)(?=-?\d)/g;

/** Drops the least useful parts of a name until it fits: parameters, namespaces, inner templates. */
export function shortenName(name: string, width: number): string {
  if (name.length <= width) return name;
  const bare = withoutParameters(name);
  if (bare.length <= width) return bare;
  const local = localName(name).replace(LITERAL_TYPE, "");
  if (local.length <= width) return local;
  if (local.indexOf("<") > 0) return clip(local, width).replace(/\.{4,}$/, "...");
  // A plain name may differ from its neighbours only at its end.
  const tail = Math.floor(width / 3);
  return clip(local, width - tail) + local.slice(-tail);
}
