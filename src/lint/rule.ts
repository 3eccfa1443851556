import type { Destination } from "../analysis/compatibility.js";
import type { LaunchBounds } from "../analysis/launch-bounds.js";
import type { FunctionHeader, Parameter, PtxFunction, PtxModule } from "../syntax/ast.js";
import type { DirectiveKind, DirectiveOf } from "../syntax/directive.js";
import { GpuArch } from "../targets/gpu-arch.js";
import type { SmLimits } from "../targets/gpus.js";
import type { Toolkit } from "../targets/toolkits.js";
import type { Diagnostic, Severity } from "../text/diagnostic.js";
import type { Span } from "../text/span.js";
import type { Splice } from "../text/splice.js";

export type RuleSetting = Severity | "off";

export interface Rule {
  /** Stable: `group/name`. */
  readonly id: string;
  readonly severity: RuleSetting;
  readonly summary: string;
  /** Why it matters, and what to do. */
  readonly explanation: string;
  /** Whole modules. Tests hold the rule to both. */
  readonly faulty: string;
  readonly mended: string;
  /** The architectures that the examples are linted for. */
  readonly exampleArchs?: readonly string[];
  /** Absent from a rule whose faults the reader finds: those pass as they are. */
  check?(context: Context): Iterable<Finding>;
}

export interface Finding {
  readonly span?: Span | undefined;
  /**
   * A function where the message names the architectures that it holds for, so that it is given
   * once.
   */
  readonly message: string | ((archs: string) => string);
  /** In the place of the rule's default, where ptxas is milder or may be. */
  readonly severity?: Severity | undefined;
  /** Only where the author's meaning is certain. */
  readonly fix?: Splice | undefined;
}

export interface Declared {
  readonly param: Parameter;
  readonly header: FunctionHeader;
  readonly defined: boolean;
}

/** A directive where it stands. */
export interface Stated<K extends DirectiveKind = DirectiveKind> {
  readonly directive: DirectiveOf<K>;
  /** The copy in this header that ptxas obeys, which is most often the directive itself. */
  readonly winner: DirectiveOf<K>;
  readonly header: FunctionHeader;
  readonly defined: boolean;
  /** Present on a kernel that has a body. */
  readonly bounds: LaunchBounds | undefined;
}

/** One module, before one toolkit, for one architecture. */
export interface Context {
  readonly module: PtxModule;
  /** The functions whose headers were read without a fault. */
  readonly functions: readonly PtxFunction[];
  /** Their directives by kind, so that a rule passes over none that it has no use for. */
  readonly directives: ReadonlyMap<DirectiveKind, readonly Stated[]>;
  /** Their parameters and return values, but for a kernel in which no rule could fault any. */
  readonly parameters: readonly Declared[];
  /** False if a syntax error lost a statement, so that nothing can be called missing. */
  readonly complete: boolean;
  /** The severity of what is not known here: a warning if the ISA is newer than the tables. */
  readonly ifUnknown: Severity;
  readonly gateFaults: readonly Diagnostic[];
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
