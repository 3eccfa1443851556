import { recordOf } from "../analysis/kernel/kernels.js";
import type { PlannedLaunch } from "../analysis/launch/launch.js";
import type { Link } from "../analysis/link/link.js";
import { resolve } from "../analysis/load/resolve.js";
import { Bodies } from "../analysis/module/bodies.js";
import { archOf, ARCH_RULES } from "../analysis/module/compatibility.js";
import type { KernelDefinition } from "../model/kernel.js";
import { type Image, type Package, fatbinsOf } from "../model/package.js";
import { nothingLoads } from "../report/sentences/failure.js";
import { type SourceModule, spanOfFunction } from "../syntax/ast.js";
import { findDirective } from "../syntax/directive.js";
import { nameSpan } from "../syntax/header-text.js";
import { READER_RULES } from "../syntax/reader-rules.js";
import { sourceLinesOf } from "../syntax/source-lines.js";
import { GpuArch } from "../targets/gpu-arch.js";
import { gpuAt } from "../targets/gpus.js";
import type { Diagnostic, Severity, SourceLine } from "../text/diagnostic.js";
import { partitionPoint } from "../text/group.js";
import { listed, quote } from "../text/phrase.js";
import { detach } from "../text/source-text.js";
import { readerDiagnostics } from "./checks.js";
import { contextsOf } from "./context.js";
import { rewritten } from "./fixes.js";
import type {
  Context,
  FileContext,
  Finding,
  KernelFinding,
  LinkFinding,
  Nothing,
  Rule,
  RuleInfo,
  KernelContext,
  FileFinding,
} from "./rule.js";
import { ruleNamed } from "./rules.js";
import { DEFAULT_SETTINGS, limitOf, settingOf, type Settings } from "./settings.js";

/** The user's setting, or else the finding's own severity, or else the rule's. Nothing if it is off. */
export function severityOf(
  rule: Pick<RuleInfo, "id" | "severity">,
  settings: Settings,
  own?: Severity,
  kernel?: string,
): Severity | undefined {
  const setting =
    settingOf(rule.id, settings, kernel) ??
    (rule.severity === "off" ? "off" : (own ?? rule.severity));
  return setting === "off" ? undefined : setting;
}

export function mayBeOn(rule: Rule, settings: Settings): boolean {
  return (
    !!severityOf(rule, settings) ||
    settings.overrides.some(({ rules }) => (rules[rule.id] ?? "off") !== "off")
  );
}

type Reported<F> = F & { readonly rule: string; readonly severity: Severity };

/** The one loop: it asks each rule that is on, and gives each finding its rule and its severity. */
function runRules<
  F extends {
    readonly message: unknown;
    readonly severity?: Severity | undefined;
    readonly kernel?: string;
  },
>(settings: Settings, ask: (rule: Rule) => Iterable<F> | undefined): Reported<F>[] {
  const found: Reported<F>[] = [];
  for (const rule of settings.registry) {
    for (const finding of (mayBeOn(rule, settings) && ask(rule)) || []) {
      const severity = severityOf(rule, settings, finding.severity, finding.kernel);
      if (severity) found.push(Object.assign({ rule: rule.id, severity }, finding, { severity }));
    }
  }
  return found;
}

/** What several architectures share is reported once. */
export function lintModule(
  module: SourceModule,
  settings: Settings,
  bodies = new Bodies(module),
): Diagnostic[] {
  const contexts = contextsOf(module, bodies, settings);
  // Whatever another rule found in the bytes of a binary would be noise.
  const { id } = READER_RULES.notText;
  const isText = module.diagnostics.every(({ rule }) => rule !== id);
  const found = runRules(settings, (rule) =>
    isText || rule.id === id
      ? mergedFindings(rule, contexts, (context) => findingsOf(rule, context, settings)).map(
          (finding) => withKernel(finding, module),
        )
      : [],
  );
  return found.some(({ kernel }) => kernel) ? withSources(found, sourceLinesOf(module)) : found;
}

export function withSources<D extends Diagnostic>(
  found: readonly D[],
  sourceOf: (kernel: string) => SourceLine | undefined,
): D[] {
  return found.map((diagnostic) => {
    const source = diagnostic.kernel && sourceOf(diagnostic.kernel);
    return source ? { ...diagnostic, source } : diagnostic;
  });
}

/** By binary search, since a module may have a finding in each of thousands of kernels. */
function withKernel<F extends Pick<Diagnostic, "span" | "kernel">>(
  finding: F,
  { functions }: SourceModule,
): F {
  const at = finding.span?.start ?? -1;
  const next = partitionPoint(functions, ({ header }) => header.span!.start <= at);
  const fn = functions[next - 1];
  const isInside = fn?.header.kind === "entry" && fn.header.name && at < spanOfFunction(fn).end;
  return isInside ? { ...finding, kernel: detach(fn.header.name) } : finding;
}

/** The kernels of a cubin, on each GPU that loads it or else for its own architecture. */
export function lintCompiled({ arch, contents }: Image, settings: Settings): Diagnostic[] {
  const [kernels, places] = [contents?.kernels ?? [], placesOf(arch, settings)];
  return runRules(settings, function* (rule) {
    if (!rule.checkKernel) return;
    for (const kernel of kernels) {
      const said: string[] = [];
      for (const place of places) {
        const finding = kernelFinding(rule, kernel, place, settings);
        if (!finding || said.includes(finding.message)) continue;
        said.push(finding.message);
        const { directive, instead: _, message, ...rest } = finding;
        yield {
          ...rest,
          kernel: kernel.name,
          message: directive ? `in ${quote(kernel.name)}, ${message}` : message,
        };
      }
    }
  });
}

/** The rules that are on for a file as a whole, or may be for a kernel in it. */
export function fileRulesOf(settings: Settings): Rule[] {
  return settings.registry.filter(
    (rule) => rule.checkFile && (rule.limit ? severityOf(rule, settings) : mayBeOn(rule, settings)),
  );
}

/** Each finding has the settings of its own member. */
export function* lintWholeFile(
  file: Omit<FileContext, "limit">,
  settingsOf: (member: string | null) => Settings,
): Generator<Reported<FileFinding>> {
  const settings = settingsOf(null);
  for (const rule of fileRulesOf(settings)) {
    for (const finding of rule.checkFile!({ ...file, limit: limitOf(rule, settings) })) {
      const own = settingsOf(finding.fatbin?.member ?? null);
      const severity = severityOf(rule, own, finding.severity, finding.kernel);
      if (severity) yield { rule: rule.id, ...finding, severity };
    }
  }
}

type KernelPlace = Pick<Context, "arch" | "limits" | "destination">;

export function placesOf(arch: GpuArch | undefined, { destinations }: Settings): KernelPlace[] {
  return (destinations.length > 0 ? destinations : [undefined]).map((destination) => ({
    arch,
    destination,
    limits: gpuAt((destination ? archOf(destination) : arch)?.base ?? 0)?.limits,
  }));
}

/** Nothing if the rule is off for this kernel. */
export function kernelContext(
  rule: Rule,
  { name }: KernelDefinition,
  { arch, limits, destination }: KernelPlace,
  settings: Settings,
): KernelContext | undefined {
  if (settings.overrides.length > 0 && !severityOf(rule, settings, undefined, name)) {
    return undefined;
  }
  return {
    arch,
    limits,
    gpu: destination instanceof GpuArch ? undefined : destination,
    record: recordOf(settings, name),
    limit: limitOf(rule, settings, name),
  };
}

function kernelFinding(
  rule: Rule,
  kernel: KernelDefinition,
  place: KernelPlace,
  settings: Settings,
): KernelFinding | Nothing {
  const context = kernelContext(rule, kernel, place, settings);
  return context && rule.checkKernel!(kernel, context);
}

/** The problems of a binary have rule ids, so the user's settings apply to them too. */
export function configured<D extends Pick<Diagnostic, "rule" | "severity">>(
  found: D,
  settings: Settings,
): D | undefined {
  if (!found.rule.startsWith("binary/")) return found;
  const severity = severityOf({ id: found.rule, severity: found.severity }, settings);
  return severity && { ...found, severity };
}

/** An error for each destination that no image of a dump or a binary suits. */
export function lintAlternatives(file: Package, settings: Settings): Diagnostic[] {
  const rule = ARCH_RULES.incompatibleTarget;
  const severity = severityOf(ruleNamed(rule), settings);
  if (!severity || fatbinsOf(file).every(({ origin }) => origin === "text")) return [];
  return settings.destinations
    .filter((to) => resolve(file, to).every(({ image }) => !image))
    .map((to) => ({ rule, severity, message: nothingLoads(file, to) }));
}

export function lintLink(link: Link, settings: Settings): Reported<LinkFinding>[] {
  return runRules(settings, (rule) => rule.checkLink?.(link));
}

/** Every reason that a launch fails, as errors, and what it must opt in to, as warnings. */
export function lintLaunch(launch: PlannedLaunch): Diagnostic[] {
  return runRules(DEFAULT_SETTINGS, (rule) =>
    [rule.checkLaunch?.(launch) || []].flat().map((message) => ({ message })),
  );
}

function mergedFindings(
  rule: Rule,
  contexts: readonly Context[],
  ask: (context: Context) => Iterable<Finding>,
): (Omit<Diagnostic, "rule" | "severity"> & Pick<Finding, "severity">)[] {
  const merged = new Map<string, { finding: Finding; archs: Set<string> }>();
  for (const context of contexts) {
    for (const finding of ask(context)) {
      const { span, message, severity = rule.severity } = finding;
      const key = `${span?.start} ${typeof message === "string" ? message : message("")}`;
      const archs = merged.get(key)?.archs ?? new Set();
      archs.add(`sm_${context.arch?.base}`);
      if (!merged.has(key) || severity === "error") merged.set(key, { finding, archs });
    }
  }
  return [...merged.values()].map(({ finding: { message, span, fixes, ...rest }, archs }) => ({
    ...rest,
    ...(span && { span }),
    ...(fixes?.some(Boolean) && { fixes: fixes.filter((fix) => !!fix) }),
    message: typeof message === "string" ? message : message(listed([...archs])),
  }));
}

function* findingsOf(rule: Rule, context: Context, settings: Settings): Generator<Finding> {
  yield* rule.check?.(context) ?? readerDiagnostics(context, rule);
  if (!rule.checkKernel) return;
  for (const [header, kernel] of context.kernels) {
    const finding = kernelFinding(rule, kernel, context, settings);
    if (!finding) continue;
    const { directive, instead, ...rest } = finding;
    const stated = directive && findDirective(header, directive);
    yield {
      ...rest,
      span: stated?.span ?? nameSpan(context.module, header),
      fixes: [stated && instead && rewritten(stated, instead)],
    };
  }
}
