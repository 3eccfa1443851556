import { Bodies } from "../analysis/bodies.js";
import { isLaunchRule } from "../analysis/launch-limits.js";
import type { KernelFigures } from "../analysis/model.js";
import type { SourceModule } from "../syntax/ast.js";
import { READER_RULES } from "../syntax/reader-rules.js";
import type { GpuArch } from "../targets/gpu-arch.js";
import { gpuAt } from "../targets/gpus.js";
import { isError, type Diagnostic, type Severity } from "../text/diagnostic.js";
import { listed, quote } from "../text/phrase.js";
import type { Splice } from "../text/splice.js";
import { readerDiagnostics } from "./checks.js";
import { contextsOf } from "./context.js";
import type { Context, Finding, Rule, RuleInfo } from "./rule.js";
import { MODULE_RULES } from "./rules.js";
import type { Settings } from "./settings.js";

export interface FixableDiagnostic extends Diagnostic {
  readonly fix?: Splice | undefined;
}

/** Runs the rules over one module. What several architectures share is reported once. */
export function lintModule(
  module: SourceModule,
  settings: Settings,
  bodies = new Bodies(module),
): FixableDiagnostic[] {
  const contexts = contextsOf(module, bodies, settings);
  // Whatever another rule found in the bytes of a binary would be noise.
  const { id } = READER_RULES.notText;
  const isText = module.diagnostics.every(({ rule }) => rule !== id);
  return MODULE_RULES.filter(
    (rule) => (isText || rule.id === id) && severityOf(rule, settings),
  ).flatMap((rule) =>
    findingsOf(rule, contexts).map(
      ({ finding: { span, message, severity, related, fix }, archs }) => ({
        rule: rule.id,
        severity: severityOf(rule, settings, severity)!,
        message: typeof message === "string" ? message : message(listed([...archs])),
        ...(span && { span }),
        ...(related && { related }),
        fix,
      }),
    ),
  );
}

/** Runs the rules that a cubin can break over its kernels. */
export function lintCompiled(
  kernels: readonly KernelFigures[],
  arch: GpuArch,
  settings: Settings,
): Diagnostic[] {
  const limits = gpuAt(arch.base)?.limits;
  const rules = MODULE_RULES.filter(
    (rule) => "checkCompiled" in rule && severityOf(rule, settings),
  );
  const found: Diagnostic[] = [];
  for (const kernel of kernels) {
    for (const rule of rules) {
      const finding = rule.checkCompiled!(kernel, limits);
      if (!finding) continue;
      const message = `in ${quote(kernel.name)}, ${finding.message}`;
      found.push({
        rule: rule.id,
        severity: severityOf(rule, settings, finding.severity)!,
        message,
      });
    }
  }
  return found;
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

export function isAssemblerError(diagnostic: Diagnostic): boolean {
  return isError(diagnostic) && !isLaunchRule(diagnostic.rule);
}

function findingsOf(
  rule: Rule,
  contexts: readonly Context[],
): { finding: Finding; archs: Set<string> }[] {
  const merged = new Map<string, { finding: Finding; archs: Set<string> }>();
  for (const context of contexts) {
    for (const finding of rule.check?.(context) ?? readerDiagnostics(context, rule)) {
      const { span, message, severity = rule.severity } = finding;
      const key = `${span?.start} ${typeof message === "string" ? message : message("")}`;
      const archs = merged.get(key)?.archs ?? new Set();
      archs.add(`sm_${context.arch?.base}`);
      if (!merged.has(key) || severity === "error") merged.set(key, { finding, archs });
    }
  }
  return [...merged.values()];
}
