import {
  argumentLayout,
  showType,
  type ArgumentField,
  type ParameterField,
} from "../../analysis/args/argument-layout.js";
import type { LaunchBounds, ListedKernel, Shape } from "../../model/kernel.js";
import { withoutBuildHashes } from "../../names/build-hash.js";
import { shortenName } from "../../names/shorten.js";
import { clip } from "../../text/phrase.js";
import { commentText } from "./escape.js";
import { kernelIdentifiers, memberIdentifiers, ownName } from "./identifiers.js";

/** All that is printed of a kernel. Every string but `symbol` is safe to print as it is. */
export interface Binding {
  /** In snake case. It is unique in the file, in upper case and in Pascal case too. */
  readonly identifier: string;
  readonly symbol: string;
  /** For a comment. */
  readonly title: string;
  readonly members: readonly Member[];
  readonly bytes: number;
  readonly bounds: readonly Bound[];
}

export type Scalar = `${"i" | "u"}${8 | 16 | 32 | 64}` | "f32" | "f64";

/** Padding is a member too, so no compiler adds any between members. */
export interface Member {
  readonly name: string;
  readonly offset: number;
  readonly scalar: Scalar;
  /** Null unless it is an array. */
  readonly count: number | null;
  /** For a comment. It may be empty. */
  readonly note: string;
}

/** A directive that the kernel has, in upper case. */
export interface Bound {
  readonly name: string;
  readonly value: Shape | number | true;
}

export interface Printer {
  /** What starts a comment that runs to the end of its line. */
  readonly comment: string;
  readonly prelude: readonly string[];
  /** Between two kernels. */
  readonly gap: string;
  /** The words in lower case that cannot name a member. */
  readonly reserved: ReadonlySet<string>;
  readonly print: (binding: Binding) => string[];
}

const BOUNDS: readonly (keyof LaunchBounds)[] = [
  "maxntid",
  "reqntid",
  "minnctapersm",
  "maxnreg",
  "reqnctapercluster",
  "maxclusterrank",
  "explicitcluster",
  "blocksareclusters",
];

const HAS_BUILD_HASH =
  ". Its symbol has a hash that changes with each build: generate this file again after each.";

export function bindingsOf(
  kernels: readonly ListedKernel[],
  reserved: ReadonlySet<string>,
): Binding[] {
  const identifiers = kernelIdentifiers(kernels);
  return kernels.map((kernel) => {
    const { fields, bytes } = argumentLayout(kernel);
    const names = memberIdentifiers(fields, reserved);
    return {
      identifier: identifiers.get(kernel.name)!,
      symbol: kernel.name,
      title:
        commentText(shortenName(kernel.demangled ?? kernel.name, 96)) +
        (withoutBuildHashes(kernel.name) === kernel.name ? "" : HAS_BUILD_HASH),
      members: fields.map((field, at) => memberOf(field, names[at]!)),
      bytes,
      bounds: BOUNDS.flatMap((key) => {
        const value = kernel[key];
        return value === null || value === false ? [] : { name: key.toUpperCase(), value };
      }),
    };
  });
}

function memberOf(field: ArgumentField, name: string): Member {
  const { offset, size } = field;
  const bytes: Member = { name, offset, scalar: "u8", count: size, note: "" };
  if (field.kind === "padding") return bytes;
  const note = noteOn(field, name);
  // A 128-bit integer is not portable, and neither is its alignment.
  if (field.elementBytes > 8) return { ...bytes, note };
  return { name, offset, scalar: scalarOf(field), count: field.count, note };
}

/** A device address is an integer, as `CUdeviceptr` is. An `.f16` is held as its bits. */
function scalarOf(field: ParameterField): Scalar {
  const isFloat = field.class === "float" && field.elementBytes > 2;
  const letter = isFloat ? "f" : field.class === "signed" ? "i" : "u";
  return `${letter}${8 * field.elementBytes}` as Scalar;
}

/** The declaration in PTX, with the name only if the member has another. */
function noteOn({ param }: ParameterField, member: string): string {
  const name = ownName(param);
  const parts = [
    param.hidden && ".hidden",
    showType(param) ?? "type unknown",
    name !== member && name && commentText(clip(name, 40)),
  ];
  return parts.filter(Boolean).join(" ");
}

/** A line for each member, with its note in a comment. */
export function withNotes(
  members: readonly Member[],
  comment: string,
  declare: (member: Member) => string,
): string[] {
  return members.map((member) => declare(member) + (member.note && `${comment} ${member.note}`));
}
