import { Folder, type NamedInput } from "../input/folder.js";
import { type Input, sourceOf } from "../input/input.js";
import { registryWith } from "../lint/custom-rules.js";
import type { RuleInfo } from "../lint/rule.js";
import type { LintOptions } from "../lint/settings.js";
import type { ListedKernel } from "../model/kernel.js";
import { type BindingsOptions, kernelsToBind } from "../queries/bindings.js";
import { type BoundsOptions, type BoundsResult, KernelLister } from "../queries/bounds.js";
import {
  CompatChecker,
  type CompatOptions,
  type CompatResult,
  together,
} from "../queries/compat.js";
import {
  compareSides,
  type DiffOptions,
  type DiffResult,
  kindsOf,
  readSide,
} from "../queries/diff.js";
import { Doctor, type DoctorOptions, type DoctorResult } from "../queries/doctor.js";
import { editFile, editOf, type EditOptions } from "../queries/edit.js";
import { explainRule } from "../queries/explain.js";
import type { FileResult } from "../input/file-result.js";
import type { LaunchOptions, LaunchResult } from "../queries/judge-launch.js";
import { launchFile } from "../queries/launch.js";
import { Linker, type LinkOptions } from "../queries/link.js";
import type { FileLintOptions } from "../lint/overrides.js";
import { Linter } from "../queries/lint.js";
import { flagOf, optionalArch, type QueryOptions } from "../input/options.js";
import {
  type ParsedModule,
  parseFile,
  type ParseOptions,
  type ParseResult,
} from "../queries/parse.js";
import { fixFile, formatFile, type RewriteResult, type TextSink } from "../queries/rewrite.js";
import { type SizeOptions, Sizer, type SizeResult } from "../queries/size.js";
import {
  BINDING_LANGUAGES,
  type BindingLanguage,
  printBindings,
} from "../report/bindings/index.js";
import { type Target, toGpu } from "../targets/target.js";
import {
  requireArgument,
  requireObject,
  requireString,
  type Some,
  requireChoice,
} from "../text/argument.js";
import { encodeLatin1 } from "../text/latin1.js";
import { applySplices } from "../text/splice.js";
import { checked, checkedInput, checkedList, type ListOptions } from "./query-arguments.js";

// One function for each command. Each gives what the command prints with `--format json`.

/** Text that a query changed: a string for a string, and else bytes. Null if it was refused. */
export interface TextResult<T extends Input> extends FileResult {
  readonly output: (T extends string ? string : Uint8Array) | null;
}

type LintQueryOptions = FileLintOptions & QueryOptions;

/** What ptxas would refuse or warn of, and what cannot launch. With `fix`, also the fixed text. */
export function lint<T extends Input>(
  input: T,
  options: LintQueryOptions & { readonly fix: true },
): Promise<TextResult<T>>;
export function lint(
  input: Input,
  options?: LintQueryOptions & { readonly fix?: boolean | undefined },
): Promise<FileResult>;
export async function lint(
  input: Input,
  options: LintQueryOptions & { readonly fix?: boolean | undefined } = {},
): Promise<FileResult> {
  const reading = checked("lint", input, options);
  const linter = await Linter.create(options);
  if (!flagOf("fix", options.fix)) return linter.lint(input, reading);
  const fixed = await collectText(input, (sink) =>
    fixFile(input, linter.settingsOf(reading), reading, sink),
  );
  return fixed.output === null
    ? fixed
    : { ...fixed, ...(await linter.lint(fixed.output, reading)) };
}

/** The kernels, with their launch bounds, parameters and resources. */
export async function bounds(
  input: Input,
  options: BoundsOptions & QueryOptions = {},
): Promise<BoundsResult> {
  const reading = checked("bounds", input, options);
  const lister = new KernelLister(options);
  const batches: (readonly ListedKernel[])[] = [];

  const { file, ...rest } = await lister.listRanked(
    input,
    reading,
    (kernels) => void batches.push(kernels),
  );
  lister.pattern?.requireMatch();
  return { file, kernels: batches.flat(), ...rest };
}

/** The AST of each PTX module. */
export async function parse(
  input: Input,
  options: ParseOptions & QueryOptions = {},
): Promise<ParseResult> {
  const reading = checked("parse", input, options);
  const modules: ParsedModule[] = [];
  const { file, ...rest } = await parseFile(
    input,
    flagOf("spans", options.spans),
    reading,
    (module) => modules.push(module),
  );
  return { file, modules, ...rest };
}

/** Which kernels load on which GPUs and drivers. A list of inputs counts as one set. */
export async function compat(
  input: Input | readonly Input[],
  options: CompatOptions & ListOptions & { readonly together?: boolean | undefined } = {},
): Promise<CompatResult> {
  const inputs = checkedList("compat", [input].flat(), options);
  const checker = new CompatChecker(options);
  const files = [];
  for (const [each, reading] of inputs) files.push(await checker.read(each, reading));
  const result = await checker.check(
    flagOf("together", options.together) || Array.isArray(input) ? together(files) : files[0]!,
  );
  checker.pattern?.requireMatch();
  return result;
}

/** Whether the packages of an environment work on some GPUs. Each path starts at its folder. */
export async function doctor(
  files: readonly NamedInput[],
  options: DoctorOptions & QueryOptions,
): Promise<DoctorResult> {
  requireArgument(Array.isArray(files), "files", "a list of { path, input }", files);
  const reading = checked("doctor", "", options);
  for (const [index, file] of files.entries()) {
    requireObject(`files[${index}]`, file, "an object with `path` and `input`");
    requireString(`files[${index}].path`, file.path);
    checkedInput(`files[${index}].input`, file.input);
  }
  return new Doctor(options).examine(Folder.of(files), reading);
}

/** Whether a launch works, and how full an SM gets. A list of GPUs gives a list of results. */
export function launch(
  input: Input,
  options: LaunchOptions & QueryOptions & { readonly gpu: Target | string },
): Promise<LaunchResult>;
export function launch(
  input: Input,
  options: LaunchOptions & QueryOptions & { readonly gpu: readonly (Target | string)[] },
): Promise<LaunchResult[]>;
export async function launch(
  input: Input,
  options: LaunchOptions & QueryOptions & { readonly gpu: Some<Target | string> },
): Promise<LaunchResult | LaunchResult[]> {
  const reading = checked("launch", input, options);
  // One result cannot answer for a string that names several GPUs.
  if (!Array.isArray(options.gpu)) toGpu(options.gpu as Target | string);
  const results = await launchFile(input, options.gpu, { ...options, ...reading });
  return Array.isArray(options.gpu) ? results : results[0]!;
}

/** What changed for the callers of a file's kernels. */
export async function diff(
  before: Input,
  after: Input,
  options: DiffOptions & QueryOptions & { readonly oldFile?: string | undefined } = {},
): Promise<DiffResult> {
  const current = checked("diff", after, options, "after");
  const old = checked("diff", before, { ...options, file: options.oldFile }, "before");
  const [arch, failOn] = [optionalArch(options.arch), kindsOf(options.failOn)];
  return compareSides(await readSide(before, old), await readSide(after, current), arch, failOn);
}

/** Where the bytes of device code go, and what could go. With `against`, also what grew since that file. */
export async function size(
  input: Input,
  options: SizeOptions &
    QueryOptions & {
      readonly against?: Input | undefined;
      readonly oldFile?: string | undefined;
    } = {},
): Promise<SizeResult> {
  const reading = checked("size", input, options);
  const { against, oldFile: file } = options;
  const sizer = new Sizer(options);
  const old =
    against === undefined
      ? undefined
      : await sizer.measure(
          sourceOf(checkedInput("against", against)),
          checked("size", against, { ...options, file }),
        );
  const result = await sizer.report(await sizer.measure(sourceOf(input), reading), old);
  sizer.pattern?.requireMatch();
  return result;
}

/** Whether a set of PTX modules links, as nvlink would say. One result for each input. */
export async function link(
  inputs: readonly Input[],
  options: LinkOptions & ListOptions = {},
): Promise<FileResult[]> {
  const named = checkedList("link", inputs, options);
  const linker = new Linker(options);
  for (const [input, reading] of named) await linker.add(input, reading);
  return linker.link();
}

/** The text with every header in the canonical layout. */
export async function format<T extends Input>(
  input: T,
  options: QueryOptions = {},
): Promise<TextResult<T>> {
  const reading = checked("format", input, options);
  return collectText(input, (sink) => formatFile(input, reading, sink));
}

/** The text with directives set or removed. An edit that would add an error is refused. */
export async function edit<T extends Input>(
  input: T,
  options: EditOptions & QueryOptions,
): Promise<TextResult<T>> {
  const reading = checked("edit", input, options);
  return collectText(input, (sink) => editFile(input, editOf(options), reading, sink));
}

/** Source code with each kernel's argument struct, symbol name and launch bounds. */
export async function bindings(
  input: Input,
  options: BindingsOptions & QueryOptions & { readonly lang: BindingLanguage },
): Promise<FileResult & { readonly notes: readonly string[]; readonly output: string }> {
  const reading = checked("bindings", input, options);
  requireChoice("lang", options.lang, BINDING_LANGUAGES);
  const { kernels, ...result } = await kernelsToBind(input, { ...options, ...reading });
  return { ...result, output: printBindings(kernels, options.lang) };
}

/** What a rule checks, and why. */
export async function explain(
  rule: string,
  { customRules = [] }: Pick<LintOptions, "customRules"> = {},
): Promise<RuleInfo> {
  requireString("rule", rule);
  return explainRule(rule, registryWith(customRules));
}

async function collectText<T extends Input>(
  input: T,
  run: (sink: TextSink) => Promise<RewriteResult>,
): Promise<TextResult<T>> {
  const parts: string[] = [];
  const { complete, ...result } = await run((source, splices) =>
    parts.push(applySplices(source, splices)),
  );
  const text = parts.join("");
  const output = typeof input === "string" ? text : encodeLatin1(text);
  return { ...result, output: complete ? (output as TextResult<T>["output"]) : null };
}
