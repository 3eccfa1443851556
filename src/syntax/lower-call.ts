import type { IToken } from "chevrotain";
import type * as cst from "../../grammar/cst.js";
import type { Diagnostic } from "../text/diagnostic.js";
import type { Call, CallOperand, CallPrototype, CallTargets, Name } from "./call.js";
import { constantType } from "./constant.js";
import { spanOf } from "./lex.js";
import { lowerDirective, lowerList, spanOver } from "./lower.js";

export function lowerCall({ children }: cst.CallCstNode): Call {
  const { Uni, results, target, args, through } = children;
  return {
    kind: "Call",
    uniform: Uni !== undefined,
    ...(results && { results: lowerOperands(results[0]!) }),
    target: lowerName(target[0]!),
    ...(args && { args: lowerOperands(args[0]!) }),
    ...(through && { through: lowerName(through[0]!) }),
    span: spanOver(children.Call, children.Semicolon),
  };
}

export function lowerLabelled(
  { children }: cst.LabelledCstNode,
  diagnostics: Diagnostic[],
): CallPrototype | CallTargets {
  const { Identifier, callPrototype, callTargets, Semicolon } = children;
  const [label, span] = [lowerName(Identifier[0]!), spanOver(Identifier, Semicolon)];
  if (callTargets) {
    const targets = callTargets[0]!.children.Identifier.map(lowerName);
    return { kind: "CallTargets", label, targets, span };
  }
  const { CallPrototype: keyword, returns, params, directive = [] } = callPrototype![0]!.children;
  const results = lowerList(returns?.[0], diagnostics);
  const header = {
    kind: "func",
    name: "_",
    ...(results.length > 0 && { returns: results }),
    params: lowerList(params?.[0], diagnostics),
    directives: directive.flatMap((node) => lowerDirective(node, diagnostics) ?? []),
    span: spanOver(keyword, Semicolon),
  } as const;
  return { kind: "CallPrototype", label, header, span };
}

function lowerOperands({ children }: cst.OperandListCstNode): CallOperand[] {
  return (children.operand ?? []).map(({ children: { ParameterName, Constant } }) => {
    if (Constant) {
      const text = Constant.map(({ image }) => image).join("");
      const span = spanOver(Constant, Constant);
      return { kind: "constant", text, type: constantType(Constant), span };
    }
    const token = ParameterName![0]!;
    return token.image === "_"
      ? { kind: "discard", span: spanOf(token) }
      : { kind: "name", ...lowerName(token) };
  });
}

function lowerName(token: IToken): Name {
  return { name: token.image, span: spanOf(token) };
}
