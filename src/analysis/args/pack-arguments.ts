import { isRecord, requireArgument } from "../../text/argument.js";
import { counted } from "../../text/phrase.js";
import { UsageError } from "../../text/usage-error.js";
import {
  argumentLayout,
  isPassed,
  showParameter,
  showType,
  type KernelArguments,
  type ParameterField,
  type ValueClass,
} from "./argument-layout.js";

/**
 * The value of one kernel parameter. A typed array gives the parameter's own bytes, so it suits
 * every parameter. A pointer is a device address, as a bigint or a number.
 */
export type ArgumentValue = number | bigint | boolean | ArrayBufferView;

/**
 * The buffer that `CU_LAUNCH_PARAM_BUFFER_POINTER` takes: exactly `kernel.paramBytes` bytes,
 * little-endian, with zeros for padding.
 *
 * @param kernel A kernel from `kernelsOf` or `query.bounds`.
 * @param values One for each parameter, except the `.hidden` and the opaque ones.
 * @throws TypeError if a value has the wrong type. That includes a plain number where the kernel
 * does not say whether it takes an integer or a float: for a `.b32`, or in a cubin.
 * @throws UsageError for a wrong count, size or range, or if the offsets need an architecture.
 */
export function packArguments(
  kernel: KernelArguments,
  values: readonly ArgumentValue[],
): Uint8Array {
  const isKernel =
    isRecord(kernel) && Array.isArray(kernel.params) && kernel.paramBytes !== undefined;
  requireArgument(isKernel, "kernel", "a kernel from `kernelsOf` or `query.bounds`", kernel);
  requireArgument(Array.isArray(values), "values", "a list", values);
  const { fields, bytes } = argumentLayout(kernel);
  const passed = fields.filter((field) => field.kind === "parameter").filter(isPassed);
  if (values.length !== passed.length) {
    throw new UsageError(
      `the kernel takes ${counted(passed.length, "argument")}, but \`values\` has ${values.length}`,
    );
  }
  const buffer = new Uint8Array(bytes);
  for (const [position, field] of passed.entries()) {
    buffer.set(bytesOf(values[position], field, `values[${position}]`), field.offset);
  }
  return buffer;
}

interface Accepted {
  /** By `typeof`. */
  readonly types: readonly string[];
  readonly expected: string;
}

const INTEGER: Accepted = {
  types: ["number", "bigint", "boolean"],
  expected: "a number, a bigint, a boolean or a typed array",
};

const ACCEPTED: Readonly<Record<ValueClass, Accepted>> = {
  pointer: { types: ["number", "bigint"], expected: "a device address, as a bigint or a number" },
  signed: INTEGER,
  unsigned: INTEGER,
  float: { types: ["number"], expected: "a number or a typed array" },
  bits: { types: ["bigint", "boolean"], expected: "a typed array, a bigint or a boolean" },
  bytes: { types: [], expected: "a typed array" },
};

function bytesOf(value: unknown, field: ParameterField, name: string): Uint8Array {
  if (ArrayBuffer.isView(value)) return viewedBytes(value, field, name);
  const valueClass = field.count === null ? field.class : "bytes";
  if (valueClass === "bits" && typeof value === "number") throw ambiguous(value, field, name);
  const { types, expected } = ACCEPTED[valueClass];
  requireArgument(types.includes(typeof value), name, `${expected} for ${show(field)}`, value);
  const bits =
    valueClass === "float"
      ? floatBits(value as number, field, name)
      : integerBits(value as number | bigint | boolean, field, name);
  return Uint8Array.from({ length: field.size }, (_, at) =>
    Number((bits >> BigInt(8 * at)) & 255n),
  );
}

function viewedBytes(view: ArrayBufferView, field: ParameterField, name: string): Uint8Array {
  if (view.byteLength === field.size) {
    return new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
  }
  throw new UsageError(
    `\`${name}\` has ${counted(view.byteLength, "byte")}, but ${show(field)} takes ${field.size}` +
      (field.size === 8 ? ". For a pointer, pass the device address, not the data" : ""),
  );
}

/** For a value of each size, the typed arrays that tell an integer from a float. */
const TYPED_ARRAYS: Readonly<Record<number, (value: number) => string>> = {
  1: () => "a `Uint8Array` of its bits",
  2: () => "a `Uint16Array` of its bits",
  4: (value) => `\`Float32Array.of(${value})\``,
  8: (value) => `\`Float64Array.of(${value})\``,
};

function ambiguous(value: number, field: ParameterField, name: string): TypeError {
  const float = TYPED_ARRAYS[field.size]?.(value) ?? "a typed array";
  return new TypeError(
    `\`${name}\` is a plain number, but ${show(field)} may be an integer or a float. ` +
      `Pass a typed array or a bigint: ${float} for a float` +
      (Number.isSafeInteger(value) ? `, or \`${value}n\` for an integer` : ""),
  );
}

function integerBits(
  value: number | bigint | boolean,
  field: ParameterField,
  name: string,
): bigint {
  if (typeof value === "number" && !Number.isSafeInteger(value)) {
    throw new UsageError(
      Number.isInteger(value)
        ? `\`${name}\` is ${value}, which is too large to be exact as a number. Pass a bigint`
        : `\`${name}\` must be a whole number for ${show(field)}, but it is ${value}`,
    );
  }
  // Compilers write `.u32` for an `int`, so both the signed and the unsigned range are valid.
  const width = BigInt(8 * field.size);
  const [least, most] = [-(1n << (width - 1n)), (1n << width) - 1n];
  const integer = BigInt(value);
  if (integer >= least && integer <= most) return integer;
  throw new UsageError(
    `\`${name}\` must be from ${least} to ${most} for ${show(field)}, but it is ${value}`,
  );
}

function floatBits(value: number, field: ParameterField, name: string): bigint {
  const { bitsOf, overflow } = FLOATS[field.size]!;
  if (Number.isFinite(value) && Math.abs(value) >= overflow) {
    throw new UsageError(
      `\`${name}\` is ${value}, which is too large for ${show(field)}. ` +
        `Pass a smaller number, or \`Infinity\``,
    );
  }
  return BigInt(bitsOf(value));
}

interface FloatFormat {
  readonly bitsOf: (value: number) => number | bigint;
  /** The least magnitude that rounds to infinity. */
  readonly overflow: number;
}

const FLOATS: Readonly<Record<number, FloatFormat>> = {
  2: { bitsOf: halfBits, overflow: 2 ** 16 - 2 ** 4 },
  4: {
    bitsOf: (value) => new Uint32Array(Float32Array.of(value).buffer)[0]!,
    overflow: 2 ** 128 - 2 ** 103,
  },
  8: {
    bitsOf: (value) => new BigUint64Array(Float64Array.of(value).buffer)[0]!,
    overflow: Infinity,
  },
};

/** IEEE 754 binary16, rounded to nearest, ties to even. Node 20 has no `Float16Array`. */
function halfBits(value: number): number {
  if (Number.isNaN(value)) return 0x7e00;
  const sign = value < 0 || Object.is(value, -0) ? 0x8000 : 0;
  const magnitude = Math.abs(value);
  if (magnitude === Infinity) return sign | 0x7c00;
  let exponent = -14;
  while (magnitude >= 2 ** (exponent + 1)) exponent++;
  const exact = magnitude / 2 ** (exponent - 10);
  const significand = exact % 1 === 0.5 ? 2 * Math.round(exact / 2) : Math.round(exact);
  // The leading 1 carries into the exponent field. A subnormal has none, so its field stays 0.
  return sign | (((exponent + 14) << 10) + significand);
}

/** "parameter 2 (`count`) of type `.u32`" */
function show(field: ParameterField): string {
  const type = showType(field.param);
  return `${showParameter(field)} of ${type ? `type \`${type}\`` : "a cubin"}`;
}
