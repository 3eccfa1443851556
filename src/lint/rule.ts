import type { Bodies } from "../analysis/bodies.js";
import type { Destination } from "../analysis/compatibility.js";
import type { LaunchBounds } from "../analysis/launch-bounds.js";
import type { Link, LinkedSymbol } from "../analysis/link.js";
import type { KernelFigures } from "../analysis/model.js";
import type { FunctionHeader, Parameter, PtxFunction, SourceModule } from "../syntax/ast.js";
import type { DirectiveKind, DirectiveOf } from "../syntax/directive.js";
import type { GpuArch } from "../targets/gpu-arch.js";
import type { SmLimits } from "../targets/gpus.js";
import type { Toolkit } from "../targets/toolkits.js";
import type { Diagnostic, RelatedSpan, Severity } from "../text/diagnostic.js";
import type { Span } from "../text/span.js";
import type { Splice } from "../text/splice.js";

export type RuleSetting = Severity | "off";

/** What `explain`, the config and SARIF know of every rule. */
export interface RuleInfo {
  /** Stable: `group/name`. */
  readonly id: string;
  readonly severity: RuleSetting;
  readonly summary: string;
  /** Why it matters, and what to do. */
  readonly explanation: string;
  /** Examples: a whole module, or a set of them. The tests run both. */
  readonly invalid?: string | readonly string[];
  readonly valid?: string | readonly string[];
  /** The architectures that the examples are linted for. */
  readonly exampleArchs?: readonly string[];
}

/** A rule for one module. */
export interface Rule extends RuleInfo {
  readonly invalid: string;
  readonly valid: string;
  /** Absent from a rule that the reader reports: its diagnostics pass as they are. */
  check?(context: Context): Iterable<Finding>;
  /** For a rule that also applies to the kernels of a cubin. */
  checkCompiled?(kernel: KernelFigures, limits: SmLimits | undefined): CompiledFinding | undefined;
}

export interface CompiledFinding {
  readonly message: string;
  readonly severity?: Severity;
}

/** A rule for a set of modules. */
export interface LinkRule extends RuleInfo {
  readonly invalid: readonly string[];
  readonly valid: readonly string[];
  check(link: Link): Iterable<LinkFinding>;
}

export interface LinkFinding {
  readonly at: LinkedSymbol;
  readonly message: string;
  /** The other side, and what to call it. */
  readonly related?: readonly [symbol: LinkedSymbol, message: string] | undefined;
}

export interface Finding {
  readonly span?: Span | undefined;
  /**
   * A function where the message names the architectures that it holds for, so that it is given
   * once.
   */
  readonly message: string | ((archs: string) => string);
  /** Replaces the rule's default, where ptxas is less strict or may be. */
  readonly severity?: Severity | undefined;
  readonly related?: readonly RelatedSpan[];
  /** Only where the author's meaning is certain. */
  readonly fix?: Splice | undefined;
}

export interface ParameterUse {
  readonly param: Parameter;
  readonly header: FunctionHeader;
  readonly defined: boolean;
}

/** A directive, with its header. */
export interface DirectiveUse<K extends DirectiveKind = DirectiveKind> {
  readonly directive: DirectiveOf<K>;
  /** The copy in this header that ptxas obeys, which is most often the directive itself. */
  readonly effective: DirectiveOf<K>;
  readonly header: FunctionHeader;
  readonly defined: boolean;
  /** Present on a kernel that has a body. */
  readonly bounds: LaunchBounds | undefined;
}

/** One module, judged as one toolkit would for one architecture. */
export interface Context {
  readonly module: SourceModule;
  readonly bodies: Bodies;
  /** The functions whose headers were read without an error. */
  readonly functions: readonly PtxFunction[];
  /** Their directives by kind, so that a rule visits only those that it needs. */
  readonly directives: ReadonlyMap<DirectiveKind, readonly DirectiveUse[]>;
  /** Their parameters and return values. */
  readonly parameters: readonly ParameterUse[];
  /** False if a syntax error lost a statement, so that nothing can be called missing. */
  readonly complete: boolean;
  /** The severity of what is not known here: a warning if the ISA is newer than the tables. */
  readonly ifUnknown: Severity;
  readonly gateErrors: readonly Diagnostic[];
  /** Whether the module is assembled to be linked, as by `ptxas -c`. */
  readonly separate: boolean;
  readonly toolkit: Toolkit;
  /** Whether the user chose the toolkit. */
  readonly toolkitNamed: boolean;
  /** What the user asked for. Without it, the module is judged for its own target. */
  readonly destination: Destination | undefined;
  /** Every architecture that the user asked for. */
  readonly namedArchs: readonly GpuArch[];
  readonly arch: GpuArch | undefined;
  readonly limits: SmLimits | undefined;
}

/** An example, under a preamble. */
export function inModule(text: string, isa = "9.0", target = "sm_90"): string {
  return `.version ${isa}\n.target ${target}\n${text}`;
}
