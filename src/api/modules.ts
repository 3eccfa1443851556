import {
  parametersOf,
  type FunctionHeader,
  type PtxModule,
  type SourceModule,
} from "../syntax/ast.js";
import { readBanners } from "../syntax/banners.js";
import { isRecord, requireArgument } from "../text/argument.js";
import { detach, SourceText } from "../text/source-text.js";

// Where the plain data that callers hold meets the forms that the library works on.

/** The module as plain data, with its names copied so that keeping one does not keep the text. */
export function toPtxModule(module: SourceModule): PtxModule {
  const { text, marks: _m, banners: _b, ptxasOptions: _p, sourceSections: _s, ...tree } = module;
  for (const { header } of tree.functions) {
    for (const node of [header, ...parametersOf(header)] as { name: string }[]) {
      node.name = detach(node.name);
    }
  }
  return { source: text.toString(), start: { ...text.start }, ...tree };
}

export function toSourceModule(module: PtxModule, argument = "module"): SourceModule {
  requireArgument(isModule(module), argument, "a module from `parseModule`", module);
  const { source, start, ...tree } = module;
  // The options are in the banner, which is before the module's `.version`.
  const banners = module.dump ? [{ start: 0, end: module.version?.span?.start ?? 0 }] : [];
  const text = new SourceText(source, start);
  return {
    ...tree,
    text,
    banners,
    ptxasOptions: readBanners(text, banners).ptxasOptions,
    sourceSections: [],
  };
}

export function isModule(value: unknown): value is PtxModule {
  return (
    isRecord(value) && typeof value["source"] === "string" && Array.isArray(value["functions"])
  );
}

export function isHeader(value: unknown): value is FunctionHeader {
  return isRecord(value) && Array.isArray(value["params"]) && Array.isArray(value["directives"]);
}

export function requireHeader(argument: string, value: unknown): void {
  requireArgument(
    isHeader(value),
    argument,
    "a FunctionHeader, such as `module.functions[0].header`",
    value,
  );
}

export function requireDirective(value: unknown): void {
  const valid = isRecord(value) && typeof value["kind"] === "string";
  requireArgument(valid, "directive", 'a directive such as { kind: "MaxNReg", value: 64 }', value);
}
