import {
  nameOf,
  type Link,
  type LinkedSymbol,
  type Reference,
} from "../../../analysis/link/link.js";
import { comesFromDriver, isLibdevice } from "../../../analysis/module/symbols.js";
import { isDynamicShared } from "../../../analysis/module/uses.js";
import { plainName } from "../../../names/shorten.js";
import { quote } from "../../../text/phrase.js";
import { inModule, type LinkFinding, type Rule } from "../../rule.js";

const CALLER = inModule(".extern .func f();\n.visible .entry k() { call f; }");

export const undefinedReference: Rule = {
  id: "link/undefined-reference",
  severity: "error",
  summary:
    "Some module exports each `.extern` function that a kernel reaches or whose address is taken, and each `.extern` variable.",
  explanation:
    "Only a `.visible`, `.weak` or `.common` definition is seen by other modules. The driver supplies `vprintf`, `malloc`, `free` and `__assertfail`. The `__nv_*` functions are libdevice, which must be linked before the code becomes PTX.",
  invalid: [CALLER, inModule(".func f() { ret; }")],
  valid: [CALLER, inModule(".visible .func f() { ret; }")],
  *checkLink(link) {
    const missing = link.references.filter(isMissing);
    if (missing.length === 0) return;
    const byName = new Map(link.definitions.map((symbol) => [symbol.name, symbol]));
    const byPlainName = new Map(
      link.definitions.map((symbol) => [plainName(link.demangle(symbol.name)), symbol]),
    );
    for (const { declaration: at } of missing) {
      const near = byName.get(at.name) ?? byPlainName.get(plainName(link.demangle(at.name)));
      const { message, related } = adviceFor(link, at, near);
      yield { at, message: `undefined reference to ${nameOf(link, at)}. ${message}`, related };
    }
  },
};

function isMissing({ declaration, definition, reached }: Reference): boolean {
  if (definition) return false;
  if (declaration.kind === "variable") return !isDynamicShared(declaration);
  return reached && !comesFromDriver(declaration.name);
}

function adviceFor(
  link: Link,
  { name }: LinkedSymbol,
  near: LinkedSymbol | undefined,
): Omit<LinkFinding, "at"> {
  if (near?.name === name) {
    return {
      message: "Another module defines it without `.visible`. Add that, or build with `-rdc=true`.",
      related: [near, "defined here, but not exported"],
    };
  }
  if (near) {
    const isMangled = (symbol: string): boolean => link.demangle(symbol) !== symbol;
    const advice =
      isMangled(name) && isMangled(near.name)
        ? "Make the parameter types agree."
        : `One name is mangled and the other is not: declare both \`extern "C"\`, or neither.`;
    const names = isMangled(near.name)
      ? `${nameOf(link, near)} (${quote(near.name)})`
      : quote(near.name);
    return {
      message: `Did you mean ${names}? ${advice}`,
      related: [near, "a similar name is defined here"],
    };
  }
  if (isLibdevice(name)) {
    return {
      message:
        "It is a libdevice function: link libdevice.10.bc into the LLVM module before it becomes PTX.",
    };
  }
  if (/^cuda[A-Z]|^__cudaCDP/.test(name)) {
    return {
      message: "The device runtime may have it: add libcudadevrt.a, or link with `-lcudadevrt`.",
    };
  }
  if (name === "printf") return { message: "On the device, that function is `vprintf`." };
  return { message: "Add the module that defines it." };
}
