import { asParameter, type CallSite } from "../../../analysis/module/calls.js";
import { didYouMean, quote } from "../../../text/phrase.js";
import { type Finding, inModule, type Rule } from "../../rule.js";

/** OptiX reads such a module, and supplies these functions. ptxas never sees it. */
const OPTIX = /^_(?:optix|rt)_/;

export const callTarget: Rule = {
  id: "call/target",
  severity: "error",
  summary: "A call names a `.func` that is declared before it, or a register and a prototype.",
  explanation:
    "A kernel can be launched, but not called. A call through a register ends in the label of a `.callprototype` or a `.calltargets`, or in the name of a table of functions.",
  invalid: inModule(".entry j() {}\n.entry k() { call j; }"),
  valid: inModule(".func j() {}\n.entry k() { call j; }"),
  *check(context) {
    const { sites, lists } = context.bodies.calls();
    let names: Set<string> | undefined;
    for (const site of sites) {
      names ??= new Set(context.functions.map(({ header }) => header.name));
      const finding = site.call.through ? indirectProblem(site) : directProblem(site, names);
      if (finding) yield finding;
    }
    for (const { name, span } of lists.flatMap(({ unknown }) => unknown)) {
      const message = `${quote(name)} is not a function that is declared before this list. Declare it first.`;
      yield { span, message };
    }
  },
};

/** Past this many, a search for a similar name at each call would take too long. */
const MAX_SUGGESTED = 200;

function directProblem(
  { call: { target }, meanings, knowsNames }: CallSite,
  functions: ReadonlySet<string>,
): Finding | undefined {
  const [meaning, name, { span }] = [meanings.get(target), quote(target.name), target];
  if (meaning?.kind === "Function") {
    const message = `${name} is a kernel, and a kernel cannot be called. Move its code into a \`.func\`, and call that.`;
    const related = [{ span: meaning.header.span!, message: "declared here" }];
    return meaning.header.kind === "entry" ? { span, message, related } : undefined;
  }
  if (!knowsNames || (!meaning && OPTIX.test(target.name))) return undefined;
  if (asParameter(meaning)?.space === "reg") {
    const message = `${name} is a register, so the call needs a prototype. Declare a \`.callprototype\`, and give its label last.`;
    return { span, message };
  }
  if (meaning) return { span, message: `${name} is not a function here. Call a \`.func\`.` };
  if (functions.has(target.name)) {
    return {
      span,
      message: `${name} is declared only after this call. Put a prototype before it.`,
    };
  }
  const near = functions.size <= MAX_SUGGESTED && didYouMean(target.name, [...functions]);
  const advice = near || ". Declare it before the call, with `.extern` if another module has it.";
  return { span, message: `unknown function ${name}${advice}` };
}

function indirectProblem({ call, meanings, callees, knowsNames }: CallSite): Finding | undefined {
  if (!knowsNames) return undefined;
  const { target, through } = call as Required<CallSite["call"]>;
  const { space, type = "", vector } = asParameter(meanings.get(target)) ?? {};
  if (space !== "reg" || vector || !/^[bus](?:32|64)$/.test(type)) {
    const advice =
      meanings.get(target)?.kind === "Function"
        ? "For a direct call, put the arguments in parentheses, and give nothing after them."
        : "Put the function's address in a `.b64` register.";
    const message = `a call that ends in ${quote(through.name)} is indirect, but ${quote(target.name)} is no register for an address. ${advice}`;
    return { span: target.span, message };
  }
  if (callees.length > 0 || meanings.get(through)?.kind === "CallTargets") return undefined;
  return {
    span: through.span,
    message: meanings.has(through)
      ? `${quote(through.name)} is no \`.callprototype\`, \`.calltargets\` or array of functions. Name one of those.`
      : `unknown prototype ${quote(through.name)}. Declare it before the call, in this block or one around it.`,
  };
}
