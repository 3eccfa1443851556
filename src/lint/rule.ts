import type { PlannedLaunch } from "../analysis/launch/launch.js";
import type { Link, LinkedSymbol } from "../analysis/link/link.js";
import type { Coverage } from "../analysis/load/coverage.js";
import type { Bodies } from "../analysis/module/bodies.js";
import type { Destination } from "../analysis/module/compatibility.js";
import type { FeatureUse } from "../analysis/module/requirements.js";
import type { KernelDefinition, LaunchBounds } from "../model/kernel.js";
import type { LaunchRecord, Fatbin } from "../model/package.js";
import type { FunctionHeader, Parameter, PtxFunction, SourceModule } from "../syntax/ast.js";
import type { DirectiveKind, DirectiveOf, FunctionHeaderDirective } from "../syntax/directive.js";
import type { GpuArch } from "../targets/gpu-arch.js";
import type { Gpu, SmLimits } from "../targets/gpus.js";
import type { Toolkit } from "../targets/toolkits.js";
import type { Diagnostic, RelatedSpan, Severity, Fix } from "../text/diagnostic.js";
import type { Span } from "../text/span.js";

export type RuleSetting = Severity | "off";

/** A setting, or for a rule that takes a number, a setting and that number. */
export type RuleConfig = RuleSetting | readonly [setting: RuleSetting, limit: number | string];

/** The number that a rule takes. */
export interface RuleLimit {
  readonly unit: "registers" | "instructions" | "bytes" | "percent";
  /** Without it, the user must give the number. */
  readonly default?: number;
  /** Set if a figure must be at least the number, and not at most. */
  readonly isMinimum?: true;
}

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
  /** Present if the rule takes a number. */
  readonly limit?: RuleLimit;
}

/** A rule has a check for each thing that it can judge. With none, the reader reports it. */
export interface Rule extends Omit<RuleInfo, "explanation"> {
  /** Absent where the summary and the message say all. */
  readonly explanation?: string;
  /** Whether ptxas refuses a module that has an error under this rule. */
  readonly blocksAssembly?: boolean;
  /** For a launch check: "GPU" if fixtures/launches has the driver's answer on both sides of the limit. */
  readonly basis?: "GPU" | "manual" | "ptxas";
  readonly check?: (context: Context) => Iterable<Finding>;
  /** The kernel is from PTX or from a cubin. */
  readonly checkKernel?: (
    kernel: KernelDefinition,
    context: KernelContext,
  ) => KernelFinding | Nothing;
  /** A file as a whole, and what each GPU that was named gets from it. */
  readonly checkFile?: (file: FileContext) => Iterable<FileFinding>;
  /** For a rule that needs what not every file has: which kernels it can judge, and why not the others. */
  readonly needs?: {
    readonly why: string;
    readonly isMetBy: (kernel: KernelDefinition, context: KernelContext) => boolean;
  };
  /** Whether it can judge nothing unless a GPU is named. */
  readonly needsGpu?: true;
  readonly checkLink?: (link: Link) => Iterable<LinkFinding>;
  readonly checkLaunch?: (launch: PlannedLaunch) => string | readonly string[] | Nothing;
}

export type Nothing = false | null | undefined;

export interface KernelContext extends Pick<Context, "arch" | "limits"> {
  /** The GPU that was named, and that loads the kernel's image. */
  readonly gpu: Gpu | undefined;
  readonly record: LaunchRecord | undefined;
  /** The rule's number for this kernel. */
  readonly limit: number;
}

export interface FileContext {
  readonly bytes: number;
  readonly coverages: readonly Coverage[];
  readonly limit: number;
}

export interface KernelFinding extends Pick<Diagnostic, "value" | "gpu"> {
  readonly message: string;
  readonly severity?: Severity;
  /** What it is about, if that is not the kernel as a whole. */
  readonly directive?: DirectiveKind;
  /** What that directive could be instead. In PTX, this becomes a fix. */
  readonly instead?: FunctionHeaderDirective | undefined;
}

export interface FileFinding extends Pick<Diagnostic, "message" | "kernel" | "value" | "gpu"> {
  readonly severity?: Severity;
  /** Where in the file it is, if it is not about the whole. */
  readonly fatbin?: Fatbin;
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
  readonly fixes?: readonly (Fix | Nothing)[] | undefined;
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
  /** Their headers, and that of each `.callprototype`, which is named `_`. */
  readonly headers: readonly FunctionHeader[];
  /** The kernels that they define. */
  readonly kernels: ReadonlyMap<FunctionHeader, KernelDefinition>;
  /** Their directives by kind, so that a rule visits only those that it needs. */
  readonly directives: ReadonlyMap<DirectiveKind, readonly DirectiveUse[]>;
  /** Their parameters and return values. */
  readonly parameters: readonly ParameterUse[];
  /** False if a syntax error lost a statement, so that nothing can be called missing. */
  readonly complete: boolean;
  /** The severity of what is not known here: a warning if the ISA is newer than the tables. */
  readonly ifUnknown: Severity;
  /** What it uses that not every ISA or target has. */
  readonly features: readonly FeatureUse[];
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

export function isWorse(figure: number, than: number, limit: RuleLimit | undefined): boolean {
  return limit?.isMinimum ? figure < than : figure > than;
}

export const RULE_SETTINGS: readonly RuleSetting[] = ["off", "warning", "error"];
