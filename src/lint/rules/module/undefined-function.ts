import { linkageOf, type FunctionHeader } from "../../../syntax/ast.js";
import { nameSpan } from "../../../syntax/header-text.js";
import type { Fix } from "../../../text/diagnostic.js";
import { quote } from "../../../text/phrase.js";
import { replaced } from "../../fixes.js";
import { inModule, type Rule } from "../../rule.js";

export const undefinedFunction: Rule = {
  id: "module/undefined-function",
  severity: "error",
  summary: "A prototype without `.extern` is defined in its module.",
  explanation:
    "Only `.extern` says that the body is elsewhere. A `.func` may instead be made an `.alias` of another.",
  invalid: inModule(".func f();"),
  valid: inModule(".extern .func f();"),
  *check({ module, functions, complete }) {
    if (!complete || functions.every(({ body }) => body)) return;
    const settled = new Set([
      ...functions.flatMap(({ header, body }) => (body ? header.name : [])),
      ...module.aliases.map(({ name }) => name),
    ]);
    for (const { header } of functions) {
      if (settled.has(header.name)) continue;
      settled.add(header.name);
      if (linkageOf(header)?.endsWith(".extern")) continue;
      yield {
        span: nameSpan(module, header),
        message: `${quote(header.name)} is declared but never defined. Give it a body, or declare it \`.extern\`.`,
        fixes: [asExtern(header)],
      };
    }
  },
};

function asExtern(header: FunctionHeader): Fix {
  const { start } = header.span!;
  const linkage = linkageOf(header) && header.directives[0]!.span;
  return replaced(
    "Declare it `.extern`",
    linkage || { start, end: start },
    linkage ? ".extern" : ".extern ",
  );
}
