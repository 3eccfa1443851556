import type { Span } from "../text/span.js";
import type { FunctionHeader } from "./ast.js";

/** `invalid` mixes the two, has no number, or divides by 0. `unknown` would need an evaluator. */
export type ConstantType = "integer" | "float" | "invalid" | "unknown";

/** A name, where a body uses it. */
export interface Name {
  readonly name: string;
  readonly span?: Span;
}

/** An argument or a result of a call. `_` discards a result. */
export type CallOperand = { readonly span?: Span } & (
  | { readonly kind: "name"; readonly name: string }
  | { readonly kind: "discard" }
  | { readonly kind: "constant"; readonly text: string; readonly type: ConstantType }
);

/** `call.uni (results), target, (args), through;` */
export interface Call {
  readonly kind: "Call";
  readonly uniform: boolean;
  /** Absent where the call has no such list, which is not always the same as `()`. */
  readonly results?: readonly CallOperand[];
  /** A function, or a register that holds the address of one. */
  readonly target: Name;
  readonly args?: readonly CallOperand[];
  /** For an indirect call: a `.callprototype`, a `.calltargets` or a table of functions. */
  readonly through?: Name;
  readonly span?: Span;
}

/** `label: .callprototype (returns) _ (params);` The header is that of a `.func` named `_`. */
export interface CallPrototype {
  readonly kind: "CallPrototype";
  readonly label: Name;
  readonly header: FunctionHeader;
  readonly span?: Span;
}

/** `label: .calltargets f, g;` */
export interface CallTargets {
  readonly kind: "CallTargets";
  readonly label: Name;
  readonly targets: readonly Name[];
  readonly span?: Span;
}

export type CallStatement = Call | CallPrototype | CallTargets;
