import { OPAQUE_TYPES } from "../../../grammar/keywords.js";
import {
  parametersOf,
  type FunctionHeader,
  type Parameter,
  type ModuleTree,
  type SourceModule,
} from "../../syntax/ast.js";
import { isPrefix, keywordOf, type FunctionHeaderDirective } from "../../syntax/directive.js";
import { compareVersions } from "../../syntax/version.js";
import { architectureNamed, targetOf } from "../../targets/architectures.js";
import {
  DIRECTIVE_GATES,
  FEATURE_GATES,
  PARAM_BYTES,
  type Gate,
} from "../../targets/feature-gates.js";
import type { Span } from "../../text/span.js";
import { plainBytes } from "../kernel/layout.js";
import type { Calls } from "./calls.js";

/** One use of something that not every ISA or target has. */
export interface FeatureUse {
  readonly feature: string;
  readonly gate: Gate;
  readonly span: Span | undefined;
  /** Present if the feature is this directive of a header. */
  readonly directive?: FunctionHeaderDirective;
}

export interface Requirements {
  readonly isa: string;
  /** The directive or other feature that asks for `isa`; null if any ISA is enough. */
  readonly isaNeededBy: string | null;
  readonly sm: number;
  readonly smNeededBy: string | null;
}

/** The lowest `.version` and `sm` that a header needs, or a module with its own `.target`. */
export function requirements(subject: FunctionHeader | ModuleTree): Requirements {
  const uses = "functions" in subject ? featuresOfModule(subject) : featuresOfHeader(subject, true);
  const target = "functions" in subject && targetOf(subject);
  if (target) {
    uses.push({
      feature: `.target ${target.name}`,
      gate: { isa: "1.0", sm: target.arch.base },
      span: target.span,
    });
  }
  return lowestFor(uses);
}

export function lowestFor(uses: readonly FeatureUse[]): Requirements {
  let needs: Requirements = { isa: "1.0", isaNeededBy: null, sm: 10, smNeededBy: null };
  for (const { feature, gate } of uses) {
    if (compareVersions(gate.isa, needs.isa) > 0) {
      needs = { ...needs, isa: gate.isa, isaNeededBy: feature };
    }
    if (gate.sm && gate.sm > needs.sm) needs = { ...needs, sm: gate.sm, smNeededBy: feature };
  }
  return needs;
}

export function isOpaque(type: string | undefined): boolean {
  return (OPAQUE_TYPES as readonly unknown[]).includes(type);
}

function use(feature: keyof typeof FEATURE_GATES, span: Span | undefined): FeatureUse {
  return { feature, gate: FEATURE_GATES[feature], span };
}

export function featuresOfModule(
  module: ModuleTree & Partial<Pick<SourceModule, "sourceSections">>,
): FeatureUse[] {
  const uses: FeatureUse[] = [];
  for (const { header, body } of module.functions) {
    featuresOfHeader(header, body !== undefined, uses);
  }
  for (const span of module.sourceSections ?? []) {
    uses.push(use(".nv_intermediate_source_section", span));
  }
  for (const { span } of module.aliases) uses.push(use(".alias", span));
  for (const { span } of module.pragmas) {
    uses.push({ feature: ".pragma", gate: DIRECTIVE_GATES.Pragma, span });
  }
  for (const { linkage, type, lengths, managed, unified, span } of module.variables) {
    if (linkage === "weak" || linkage === "common") uses.push(use(`.${linkage}`, span));
    if (managed ?? unified) uses.push(use(managed ? ".managed" : ".unified", span));
    if (type === "f16x2" || (type === "b128" && !lengths)) uses.push(use(`.${type}`, span));
    if (isOpaque(type) && !lengths) uses.push(use("an opaque variable", span));
  }
  if (module.addressSize) uses.push(use(".address_size", module.addressSize.span));
  for (const { name, span } of module.targets) {
    const isa = architectureNamed(name)?.firstIsa;
    if (isa) uses.push({ feature: `.target ${name}`, gate: { isa }, span });
    if (name === "debug" || name === "texmode_independent") uses.push(use(`.target ${name}`, span));
  }
  return uses;
}

export function featuresOfCalls({ prototypes, lists }: Calls): FeatureUse[] {
  const uses = lists.map(({ list }) => use(".calltargets", list.span));
  for (const { header, span } of prototypes) {
    uses.push(use(".callprototype", span));
    featuresOfHeader(header, false, uses);
  }
  return uses;
}

/** Adds to `uses`, if that is given. */
export function featuresOfHeader(
  header: FunctionHeader,
  defined: boolean,
  uses: FeatureUse[] = [],
): FeatureUse[] {
  const { kind, attribute, params, directives } = header;
  for (const directive of directives) {
    const { span } = directive;
    if (!isPrefix(directive)) {
      const gate = DIRECTIVE_GATES[directive.kind];
      uses.push({ feature: keywordOf(directive), gate, span, directive });
    } else if (keywordOf(directive) === ".weak") uses.push(use(".weak", span));
  }
  if (attribute?.kind === "unified") uses.push(use(".unified", attribute.span));
  parametersOf(header).forEach((param) => addParameterFeatures(param, defined, uses));

  if (kind === "func") {
    const inMemory = parametersOf(header).find(({ space }) => space === "param");
    if (inMemory) uses.push(use("a `.param` on a `.func`", inMemory.span));
    if (params.at(-1)?.length === 0) uses.push(use("an unsized array", params.at(-1)!.span));
    return uses;
  }
  if (!defined) uses.push(use("a kernel prototype", header.span));
  if (params[0]) uses.push(use("a kernel parameter list", params[0].span));
  const bytes = defined ? plainBytes(params) : 0;
  // Past the last limit, no `.version` helps; param/too-large says so.
  if (bytes > PARAM_BYTES.oldest && bytes <= PARAM_BYTES.max) {
    const limit = bytes > PARAM_BYTES.small ? PARAM_BYTES.small : PARAM_BYTES.oldest;
    uses.push(use(`a parameter list over ${limit} bytes`, params.at(-1)!.span));
  }
  return uses;
}

function addParameterFeatures(
  { type, length, ptr, hidden, span }: Parameter,
  defined: boolean,
  uses: FeatureUse[],
): void {
  if (hidden) uses.push(use(".hidden", span));
  if (ptr) uses.push(use(isOpaque(ptr.space) ? "a pointer to an opaque type" : ".ptr", span));
  if (type === "f16x2") uses.push(use(".f16x2", span));
  // ptxas does not check the types of a prototype or of an array.
  if (!defined || length !== undefined) return;
  if (type === "b128") uses.push(use(".b128", span));
  if (isOpaque(type)) uses.push(use("an opaque parameter", span));
}
