import { TYPE_BYTES } from "../../../grammar/keywords.js";
import type { ListedParameter } from "../../model/kernel.js";
import { quote } from "../../text/phrase.js";
import { UsageError } from "../../text/usage-error.js";

/** A parameter from `kernelsOf` or from `bounds`. Older JSON has no `ptr` and no `length`. */
export type KernelArgument = Omit<ListedParameter, "ptr" | "length"> &
  Partial<Pick<ListedParameter, "ptr" | "length">>;

/** What the host needs to know of a kernel to pass its arguments. */
export interface KernelArguments {
  readonly params: readonly KernelArgument[];
  readonly paramBytes: number | null;
}

/**
 * What a header says of a value. `signed` and `unsigned` are only how the type is spelled:
 * compilers write `.u32` for an `int`. `bits` may be any number, and `bytes` is usually a struct.
 */
export type ValueClass = "pointer" | "signed" | "unsigned" | "float" | "bits" | "bytes";

export interface ValueType {
  readonly class: ValueClass;
  readonly elementBytes: number;
  /** The elements of an array, counting each lane of a vector. Null for a scalar. */
  readonly count: number | null;
}

export interface IndexedParameter {
  /** Its place in the header, from 0. */
  readonly index: number;
  readonly param: KernelArgument;
}

export interface ParameterField extends IndexedParameter, ValueType {
  readonly kind: "parameter";
  readonly offset: number;
  readonly size: number;
}

/** A gap left by alignment or, in a cubin, by a `.hidden` parameter. */
export interface PaddingField {
  readonly kind: "padding";
  readonly offset: number;
  readonly size: number;
}

export type ArgumentField = ParameterField | PaddingField;

export interface ArgumentLayout {
  /** In order. Together they cover each byte once. */
  readonly fields: readonly ArgumentField[];
  /** The size to give the driver. Unlike a C struct's, it is not rounded up to an alignment. */
  readonly bytes: number;
}

/** The buffer that `CU_LAUNCH_PARAM_BUFFER_POINTER` takes. */
export function argumentLayout({ params, paramBytes }: KernelArguments): ArgumentLayout {
  if (paramBytes === null) throw architectureNeeded();
  const fields: ArgumentField[] = [];
  let end = 0;
  const padTo = (offset: number): void => {
    if (offset > end) fields.push({ kind: "padding", offset: end, size: offset - end });
  };
  for (const [index, param] of params.entries()) {
    const { offset, size } = param;
    if (size === 0) continue;
    if (offset === null) throw architectureNeeded();
    if (offset < end || offset + size > paramBytes) {
      throw new UsageError(
        `${showParameter({ index, param })} is at bytes ${offset} to ${offset + size}, but only ` +
          `${end} to ${paramBytes} are free. The kernel's data is damaged; build it again`,
      );
    }
    padTo(offset);
    fields.push({ kind: "parameter", index, param, offset, size, ...valueTypeOf(param) });
    end = offset + size;
  }
  padTo(paramBytes);
  return { fields, bytes: paramBytes };
}

function architectureNeeded(): UsageError {
  return new UsageError(
    "the offsets of this kernel's parameters depend on the architecture. Give one, such as `sm_90`",
  );
}

/** The host gives no value for a `.hidden` parameter, nor for an opaque one, which has no bytes. */
export function isPassed({ param }: IndexedParameter): boolean {
  return param.size > 0 && !param.hidden;
}

const CLASS_BY_LETTER: Readonly<Record<string, ValueClass>> = {
  s: "signed",
  u: "unsigned",
  f: "float",
};

const SCALAR_BYTES = [1, 2, 4, 8];

export function valueTypeOf({ type, offset, size, ptr, length }: KernelArgument): ValueType {
  const bytes: ValueType = { class: "bytes", elementBytes: 1, count: size };
  const scalar = (spelled: ValueClass): ValueType => {
    // ptxas allows `.ptr` on any type, even on one that cannot hold an address.
    const isAddress = ptr && spelled !== "float" && (size === 4 || size === 8);
    return { class: isAddress ? "pointer" : spelled, elementBytes: size, count: null };
  };
  if (type === null) {
    // A cubin has no types, but a scalar is always aligned to its size.
    return SCALAR_BYTES.includes(size) && (offset ?? 0) % size === 0 ? scalar("bits") : bytes;
  }
  const spelled = CLASS_BY_LETTER[type.charAt(0)] ?? "bits";
  const elementBytes = TYPE_BYTES[type] / (type.endsWith("x2") ? 2 : 1);
  if (!length && size === elementBytes) return scalar(spelled);
  return spelled === "bits" && elementBytes <= 1
    ? bytes
    : { class: spelled, elementBytes, count: size / elementBytes };
}

/** Longer names repeat the kernel's mangled name, and tell no more than the index does. */
const LONGEST_USEFUL_NAME = 32;

/** "parameter 2 (`count`)", for a message. */
export function showParameter({ index, param: { name } }: IndexedParameter): string {
  const isUseful = name !== null && name.length <= LONGEST_USEFUL_NAME && !name.startsWith("_Z");
  return isUseful ? `parameter ${index} (${quote(name)})` : `parameter ${index}`;
}

/** `.u32`, `.b8[24]` or `.u64 .ptr`. Null for a cubin's parameter. */
export function showType({ type, size, ptr, length }: KernelArgument): string | null {
  if (type === null) return null;
  const elements = size / TYPE_BYTES[type];
  return `.${type}${length || elements > 1 ? `[${elements}]` : ""}${ptr ? " .ptr" : ""}`;
}
