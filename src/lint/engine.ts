import { recordOf } from "../analysis/kernel/kernels.js";
import type { PlannedLaunch } from "../analysis/launch/launch.js";
import type { Link } from "../analysis/link/link.js";
import { Bodies } from "../analysis/module/bodies.js";
import { archOf } from "../analysis/module/compatibility.js";
import type { KernelDefinition } from "../model/kernel.js";
import type { SourceModule } from "../syntax/ast.js";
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
} from "./rule.js";
import { DEFAULT_SETTINGS, limitOf, settingOf, type Settings } from "./settings.js";
import { Unjudged } from "./unjudged.js";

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
    const mayBeOn =
      severityOf(rule, settings) ?? settings.overrides.some(({ rules }) => rule.id in rules);
    for (const finding of (mayBeOn && ask(rule)) || []) {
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
  unjudged?: Unjudged,
): Diagnostic[] {
  const contexts = contextsOf(module, bodies, settings);
  // Whatever another rule found in the bytes of a binary would be noise.
  const { id } = READER_RULES.notText;
  const isText = module.diagnostics.every(({ rule }) => rule !== id);
  const found = runRules(settings, (rule) =>
    isText || rule.id === id
      ? mergedFindings(rule, contexts, (context) =>
          findingsOf(rule, context, settings, unjudged),
        ).map((finding) => withKernel(finding, module))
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
  const { header, body } = functions[next - 1] ?? {};
  const isInside = header?.kind === "entry" && header.name && at < (body ?? header.span!).end;
  return isInside ? { ...finding, kernel: detach(header.name) } : finding;
}

/** The kernels of a cubin, on each GPU that loads it or else for its own architecture. */
export function lintCompiled(
  kernels: readonly KernelDefinition[],
  arch: GpuArch,
  settings: Settings,
  unjudged?: Unjudged,
): Diagnostic[] {
  const places = (settings.destinations.length > 0 ? settings.destinations : [undefined]).map(
    (destination) => ({
      arch,
      destination,
      limits: gpuAt((destination ? archOf(destination) : arch).base)?.limits,
    }),
  );
  return runRules(settings, function* (rule) {
    if (!rule.checkKernel && !rule.needs) return;
    for (const kernel of kernels) {
      const said: string[] = [];
      for (const place of places) {
        const finding = kernelFinding(rule, kernel, place, settings, unjudged);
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

/** The rules that are on for a file as a whole. */
export function fileRulesOf(settings: Settings): Rule[] {
  return settings.registry.filter((rule) => rule.checkFile && severityOf(rule, settings));
}

export function lintWholeFile(file: Omit<FileContext, "limit">, settings: Settings): Diagnostic[] {
  return runRules(
    settings,
    (rule) =>
      severityOf(rule, settings) && rule.checkFile?.({ ...file, limit: limitOf(rule, settings) }),
  );
}

function kernelFinding(
  rule: Rule,
  kernel: KernelDefinition,
  { arch, limits, destination }: Pick<Context, "arch" | "limits" | "destination">,
  settings: Settings,
  unjudged: Unjudged | undefined,
): KernelFinding | Nothing {
  if (settings.overrides.length > 0 && !severityOf(rule, settings, undefined, kernel.name)) {
    return undefined;
  }
  const context = {
    arch,
    limits,
    gpu: destination instanceof GpuArch ? undefined : destination,
    record: recordOf(settings, kernel.name),
    limit: limitOf(rule, settings, kernel.name),
  };
  unjudged?.add(rule, kernel, context);
  return rule.checkKernel?.(kernel, context);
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

function* findingsOf(
  rule: Rule,
  context: Context,
  settings: Settings,
  unjudged: Unjudged | undefined,
): Generator<Finding> {
  yield* rule.check?.(context) ?? readerDiagnostics(context, rule);
  if (!rule.checkKernel && !rule.needs) return;
  for (const [header, kernel] of context.kernels) {
    const finding = kernelFinding(rule, kernel, context, settings, unjudged);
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
