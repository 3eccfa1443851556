// Parsing
export { callsIn, directiveName, parseModule, parseModules, readModules } from "./api/syntax.js";
export { parseDirective, parseHeader, PtxSyntaxError } from "./syntax/parse-node.js";
export type {
  Dim3,
  DirectiveKind,
  DirectiveOf,
  FunctionHeaderDirective,
} from "./syntax/directive.js";
export type {
  Alias,
  Attribute,
  FunctionHeader,
  Parameter,
  ParameterType,
  PointeeSpace,
  PtxFunction,
  PtxModule,
  StateSpace,
  Variable,
} from "./syntax/ast.js";
export type {
  Call,
  CallOperand,
  CallPrototype,
  CallStatement,
  CallTargets,
} from "./syntax/call.js";
export type { Position, Span } from "./text/span.js";

// Building, printing and editing
export { buildModule, type ModuleParts } from "./api/build-module.js";
export { normalize, type Normalized } from "./syntax/normalize.js";
export {
  editHeaders,
  format,
  printDirective,
  printHeader,
  printModule,
  removeDirective,
  setDirective,
} from "./api/syntax.js";

// Linting
export { lint, type HeaderLintOptions } from "./api/lint.js";
export {
  defineRule,
  type CustomFinding,
  type CustomRule,
  type CustomRuleContext,
} from "./lint/custom-rules.js";
export type { RuleConfig, RuleInfo, RuleSetting } from "./lint/rule.js";
export type { Override } from "./lint/overrides.js";
export type { LintOptions } from "./lint/settings.js";
export type {
  Diagnostic,
  Edit,
  Fix,
  LocatedDiagnostic,
  RelatedSpan,
  Severity,
  SourceLine,
} from "./text/diagnostic.js";

// Kernels and launches
export {
  checkLaunch,
  kernelsOf,
  launchBoundsOf,
  occupancy,
  type Kernel,
  type KernelParameter,
  type Launchable,
} from "./api/kernels.js";
export { packArguments, type ArgumentValue } from "./analysis/args/pack-arguments.js";
export type { KernelArguments } from "./analysis/args/argument-layout.js";
export type { LaunchBounds, ListedKernel, ListedParameter, Shape } from "./model/kernel.js";
export type { Launch } from "./analysis/launch/launch.js";
export type { BlockUsage, Occupancy, SmResource } from "./analysis/launch/occupancy.js";

// Compatibility
export { checkCompatibility, diffModules, requirementsOf } from "./api/compatibility.js";
export type { ChangeKind } from "./analysis/diff/kernel-changes.js";
export type { InterfaceChange } from "./report/sentences/changes.js";
export type { Requirements } from "./analysis/module/requirements.js";

// Architectures and devices
export { GpuArch, type ArchSuffix } from "./targets/gpu-arch.js";
export { Target, type ComputeCapability } from "./targets/target.js";
export { deviceSupports, FeatureSet, featureSetFrom } from "./targets/feature-set.js";
export { Warp2ThreadScope, type Axis, type ThreadIds } from "./targets/thread-scope.js";

// The commands' answers, for any file
export * as query from "./api/query.js";
export { UsageError } from "./text/usage-error.js";
export { InputError } from "./input/file-result.js";
export type { TextResult } from "./api/query.js";
export type { Input } from "./input/input.js";
export type { ImageKind } from "./model/package.js";
export type { CudaError } from "./model/load.js";
export type { Cause, Verdict } from "./analysis/load/verdict.js";
export type { TritonRecord } from "./input/triton.js";
export type { Excerpt } from "./text/excerpt.js";
export type { QueryOptions } from "./input/options.js";
export type {
  FileResult,
  RelatedLocation,
  ReportedDiagnostic,
  ReportedEdit,
} from "./input/file-result.js";
export type { BindingsOptions } from "./queries/bindings.js";
export type { BindingLanguage } from "./report/bindings/index.js";
export type { BoundsOptions, BoundsResult } from "./queries/bounds.js";
export type { ImageGroup } from "./analysis/size/contents-summary.js";
export type {
  CompatOptions,
  CompatResult,
  GpuCompat,
  GpuVerdict,
  LoadProblem,
} from "./queries/compat.js";
export type { DiffOptions, DiffResult } from "./queries/diff.js";
export type { DoctorGpu, DoctorOptions, DoctorResult, PackageVerdict } from "./queries/doctor.js";
export type { NamedInput } from "./input/folder.js";
export type { SizeOptions, SizeResult } from "./queries/size.js";
export type { SizeRow } from "./analysis/size/views.js";
export type { SizeAdvice } from "./report/sentences/saving.js";
export type { EditOptions } from "./queries/edit.js";
export type { LaunchOccupancy, LaunchOptions, LaunchResult } from "./queries/judge-launch.js";
export type { LinkOptions } from "./queries/link.js";
export type { ParsedModule, ParseOptions, ParseResult } from "./queries/parse.js";
