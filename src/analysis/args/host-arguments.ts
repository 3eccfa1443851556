import { requireArgument, requireString } from "../../text/argument.js";
import { counted, didYouMean, listed, listedBriefly, quote } from "../../text/phrase.js";
import { UsageError } from "../../text/usage-error.js";
import {
  isPassed,
  showParameter,
  showType,
  valueTypeOf,
  type IndexedParameter,
  type KernelArguments,
  type ValueClass,
} from "./argument-layout.js";

/** The type of a value that the host passes to a kernel. */
export interface HostArgument {
  /** As written: `ptr`, `f32`, `bytes24`. */
  readonly name: string;
  readonly kind: "pointer" | "integer" | "float" | "struct";
  readonly size: number;
}

type Signature = Pick<KernelArguments, "params">;

const SCALARS: readonly HostArgument[] = [
  { name: "ptr", kind: "pointer", size: 8 },
  { name: "bool", kind: "integer", size: 1 },
  ...["i", "u"].flatMap((sign) =>
    [1, 2, 4, 8].map((size): HostArgument => ({ name: sign + 8 * size, kind: "integer", size })),
  ),
  { name: "f16", kind: "float", size: 2 },
  { name: "bf16", kind: "float", size: 2 },
  { name: "f32", kind: "float", size: 4 },
  { name: "f64", kind: "float", size: 8 },
];

/** What C, PTX and Triton call these types, for suggestions. */
// prettier-ignore
const OTHER_SPELLINGS: readonly (readonly [RegExp, string])[] = [
  [/^(?:pointer|\*.*|.*\*)$/, "ptr"],
  [/^int$/, "i32"], [/^half$/, "f16"], [/^float$/, "f32"], [/^double$/, "f64"], [/^size_t$/, "u64"],
  [/^(?:int|\.?s)(\d+)(?:_t)?$/, "i$1"], [/^(?:uint|\.u)(\d+)(?:_t)?$/, "u$1"],
  [/^(b?)(?:float|fp|\.f)(\d+)$/, "$1f$2"],
];

/** Reads `"ptr,f32,bytes24"`, or the same as a list. An empty string means no arguments. */
export function parseHostArguments(list: string | readonly string[]): HostArgument[] {
  if (typeof list === "string") return list.trim() ? parseHostArguments(list.split(",")) : [];
  requireArgument(Array.isArray(list), "args", "a string or a list of strings", list);
  return list.map((word: unknown, position) => {
    requireString(`args[${position}]`, word);
    return parseHostArgument(word.trim(), position);
  });
}

function parseHostArgument(word: string, position: number): HostArgument {
  const scalar = SCALARS.find(({ name }) => name === word);
  if (scalar) return scalar;
  if (/^bytes[1-9]\d{0,8}$/.test(word)) {
    return { name: word, kind: "struct", size: Number(word.slice("bytes".length)) };
  }
  const problem = word
    ? `${quote(word)} is not an argument type${suggestion(word) || "."}`
    : `argument ${position} is empty.`;
  throw new UsageError(
    `${problem} Use ptr, bool, i8 to i64, u8 to u64, f16, bf16, f32, f64, ` +
      `or bytesN for a struct of N bytes`,
  );
}

function suggestion(word: string): string {
  const spelling = OTHER_SPELLINGS.find(([pattern]) => pattern.test(word));
  const struct = word.match(/[1-9]\d*$/)?.map((size) => `bytes${size}`) ?? [];
  const candidates = [...SCALARS.map(({ name }) => name), ...struct];
  return didYouMean(spelling ? word.replace(...spelling) : word, candidates);
}

export function argumentCountErrors(kernel: Signature, args: readonly HostArgument[]): string[] {
  const passed = passedParameters(kernel);
  if (args.length === passed.length) return [];
  const missing = passed.slice(args.length);
  const sentences = [
    `the kernel takes ${counted(passed.length, "argument")}; the launch passes ${args.length}.`,
    passed.length < kernel.params.length && "Hidden and opaque parameters take no argument.",
    missing.length > 0
      ? `Also pass ${listedBriefly(missing.map(showParameter), 3)}.`
      : `Remove ${counted(args.length - passed.length, "argument")}.`,
    missing.length > 0 &&
      missing.every(looksLikePointer) &&
      "If Triton built this kernel: it appends pointer parameters of its own, for scratch memory.",
  ];
  return [sentences.filter(Boolean).join(" ")];
}

function looksLikePointer({ param }: IndexedParameter): boolean {
  return valueTypeOf(param).class === "pointer" || (param.type === null && param.size === 8);
}

export function argumentSizeErrors(kernel: Signature, args: readonly HostArgument[]): string[] {
  return mismatches(kernel, args)
    .filter((pair) => !sizeFits(pair))
    .map((pair) => {
      const { position, argument, param } = pair;
      const type = showType(param);
      return (
        `argument ${position} is \`${argument.name}\`, of ${counted(argument.size, "byte")}; ` +
        `${showParameter(pair)} ${type ? `is \`${type}\`, of` : "has"} ` +
        `${counted(param.size, "byte")}. ${adviceFor(pair)}`
      );
    });
}

/** An argument of the wrong size is left to `argumentSizeErrors`. */
export function argumentTypeErrors(kernel: Signature, args: readonly HostArgument[]): string[] {
  return mismatches(kernel, args)
    .filter(sizeFits)
    .map((pair) => {
      const type = showType(pair.param);
      return (
        `argument ${pair.position} is \`${pair.argument.name}\`; ${showParameter(pair)} is ` +
        `${type ? `\`${type}\`` : "a pointer"}, so the kernel would misread its bits. ${adviceFor(pair)}`
      );
    });
}

/** An argument, and the parameter that receives it. */
interface Pair extends IndexedParameter {
  readonly position: number;
  readonly argument: HostArgument;
}

function passedParameters({ params }: Signature): IndexedParameter[] {
  return params.map((param, index) => ({ index, param })).filter(isPassed);
}

function mismatches(kernel: Signature, args: readonly HostArgument[]): Pair[] {
  const passed = passedParameters(kernel);
  const found = passed
    .slice(0, args.length)
    .map((parameter, position): Pair => ({ ...parameter, position, argument: args[position]! }))
    .filter((pair) => !sizeFits(pair) || !typeFits(pair));
  // One argument too many or too few shifts all those after it, so only the first is a clue.
  return args.length === passed.length ? found : found.slice(0, 1);
}

function sizeFits({ argument, param }: Pair): boolean {
  // With `.address_size 32`, a pointer has 4 bytes.
  const bothPointers = argument.kind === "pointer" && valueTypeOf(param).class === "pointer";
  return bothPointers || argument.size === param.size;
}

/** nvcc writes `.u64` for a pointer, and hosts keep device addresses in integers. */
const isIntegral = ({ kind }: HostArgument): boolean => kind !== "float";

/** Compilers with no type for `f16` or `bf16` declare a 16-bit integer. */
const fitsInteger = (argument: HostArgument): boolean =>
  isIntegral(argument) || argument.size === 2;

const ACCEPTS: Readonly<Record<ValueClass, (argument: HostArgument) => boolean>> = {
  pointer: isIntegral,
  signed: fitsInteger,
  unsigned: fitsInteger,
  float: ({ kind, name }) => kind === "float" && name !== "bf16",
  bits: () => true,
  bytes: () => true,
};

function typeFits({ argument, param }: Pair): boolean {
  const type = valueTypeOf(param);
  // A struct with one member may be passed as that member, and the other way round.
  return argument.kind === "struct" || type.count !== null || ACCEPTS[type.class](argument);
}

function adviceFor({ param }: Pair): string {
  const type = valueTypeOf(param);
  if (type.class === "pointer") return "Pass `ptr`.";
  const scalars = SCALARS.filter(
    (scalar) => type.count === null && scalar.size === param.size && ACCEPTS[type.class](scalar),
  );
  const names = scalars.length > 0 ? scalars.map(({ name }) => name) : [`bytes${param.size}`];
  return `Pass ${listed(names.map(quote), "or")}.`;
}
