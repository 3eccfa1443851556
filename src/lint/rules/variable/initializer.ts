import { isOpaque } from "../../../analysis/module/requirements.js";
import { declarationsOf, Scope } from "../../../analysis/module/scope.js";
import type { Variable } from "../../../syntax/ast.js";
import { type InitialValue, readInitializer } from "../../../syntax/initializer.js";
import { integerLiteral } from "../../../syntax/integer.js";
import { compareVersions } from "../../../syntax/version.js";
import { targetOf } from "../../../targets/architectures.js";
import { FEATURE_GATES, type Gate } from "../../../targets/feature-gates.js";
import { sum } from "../../../text/group.js";
import { counted, quote } from "../../../text/phrase.js";
import { type Context, type Finding, inModule, type Rule } from "../../rule.js";

export const variableInitializer: Rule = {
  id: "variable/initializer",
  severity: "error",
  summary: "An initialiser has its variable's shape and type.",
  explanation:
    "Only a `.global` or `.const` definition has one. An address goes in a `.u32` or a `.u64`, and names a function or a variable that is declared earlier.",
  invalid: inModule(".global .f32 scale[2] = {1.0, 2};"),
  valid: inModule(".global .f32 scale[2] = {1.0, 2.0};"),
  *check(context) {
    const { module, ifUnknown } = context;
    if (!module.variables.some(({ initializer }) => initializer)) return;
    const scope = new Scope();
    for (const declaration of declarationsOf(module)) {
      const variable = declaration.kind === "Variable" && declaration.variable;
      const finding = variable && variable.initializer && problemOf(variable, scope, context);
      if (finding) yield { ...finding, severity: ifUnknown };
      scope.declare(declaration.name, declaration);
    }
  },
};

/** The first is enough, since a table with one mistake often has thousands. */
function problemOf(variable: Variable, scope: Scope, context: Context): Finding | undefined {
  const { space, linkage, lengths = [], vector, initializer } = variable;
  const name = quote(variable.name);
  if (linkage === "extern" || (space !== "global" && space !== "const")) {
    const what = linkage === "extern" ? "`.extern`" : `in \`.${space}\``;
    const message = `${name} is ${what}, so it cannot have an initial value. Remove the initialiser.`;
    return { span: variable.span, message };
  }
  const depth = lengths.length + Number(vector !== undefined || isOpaque(variable.type));
  const pending = [{ value: readInitializer(context.module.text, initializer!), level: 0 }];
  for (const { value, level } of pending) {
    const message =
      value.kind === "constant" && value.type === "invalid"
        ? "this is not a valid initial value. Write a constant, or a name with an optional `+offset`."
        : (value.kind === "list") !== level < depth
          ? `the initialiser of ${name} needs ${depth > 0 ? `${counted(depth, "level")} of` : "no"} braces, as its type has.`
          : value.kind === "list"
            ? countProblem(variable, level, value.items)
            : itemProblem(variable, value, scope, context);
    if (message) return { span: value.span, message };
    if (value.kind !== "list") continue;
    for (const item of value.items) pending.push({ value: item, level: level + 1 });
  }
  return undefined;
}

function countProblem(
  { name, lengths = [], vector }: Variable,
  level: number,
  items: readonly InitialValue[],
): string | false {
  const count = sum(items.map((item) => (item.kind === "constant" ? item.count : 1)));
  const [length, has] = [lengths[level], `this list has ${counted(count, "value")}`];
  if (length === undefined) {
    return !!vector && count !== vector && `${has}, and a \`.v${vector}\` needs ${vector}.`;
  }
  if (length === 0) return count === 0 && `${has}, so ${quote(name)} has no length. Give it one.`;
  return count > length && `${has}, and ${quote(name)} has room for ${length}. Raise its length.`;
}

// Source: PTX ISA, "Texture Sampler and Surface Types".
const FIELD =
  /^(?:width|height|depth|channel_(?:data_type|order)|normalized_coords|force_unnormalized_coords|filter_mode|addr_mode_[012]|array_size|num_(?:mipmap_levels|samples)|memory_layout)$/;

function itemProblem(
  { type }: Variable,
  value: Exclude<InitialValue, { kind: "list" }>,
  scope: Scope,
  context: Context,
): string | false {
  if (isOpaque(type) !== (value.kind === "field")) {
    return "a texture, sampler or surface has named fields, as in `{ width = 4 }`, and nothing else has.";
  }
  if (value.kind === "field") {
    return !FIELD.test(value.name) && `a \`.${type}\` has no field ${quote(value.name)}.`;
  }
  if (type.startsWith("f16")) {
    return `a \`.${type}\` cannot have an initial value. Declare its bits, as \`.b16\` or \`.b32\`.`;
  }
  if (value.kind === "address") return addressProblem(type, value, scope, context);
  if (type.startsWith("f")) {
    return value.type === "integer" && `a \`.${type}\` needs a float. Write one such as \`1.0\`.`;
  }
  return !type.startsWith("b") && value.type === "float" && `a \`.${type}\` needs an integer.`;
}

function addressProblem(
  type: Variable["type"],
  { name, generic, offset, mask }: InitialValue & { kind: "address" },
  scope: Scope,
  context: Context,
): string | false {
  const meaning = scope.find(name);
  if (!meaning) {
    return (
      context.complete &&
      `${quote(name)} is not declared before this initialiser. Declare it first.`
    );
  }
  if (type !== "u32" && type !== "u64" && !(mask && type === "u8")) {
    return `a \`.${type}\` cannot hold the address of ${quote(name)}. Declare it \`.u64\`.`;
  }
  if (mask && !/^ff(?:00){0,7}$/.test(Number(integerLiteral(mask)).toString(16))) {
    return `the mask ${quote(mask)} does not select one byte. Use one such as \`0xFF00\`.`;
  }
  if (meaning.kind === "Function" && (generic || offset)) {
    return `${quote(name)} is a function, so its address takes no \`generic()\` and no offset.`;
  }
  if (meaning.kind === "Variable" && !["global", "const"].includes(meaning.variable.space)) {
    return `${quote(name)} is in \`.${meaning.variable.space}\`, which has no address before a launch. Take it in a body.`;
  }
  const isKernel = meaning.kind === "Function" && meaning.header.kind === "entry";
  return (
    (generic && gateProblem("`generic()`", context)) ||
    (!!mask && gateProblem("a mask in an initialiser", context)) ||
    (isKernel && gateProblem("a kernel's address in an initialiser", context))
  );
}

function gateProblem(feature: keyof typeof FEATURE_GATES, { module }: Context): string | false {
  const { isa, sm = 0 }: Gate = FEATURE_GATES[feature];
  if (compareVersions(module.version?.isa ?? isa, isa) < 0) {
    return `${feature} needs PTX ISA ${isa}. Raise \`.version\`.`;
  }
  return (
    (targetOf(module)?.arch.base ?? sm) < sm && `${feature} needs sm_${sm}. Raise \`.target\`.`
  );
}
