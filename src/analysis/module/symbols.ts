import type { FunctionSymbol, ModuleSymbol, Slot } from "../../model/symbol.js";
import {
  linkageOf,
  type FunctionHeader,
  type ModuleTree,
  type Parameter,
} from "../../syntax/ast.js";
import { clip } from "../../text/phrase.js";
import { detach } from "../../text/source-text.js";
import type { Span } from "../../text/span.js";
import { alignOf, elementBytes } from "../kernel/layout.js";

/** Each name once, with the header or the span that best stands for it: its definition, if any. */
export function symbolsOf(
  { functions, variables, aliases }: ModuleTree,
  wanted: (header: FunctionHeader) => boolean = () => true,
): { readonly symbol: ModuleSymbol; readonly at: FunctionHeader | Span }[] {
  const byName = new Map<string, { symbol: ModuleSymbol; at: FunctionHeader | Span }>();
  for (const { header, body } of functions) {
    const earlier = byName.get(header.name);
    if (!wanted(header) || (earlier && !body)) continue;
    const { kind, name, returns = [], params } = header;
    // A definition may leave out the linkage of its prototype.
    const linkage = earlier?.symbol.linkage ?? LINKAGES[linkageOf(header) ?? ""] ?? "local";
    const symbol = {
      name: detach(name),
      linkage,
      kind,
      returns: returns.map(slotOf),
      params: params.map(slotOf),
    };
    byName.set(name, { symbol, at: header });
  }
  // An alias is exported if its function is, whatever its own prototype says.
  for (const { name, aliasee } of aliases) {
    const [alias, original] = [byName.get(name), byName.get(aliasee)];
    if (alias && original) alias.symbol = { ...alias.symbol, linkage: original.symbol.linkage };
  }
  for (const variable of variables) {
    const { name, linkage = "local", space, size, align, initializer, span } = variable;
    if (linkage === "extern" && byName.has(name)) continue;
    const managed = variable.managed ?? false;
    byName.set(name, {
      symbol: {
        name,
        linkage,
        kind: "variable",
        space,
        size,
        align,
        managed,
        initialized: !!initializer,
      },
      at: span!,
    });
  }
  return [...byName.values()];
}

const LINKAGES: Readonly<Record<string, ModuleSymbol["linkage"]>> = {
  ".visible": "visible",
  ".weak": "weak",
  ".extern": "extern",
};

export function isExported({ linkage }: ModuleSymbol): boolean {
  return linkage !== "local" && linkage !== "extern";
}

export function slotOf(param: Parameter): Slot {
  const { space, align, vector, type, length } = param;
  const words = [
    space === "reg" && ".reg",
    align && `.align ${align}`,
    vector && `.v${vector}`,
    `.${type}`,
  ];
  const isFloat = !vector && (type === "f32" || type === "f64");
  return {
    text: words.filter(Boolean).join(" ") + (length === undefined ? "" : `[${length || ""}]`),
    form: `${isFloat ? "f" : "b"}${elementBytes(param)}[${length ?? ""}]`,
    align: alignOf(param),
  };
}

/** `(.b32) f(.b64, .f32)`, in backticks. */
export function describeSignature({
  name,
  returns,
  params,
}: Pick<FunctionSymbol, "name" | "returns" | "params">): string {
  const list = (slots: readonly Slot[]): string =>
    `(${clip(slots.map(({ text }) => text).join(", "), 200)})`;
  return `\`${returns.length > 0 ? `${list(returns)} ` : ""}${detach(clip(name, 40))}${list(params)}\``;
}

export function describeHeader({ name, returns = [], params }: FunctionHeader): string {
  return describeSignature({ name, returns: returns.map(slotOf), params: params.map(slotOf) });
}

/** The first thing that makes a call by one signature wrong for the other. Source: nvlink. */
export function callDifference(
  here: FunctionSymbol,
  there: FunctionSymbol,
  differ: (a: Slot, b: Slot) => boolean = (a, b) => a.form !== b.form,
): string | undefined {
  if (here.returns.length !== there.returns.length) {
    const count = ({ returns }: FunctionSymbol): string =>
      returns.map(({ text }) => `\`${text}\``).join(", ") || "nothing";
    return `it returns ${count(here)}, not ${count(there)}`;
  }
  if (here.params.length !== there.params.length) {
    return `the number of parameters is ${here.params.length}, not ${there.params.length}`;
  }
  for (const list of ["returns", "params"] as const) {
    const index = here[list].findIndex((slot, at) => differ(slot, there[list][at]!));
    const what = list === "returns" ? "the return value" : `parameter ${index}`;
    if (index >= 0) {
      return `${what} is \`${here[list][index]!.text}\`, not \`${there[list][index]!.text}\``;
    }
  }
  return undefined;
}

// Source: the functions that ptxas 13.2 accepts as `.extern` without `-c`.
const FROM_DRIVER = new RegExp(
  `^(?:${[
    "vf?printf|malloc|free|__assertfail|__profile|__cuda_syscall\\w*",
    "cudaGraph(?:Launch|SetConditional|KernelNode(?:Set(?:Param|Enabled|GridDim)|UpdatesApply))",
    "cnp(?:LaunchDevice(?:V2)?|CtxSynchronize|Event(?:Create|Destroy|Record)|Stream(?:Create|Destroy|WaitEvent))",
    "cnp(?:GetParameterBuffer(?:V2)?|FuncGetAttribute|GetDevice(?:Count)?|DeviceGet(?:Name|Attribute))",
    "cnp(?:[GS]etLastError|Get(?:Cache|SharedMem)Config|GetLimit)",
  ].join("|")})$`,
);

/** Whether the driver defines the function when it loads a module. */
export function comesFromDriver(name: string): boolean {
  return FROM_DRIVER.test(name);
}

export function isLibdevice(name: string): boolean {
  return name.startsWith("__nv_") && !name.startsWith("__nv_static_");
}

export function callOrAlignDifference(
  here: FunctionSymbol,
  there: FunctionSymbol,
): string | undefined {
  return callDifference(here, there) ?? callDifference(here, there, (a, b) => a.align !== b.align);
}
