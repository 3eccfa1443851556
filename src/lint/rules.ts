import { type Diagnostic, isError } from "../text/diagnostic.js";
import { listed, nearest, quote } from "../text/phrase.js";
import { UsageError } from "../text/usage-error.js";
import type { Rule } from "./rule.js";
import { blocksPerSm } from "./rules/arch/blocks-per-sm.js";
import { GATE_RULES } from "./rules/arch/gates.js";
import { incompatibleTarget } from "./rules/arch/incompatible-target.js";
import { sharedTooLarge } from "./rules/arch/shared-too-large.js";
import { threadsPerSm } from "./rules/arch/threads-per-sm.js";
import { callCount } from "./rules/call/count.js";
import { callNarrowType } from "./rules/call/narrow-type.js";
import { callOperand } from "./rules/call/operand.js";
import { callSyntax } from "./rules/call/syntax.js";
import { callTarget } from "./rules/call/target.js";
import { callType } from "./rules/call/type.js";
import { BINARY_READER_RULES, TEXT_READER_RULES } from "./rules/from-readers.js";
import { abiRange } from "./rules/header/abi-range.js";
import { attribute } from "./rules/header/attribute.js";
import { blocksareclustersShapes } from "./rules/header/blocksareclusters-shapes.js";
import { conflictingDirectives } from "./rules/header/conflicting-directives.js";
import { deprecatedMaxnctapersm } from "./rules/header/deprecated-maxnctapersm.js";
import { directiveOrder } from "./rules/header/directive-order.js";
import { explicitclusterShape } from "./rules/header/explicitcluster-shape.js";
import { externBody } from "./rules/header/extern-body.js";
import { kernelPragma } from "./rules/header/kernel-pragma.js";
import { linkage } from "./rules/header/linkage.js";
import { localMaxnregOverBudget } from "./rules/header/local-maxnreg-over-budget.js";
import { minnctapersmAlone } from "./rules/header/minnctapersm-alone.js";
import { misplacedDirective } from "./rules/header/misplaced-directive.js";
import { noreturnWithResult } from "./rules/header/noreturn-with-result.js";
import { registerRange } from "./rules/header/register-range.js";
import { repeatedDirective } from "./rules/header/repeated-directive.js";
import { unknownLanguage } from "./rules/header/unknown-language.js";
import { zeroBound } from "./rules/header/zero-bound.js";
import { LOADING_RULES } from "./rules/launch/loading.js";
import { RESOURCE_RULES } from "./rules/launch/resources.js";
import { SHAPE_RULES } from "./rules/launch/shapes.js";
import { alignmentMismatch } from "./rules/link/alignment-mismatch.js";
import { kindMismatch } from "./rules/link/kind-mismatch.js";
import { multipleDefinition } from "./rules/link/multiple-definition.js";
import { prototypeMismatch } from "./rules/link/prototype-mismatch.js";
import { tooMuchData } from "./rules/link/too-much-data.js";
import { uncheckedPrototype } from "./rules/link/unchecked-prototype.js";
import { undefinedReference } from "./rules/link/undefined-reference.js";
import { variableMismatch } from "./rules/link/variable-mismatch.js";
import { addressSize } from "./rules/module/address-size.js";
import { badAlias } from "./rules/module/bad-alias.js";
import { nameClash } from "./rules/module/name-clash.js";
import { redeclaration } from "./rules/module/redeclaration.js";
import { targetOption } from "./rules/module/target-option.js";
import { tooMuchConst } from "./rules/module/too-much-const.js";
import { undefinedFunction } from "./rules/module/undefined-function.js";
import { unknownTarget } from "./rules/module/unknown-target.js";
import { unsupportedPragma } from "./rules/module/unsupported-pragma.js";
import { unsupportedVersion } from "./rules/module/unsupported-version.js";
import { paramAlignment } from "./rules/param/alignment.js";
import { kernelOnly } from "./rules/param/kernel-only.js";
import { paramName } from "./rules/param/name.js";
import { narrowType } from "./rules/param/narrow-type.js";
import { offsetVaries } from "./rules/param/offset-varies.js";
import { returnValues } from "./rules/param/return-values.js";
import { stateSpace } from "./rules/param/state-space.js";
import { tooLarge } from "./rules/param/too-large.js";
import { paramType } from "./rules/param/type.js";
import { unsizedArray } from "./rules/param/unsized-array.js";
import { paramVector } from "./rules/param/vector.js";
import { BUDGET_RULES } from "./rules/policy/budgets.js";
import { FILE_RULES } from "./rules/policy/file.js";
import { requireThreadBound } from "./rules/policy/require-thread-bound.js";
import { wholeWarps } from "./rules/policy/whole-warps.js";
import { byteOrderMark } from "./rules/syntax/byte-order-mark.js";
import { nonAsciiComment } from "./rules/syntax/non-ascii-comment.js";
import { nonAsciiString } from "./rules/syntax/non-ascii-string.js";
import { trailingNul } from "./rules/syntax/trailing-nul.js";
import { variableInitializer } from "./rules/variable/initializer.js";
import { variableRedeclaration } from "./rules/variable/redeclaration.js";
import { variableSize } from "./rules/variable/size.js";
import { variableStateSpace } from "./rules/variable/state-space.js";
import { variableType } from "./rules/variable/type.js";

const PTXAS_RULES: readonly Rule[] = [
  ...TEXT_READER_RULES,
  byteOrderMark,
  trailingNul,
  nonAsciiString,
  nonAsciiComment,
  unsupportedVersion,
  unknownTarget,
  targetOption,
  addressSize,
  redeclaration,
  nameClash,
  undefinedFunction,
  badAlias,
  unsupportedPragma,
  tooMuchConst,
  linkage,
  externBody,
  misplacedDirective,
  directiveOrder,
  attribute,
  noreturnWithResult,
  zeroBound,
  conflictingDirectives,
  blocksareclustersShapes,
  explicitclusterShape,
  deprecatedMaxnctapersm,
  minnctapersmAlone,
  registerRange,
  localMaxnregOverBudget,
  abiRange,
  unknownLanguage,
  kernelPragma,
  repeatedDirective,
  stateSpace,
  paramType,
  paramVector,
  paramAlignment,
  kernelOnly,
  unsizedArray,
  paramName,
  returnValues,
  narrowType,
  tooLarge,
  offsetVaries,
  callSyntax,
  callTarget,
  callCount,
  callOperand,
  callType,
  callNarrowType,
  variableStateSpace,
  variableType,
  variableSize,
  variableInitializer,
  variableRedeclaration,
  ...GATE_RULES,
  incompatibleTarget,
  threadsPerSm,
  blocksPerSm,
  sharedTooLarge,
];

/** Every rule, in the order of the docs. */
export const RULES: readonly Rule[] = [
  ...PTXAS_RULES.map((rule) => ({ ...rule, blocksAssembly: true })),
  ...LOADING_RULES,
  ...SHAPE_RULES,
  ...RESOURCE_RULES,
  requireThreadBound,
  wholeWarps,
  ...BUDGET_RULES,
  ...FILE_RULES,
  undefinedReference,
  prototypeMismatch,
  multipleDefinition,
  variableMismatch,
  kindMismatch,
  tooMuchData,
  uncheckedPrototype,
  alignmentMismatch,
  ...BINARY_READER_RULES,
];

const BY_ID = new Map(RULES.map((rule) => [rule.id, rule]));

/** Throws a UsageError that gives the nearest ids. */
export function ruleNamed(id: string, registry = RULES): Rule {
  const rule = registry.find((each) => each.id === id);
  if (rule) return rule;
  const ids = registry.map((each) => each.id);
  const near = listed(nearest(id, ids, 3));
  const advice = isCustomId(id) ? " For a rule of your own, give its --plugin." : "";
  throw new UsageError(`unknown rule ${quote(id)}. The nearest are ${near}.${advice}`);
}

/** `launch` takes no settings, so a rule that only it reports has none. */
export function isConfigurable({ checkLaunch, check, checkKernel }: Rule): boolean {
  return !checkLaunch || !!check || !!checkKernel;
}

export function isAssemblerError(diagnostic: Pick<Diagnostic, "rule" | "severity">): boolean {
  return isError(diagnostic) && !!BY_ID.get(diagnostic.rule)?.blocksAssembly;
}

/** Whether its group is none of ours. */
export function isCustomId(id: string): boolean {
  const group = id.slice(0, id.indexOf("/") + 1);
  return RULES.every((rule) => !rule.id.startsWith(group));
}
