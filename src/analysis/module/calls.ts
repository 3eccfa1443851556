import {
  type FunctionHeader,
  parametersOf,
  type PtxFunction,
  type SourceModule,
} from "../../syntax/ast.js";
import { BodyReader, type BodyStatement, functionsWithCalls } from "../../syntax/body.js";
import type { Call, CallOperand, CallPrototype, CallTargets, Name } from "../../syntax/call.js";
import { leavesOf, readInitializer } from "../../syntax/initializer.js";
import { isParseError } from "../../syntax/reader-rules.js";
import type { Diagnostic } from "../../text/diagnostic.js";
import { getOrAdd } from "../../text/group.js";
import { type Declaration, declarationsOf, Scope } from "./scope.js";

/** A call, with what its names mean there. */
export interface CallSite {
  readonly call: Call;
  readonly caller: FunctionHeader;
  /** Lacks the names that are not declared. */
  readonly meanings: ReadonlyMap<Name | CallOperand, Declaration>;
  /** What it must match: its function, its prototype, or each function of its list. */
  readonly callees: readonly FunctionHeader[];
  /** False if a statement that was not understood may have declared a name. */
  readonly knowsNames: boolean;
}

/** What a module's bodies have of calls. */
export interface Calls {
  readonly sites: readonly CallSite[];
  readonly prototypes: readonly CallPrototype[];
  /** Each `.calltargets`, with its names that are no function. */
  readonly lists: readonly { readonly list: CallTargets; readonly unknown: readonly Name[] }[];
  readonly syntaxErrors: readonly Diagnostic[];
}

export function callsOf(module: SourceModule): Calls {
  const finder = new CallFinder(module);
  const callers = functionsWithCalls(module);
  const declarations = callers.length > 0 ? declarationsOf(module) : [];
  let next = 0;
  for (const fn of callers) {
    for (; (declarations[next]?.at ?? Infinity) < fn.body!.start; next++) {
      finder.scope.declare(declarations[next]!.name, declarations[next]!);
    }
    finder.read(fn);
  }
  const { sites, prototypes, lists, syntaxErrors } = finder;
  return { sites, prototypes, lists, syntaxErrors };
}

class CallFinder {
  readonly scope = new Scope();
  readonly sites: CallSite[] = [];
  readonly prototypes: CallPrototype[] = [];
  readonly lists: Calls["lists"][number][] = [];
  readonly syntaxErrors: Diagnostic[] = [];
  private readonly reader: BodyReader;
  private readonly isComplete: boolean;
  /** The functions of each `.calltargets` and table. */
  private readonly listed = new Map<Declaration, readonly FunctionHeader[]>();

  constructor(private readonly module: SourceModule) {
    this.reader = new BodyReader(module);
    this.isComplete = !module.diagnostics.some(isParseError);
  }

  read({ header, body }: PtxFunction): void {
    const { scope } = this;
    let knowsNames = this.isComplete;
    scope.open();
    for (const param of parametersOf(header)) {
      scope.declare(param.name, { kind: "Parameter", param });
    }
    for (const statement of this.reader.statementsOf(body!)) {
      if (statement.kind === "Unknown") knowsNames = false;
      else if (statement.kind === "Call") this.addSite(statement, header, knowsNames);
      else this.follow(statement, knowsNames);
    }
    while (scope.depth > 0) scope.close();
  }

  private follow(statement: BodyStatement, knowsNames: boolean): void {
    const { scope } = this;
    if (statement.kind === "{") scope.open();
    else if (statement.kind === "}" && scope.depth > 1) scope.close();
    else if (statement.kind === "Invalid") this.syntaxErrors.push(statement.diagnostic);
    else if (statement.kind === "Function") scope.declare(statement.header.name, statement);
    else if (statement.kind === "Variables") {
      for (const variable of statement.variables) {
        scope.declare(variable.name, { kind: "Variable", variable });
      }
    } else if ("label" in statement) scope.declare(statement.label.name, statement);

    if (statement.kind === "CallPrototype") this.prototypes.push(statement);
    if (statement.kind === "CallTargets") {
      const unknown = statement.targets.filter(({ name }) => !this.functionNamed(name));
      this.lists.push({ list: statement, unknown: knowsNames ? unknown : [] });
      this.listed.set(
        statement,
        statement.targets.flatMap(({ name }) => this.functionNamed(name) ?? []),
      );
    }
  }

  private addSite(call: Call, caller: FunctionHeader, knowsNames: boolean): void {
    const { target, through, results = [], args = [] } = call;
    const meanings = new Map<Name | CallOperand, Declaration>();
    for (const node of [target, ...results, ...args, through]) {
      const meaning = node && "name" in node && this.scope.find(node.name);
      if (meaning) meanings.set(node, meaning);
    }
    const named = meanings.get(through ?? target);
    const direct = named?.kind === "Function" && named.header.kind === "func" ? [named.header] : [];
    const callees = through ? this.calleesThrough(named) : direct;
    this.sites.push({ call, caller, meanings, callees, knowsNames });
  }

  private calleesThrough(named: Declaration | undefined): readonly FunctionHeader[] {
    if (named?.kind === "CallPrototype") return [named.header];
    if (named?.kind !== "Variable") return (named && this.listed.get(named)) ?? [];
    return getOrAdd(this.listed, named, () => {
      const { initializer, lengths } = named.variable;
      const items = initializer && lengths && readInitializer(this.module.text, initializer);
      const headers = [...(items ? leavesOf(items) : [])].map(
        (item) => item.kind === "address" && this.functionNamed(item.name),
      );
      return headers.every((header) => !!header) ? [...new Set(headers)] : [];
    });
  }

  private functionNamed(name: string): FunctionHeader | undefined {
    const meaning = this.scope.find(name);
    return meaning?.kind === "Function" ? meaning.header : undefined;
  }
}

/** An operand of a call, with the parameter or return value that takes it. */
export interface Passing {
  readonly operand: CallOperand;
  readonly formal: FunctionHeader["params"][number];
  readonly role: "argument" | "result";
  readonly index: number;
}

/** Whether a call has as many arguments as the header. A last, unsized array may be left out. */
export function hasArgumentCount({ args }: Call, { params }: FunctionHeader): boolean {
  const leavesOutLast = params.at(-1)?.length === 0 && args?.length === params.length - 1;
  return leavesOutLast || (args?.length ?? 0) === params.length;
}

export function hasResultCount({ results = [] }: Call, { returns = [] }: FunctionHeader): boolean {
  return results.length === returns.length;
}

/** Nothing for a list whose length is wrong, since its operands may all be out of place. */
export function passingsOf(call: Call, header: FunctionHeader): Passing[] {
  const pair = (
    role: Passing["role"],
    operands: readonly CallOperand[] = [],
    formals: FunctionHeader["params"] = [],
  ): Passing[] =>
    operands.map((operand, index) => ({ operand, formal: formals[index]!, role, index }));
  return [
    ...(hasResultCount(call, header) ? pair("result", call.results, header.returns) : []),
    ...(hasArgumentCount(call, header) ? pair("argument", call.args, header.params) : []),
  ];
}

/** A variable or a parameter, in the form that headers have. */
export function asParameter(meaning: Declaration | undefined): Passing["formal"] | undefined {
  if (meaning?.kind === "Parameter") return meaning.param;
  if (meaning?.kind !== "Variable") return undefined;
  const { name, space, type, vector, declaredAlign, lengths } = meaning.variable;
  return {
    name,
    space,
    type,
    ...(vector && { vector }),
    ...(declaredAlign && { align: declaredAlign }),
    ...(lengths && { length: lengths.reduce((a, b) => a * b) }),
  };
}
