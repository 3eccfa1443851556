import type { StateSpace } from "../syntax/ast.js";

/** A parameter or a return value, as the two sides of a call must agree on it. */
export interface Slot {
  /** As it is declared, without its name: `.align 8 .b8[16]`. */
  readonly text: string;
  /** What nvlink compares: the size of an element, whether it is a float, and an array's length. */
  readonly form: string;
  readonly align: number;
}

/** A name that a module declares. */
export type ModuleSymbol = {
  readonly name: string;
  readonly linkage: "local" | "visible" | "weak" | "common" | "extern";
} & (
  | {
      readonly kind: "entry" | "func";
      readonly returns: readonly Slot[];
      readonly params: readonly Slot[];
    }
  | {
      readonly kind: "variable";
      readonly space: StateSpace;
      readonly size: number | null;
      readonly align: number;
      readonly managed: boolean;
      readonly initialized: boolean;
    }
);

export type FunctionSymbol = Extract<ModuleSymbol, { kind: "entry" | "func" }>;

/** What the linker needs of a cubin that is not yet linked. */
export interface ObjectCode {
  /** The functions and variables that it defines. */
  readonly symbols: readonly CompiledSymbol[];
  /** The functions whose address it takes, which a call through a pointer of that prototype may reach. */
  readonly pointers: readonly { readonly name: string; readonly prototype: string }[];
}

/** Its figures are its own, without those of its callees. */
export interface CompiledSymbol {
  readonly name: string;
  readonly isLocal: boolean;
  readonly registers: number;
  readonly frameBytes: number;
  /** Null where the toolkit did not record them. */
  readonly spills: number | null;
  readonly barriers: number;
  /** The shared variables that it uses, apart from those that are laid out for one kernel. */
  readonly shared: readonly {
    readonly name: string;
    readonly size: number;
    readonly align: number;
  }[];
  readonly calls: readonly string[];
  /** The prototypes by which it calls through a pointer. */
  readonly callsAny: readonly string[];
}
