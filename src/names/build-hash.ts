/** `<length>_GLOBAL__N__<hash>_<length of file>_<file>_<more>`, and the like for a lambda's scope. */
const LOCAL_SCOPE = /(\d?)(\d\d)(_GLOBAL__N_|_INTERNAL)_[\da-f]{8}_(\d+)_/g;

/**
 * A mangled name without the hashes that nvcc gives to anonymous namespaces and static functions.
 * They change with each build, and no caller writes them. A namespace keeps its file's name.
 */
export function withoutBuildHashes(symbol: string): string {
  const name = withoutPrefix(symbol);
  let [result, copied] = ["", 0];
  for (const match of name.matchAll(LOCAL_SCOPE)) {
    const { 0: head, 1: third = "", 2: two = "", 3: marker, 4: fileLength, index } = match;
    if (index < copied) continue;
    const start = index + third.length + two.length;
    const fileEnd = index + head.length + Number(fileLength);
    // A third digit belongs to the name before, unless two are too few to reach past the file.
    const length = start + Number(two) >= fileEnd ? two : third + two;
    result += `${name.slice(copied, start - length.length)}${marker}(${name.slice(index + head.length, fileEnd)})`;
    copied = start + Number(length);
  }
  return result + name.slice(copied);
}

/** `<length>THRUST_300001_SM_800_900_NS`, and CUB's like it: a version, and each architecture of the build. */
const BUILD_NAMESPACE = /(\d\d)(THRUST|CUB|_V)_\d{6}_/g;

/** As `withoutBuildHashes`, and the same for any list of architectures. */
export function buildlessName(symbol: string): string {
  const name = withoutBuildHashes(symbol);
  let [result, copied] = ["", 0];
  for (const { 1: length, 2: library, index } of name.matchAll(BUILD_NAMESPACE)) {
    if (index < copied) continue;
    result += `${name.slice(copied, index)}${library}()`;
    copied = index + 2 + Number(length);
  }
  return result + name.slice(copied);
}

/** What stays of a kernel's name when its source file is renamed too. */
export function stableName(symbol: string): string {
  return buildlessName(symbol).replace(/(_GLOBAL__N_|_INTERNAL)\([^)]*\)/g, "$1()");
}

/** A path without what changes between releases: `lib/libk.so.13`, `k-1a2b3c4d.so`, `_C.cpython-312-x86_64.so`. */
export function withoutVersion(path: string): string {
  return path.replace(
    /(?<=\.so)(?:\.\d+)+|[-.][\da-f]{8}(?=\.)|\.(?:cpython-|cp\d)[^./]*|[-_]v?\d+(?:\.\d+)+[^-/]*?(?=-|\/|\.[a-z]+(?:\.[a-z]+)?$|$)/g,
    "",
  );
}

/** With -rdc, nvcc puts a file's hash, and its length, before the name of a static function. */
export function withoutPrefix(name: string): string {
  const prefix = /^__nv_static_(\d+)_/.exec(name);
  return prefix ? name.slice(prefix[0].length + Number(prefix[1]) + 1) : name;
}
