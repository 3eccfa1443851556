import { TYPE_BYTES } from "../../../grammar/keywords.js";
import type { ListedKernel, ListedParameter } from "../../model/kernel.js";
import type { ParameterType } from "../../syntax/ast.js";

/** By the name that the demangler gives a type. A `char` has no sign of its own, and is left out. */
const TYPES: Readonly<Record<string, ParameterType>> = {
  float: "f32",
  double: "f64",
  bool: "u8",
  "signed char": "s8",
  "unsigned char": "u8",
  short: "s16",
  "unsigned short": "u16",
  int: "s32",
  "unsigned int": "u32",
  long: "s64",
  "unsigned long": "u64",
  "long long": "s64",
  "unsigned long long": "u64",
};

/**
 * A cubin records no types, and nvcc writes `.b32` or `.u32` for an `int`, but a C++ kernel's name has them.
 * A type is taken only if its size is the parameter's.
 */
export function withTypesFromName(kernel: ListedKernel, demangled: string): ListedKernel {
  const spelled = parameterTypes(demangled);
  if (spelled.length !== kernel.params.length) return kernel;
  const params = kernel.params.map((param, index): ListedParameter => {
    const name = spelled[index]!.replace(/ (?:const|volatile|restrict)$/g, "");
    const isPointer = name.endsWith("*");
    const type = isPointer ? "u64" : Object.hasOwn(TYPES, name) ? TYPES[name] : undefined;
    const isOpen = param.type === null || (/^[bus]\d/.test(param.type) && param.length === null);
    if (!type || !isOpen || TYPE_BYTES[type] !== param.size) return param;
    return { ...param, type, ptr: param.ptr ?? (isPointer ? { space: null, align: null } : null) };
  });
  return { ...kernel, params };
}

/** `["float*", "int"]` for `scale(float*, int)`. */
function parameterTypes(demangled: string): string[] {
  const types: string[] = [];
  if (!demangled.endsWith(")")) return types;
  for (let [at, end, depth] = [demangled.length - 2, demangled.length - 1, 0]; at >= 0; at--) {
    const character = demangled[at]!;
    if (depth === 0 && ",(".includes(character)) {
      types.unshift(demangled.slice(at + 1, end).trim());
      if (character === "(") return types;
      end = at;
    } else if (")>]}".includes(character)) depth++;
    else if ("(<[{".includes(character)) depth--;
  }
  return [];
}
