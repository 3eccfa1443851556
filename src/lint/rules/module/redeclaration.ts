import { DIRECTIVES } from "../../../../grammar/keywords.js";
import { describeHeader } from "../../../analysis/module/symbols.js";
import { linkageOf, type FunctionHeader, type PtxFunction } from "../../../syntax/ast.js";
import { findDirective } from "../../../syntax/directive.js";
import { nameSpan } from "../../../syntax/header-text.js";
import { quote } from "../../../text/phrase.js";
import { signatureDifference } from "../../checks.js";
import { inModule, type Rule } from "../../rule.js";

export const redeclaration: Rule = {
  id: "module/redeclaration",
  severity: "error",
  summary: "A function is defined once, and its declarations agree.",
  explanation:
    "PTX has no overloading, and `.weak` does not allow a second body in one module. Prototypes come before the definition, and match it in linkage, parameters, return values, `.noreturn` and the ABI directives.",
  invalid: inModule(".func f(.param .b32 a);\n.func f(.param .b64 a) {}"),
  valid: inModule(".func f(.param .b64 a);\n.func f(.param .b64 a) {}"),
  *check({ module, functions }) {
    const earlier = new Map<string, Earlier>();
    for (const fn of functions) {
      const { header, body } = fn;
      const known = earlier.get(header.name);
      const conflict = known && conflictWith(known, fn);
      if (conflict) {
        const related = [{ span: nameSpan(module, known.first), message: "first declared here" }];
        yield {
          span: nameSpan(module, header),
          message: `${quote(header.name)} ${conflict}`,
          related,
        };
      }
      earlier.set(header.name, {
        first: known?.first ?? header,
        defined: known?.defined === true || body !== undefined,
        ids: known?.ids ?? idsOf(header),
      });
    }
  },
};

interface Earlier {
  readonly first: FunctionHeader;
  readonly defined: boolean;
  readonly ids: string | undefined;
}

function conflictWith(
  { first, defined, ids }: Earlier,
  { header }: PtxFunction,
): string | undefined {
  if (defined) {
    return "is already defined. Rename one of the two, or put a prototype before the definition.";
  }
  if (first.kind !== header.kind) {
    return `was declared with \`.${first.kind}\`. Use that here too, or another name.`;
  }
  const [was, is] = [linkageOf(first), linkageOf(header)];
  // After `.visible` or `.weak`, the linkage may be left out.
  if (was !== is && (is || was === ".extern")) {
    return `was declared with ${was ? `\`${was}\`` : "no linkage"}, and here has ${is ? `\`${is}\`` : "none"}. Make the two agree.`;
  }
  const abi = (["AbiPreserve", "AbiPreserveControl"] as const).find(
    (kind) => findDirective(first, kind)?.value !== findDirective(header, kind)?.value,
  );
  const difference =
    signatureDifference(first, header) ??
    (abi && `\`${DIRECTIVES[abi].keyword}\``) ??
    (ids && ids !== (idsOf(header) ?? ids) && "its `.unified` ids");
  return difference
    ? `differs from its prototype in ${difference}: it is ${describeHeader(header)} here, and ${describeHeader(first)} there. Make the two agree.`
    : undefined;
}

function idsOf({ attribute }: FunctionHeader): string | undefined {
  return attribute?.kind === "unified" ? attribute.ids.join() : undefined;
}
