import { execFile } from "node:child_process";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, isAbsolute, join } from "node:path";
import { promisify } from "node:util";
import { type Diagnostic, DiagnosticSeverity, Range, uinteger } from "vscode-languageserver";
import type { Part } from "../queries/editor/document.js";
import { targetOf } from "../targets/architectures.js";
import { ownArch, toolkitFor } from "../targets/toolkits.js";
import { UsageError } from "../text/usage-error.js";

const TIMEOUT_SECONDS = 60;

/** What the real assembler says of a module. Throws if it cannot be run. */
export async function assemble(
  ptxas: string,
  { module, bodies, source }: Part,
): Promise<Diagnostic[]> {
  // A relative path would start in the project, and so run the project's own program.
  if (!isAbsolute(ptxas) && basename(ptxas) !== ptxas) {
    throw new UsageError("its path must be absolute");
  }
  const target = targetOf(module)?.arch;
  if (!target) return [];
  const arch = ownArch(target, toolkitFor(target, module.version?.isa)).toNvccArch();
  const flags = [`-arch=${arch}`, "-O0", ...(bodies.unresolved().length > 0 ? ["-c"] : [])];
  const cwd = await mkdtemp(join(tmpdir(), "ptx-header-"));
  try {
    await writeFile(join(cwd, "module.ptx"), source);
    const options = { cwd, timeout: 1000 * TIMEOUT_SECONDS, maxBuffer: 2 ** 26 };
    const { stderr } = await promisify(execFile)(
      ptxas,
      [...flags, "module.ptx", "-o", "module.cubin"],
      options,
    ).catch((failure: { code?: unknown; stderr: string }) =>
      typeof failure.code === "number" ? failure : Promise.reject(failure),
    );
    return [
      ...stderr.matchAll(
        /^ptxas (?:.*, line (\d+); )?(error|fatal|warning) *: (?!Ptx assembly aborted)(.*)/gm,
      ),
    ].map(([, line = "1", severity, message]) => ({
      range: Range.create(Number(line) - 1, 0, Number(line) - 1, uinteger.MAX_VALUE),
      severity: severity === "warning" ? DiagnosticSeverity.Warning : DiagnosticSeverity.Error,
      source: "ptxas",
      message: message!,
    }));
  } finally {
    await rm(cwd, { recursive: true, force: true });
  }
}
