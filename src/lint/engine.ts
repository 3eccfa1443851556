import type { PlannedLaunch } from "../analysis/launch/launch.js";
import type { Link } from "../analysis/link/link.js";
import { Bodies } from "../analysis/module/bodies.js";
import type { KernelDefinition } from "../model/kernel.js";
import type { SourceModule } from "../syntax/ast.js";
import { findDirective } from "../syntax/directive.js";
import { nameSpan } from "../syntax/header-text.js";
import { READER_RULES } from "../syntax/reader-rules.js";
import type { GpuArch } from "../targets/gpu-arch.js";
import { gpuAt } from "../targets/gpus.js";
import type { Diagnostic, Severity } from "../text/diagnostic.js";
import { listed, quote } from "../text/phrase.js";
import type { Splice } from "../text/splice.js";
import { readerDiagnostics } from "./checks.js";
import { contextsOf } from "./context.js";
import type { Context, Finding, LinkFinding, Rule, RuleInfo } from "./rule.js";
import { RULES } from "./rules.js";
import { DEFAULT_SETTINGS, type Settings } from "./settings.js";

export interface FixableDiagnostic extends Diagnostic {
  readonly fix?: Splice | undefined;
}

/** The user's setting, or else the finding's own severity, or else the rule's. Nothing if it is off. */
export function severityOf(
  rule: Pick<RuleInfo, "id" | "severity">,
  { rules }: Settings,
  own?: Severity,
): Severity | undefined {
  const setting = rules[rule.id] ?? (rule.severity === "off" ? "off" : (own ?? rule.severity));
  return setting === "off" ? undefined : setting;
}

type Reported<F> = F & { readonly rule: string; readonly severity: Severity };

/** The one loop: it asks each rule that is on, and gives each finding its rule and its severity. */
function runRules<
  F extends { readonly message: unknown; readonly severity?: Severity | undefined },
>(settings: Settings, ask: (rule: Rule) => Iterable<F> | undefined): Reported<F>[] {
  const found: Reported<F>[] = [];
  for (const rule of RULES) {
    for (const finding of (severityOf(rule, settings) && ask(rule)) ?? []) {
      const severity = severityOf(rule, settings, finding.severity)!;
      found.push(Object.assign({ rule: rule.id, severity }, finding, { severity }));
    }
  }
  return found;
}

/** What several architectures share is reported once. */
export function lintModule(
  module: SourceModule,
  settings: Settings,
  bodies = new Bodies(module),
): FixableDiagnostic[] {
  const contexts = contextsOf(module, bodies, settings);
  // Whatever another rule found in the bytes of a binary would be noise.
  const { id } = READER_RULES.notText;
  const isText = module.diagnostics.every(({ rule }) => rule !== id);
  return runRules(settings, (rule) =>
    isText || rule.id === id ? mergedFindings(rule, contexts) : [],
  );
}

export function lintCompiled(
  kernels: readonly KernelDefinition[],
  arch: GpuArch,
  settings: Settings,
): Diagnostic[] {
  const context = { arch, limits: gpuAt(arch.base)?.limits };
  return runRules(
    settings,
    ({ checkKernel }) =>
      checkKernel &&
      kernels.flatMap((kernel) => {
        const finding = checkKernel(kernel, context);
        if (!finding) return [];
        const { directive, message, severity } = finding;
        return { severity, message: directive ? `in ${quote(kernel.name)}, ${message}` : message };
      }),
  );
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
): (Omit<FixableDiagnostic, "rule" | "severity"> & Pick<Finding, "severity">)[] {
  const merged = new Map<string, { finding: Finding; archs: Set<string> }>();
  for (const context of contexts) {
    for (const finding of findingsOf(rule, context)) {
      const { span, message, severity = rule.severity } = finding;
      const key = `${span?.start} ${typeof message === "string" ? message : message("")}`;
      const archs = merged.get(key)?.archs ?? new Set();
      archs.add(`sm_${context.arch?.base}`);
      if (!merged.has(key) || severity === "error") merged.set(key, { finding, archs });
    }
  }
  return [...merged.values()].map(({ finding: { message, span, ...rest }, archs }) => ({
    ...rest,
    ...(span && { span }),
    message: typeof message === "string" ? message : message(listed([...archs])),
  }));
}

function* findingsOf(rule: Rule, context: Context): Generator<Finding> {
  yield* rule.check?.(context) ?? readerDiagnostics(context, rule);
  if (!rule.checkKernel) return;
  for (const [header, kernel] of context.kernels) {
    const finding = rule.checkKernel(kernel, context);
    if (!finding) continue;
    const directive = finding.directive && findDirective(header, finding.directive);
    yield { ...finding, span: directive?.span ?? nameSpan(context.module, header) };
  }
}
