import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import {
  type Connection,
  type Diagnostic,
  DiagnosticSeverity,
  MessageType,
  Range,
  ShowMessageNotification,
  uinteger,
} from "vscode-languageserver";
import { causeOf } from "../cli/status.js";
import type { ReportedDiagnostic } from "../input/file-result.js";
import { printable } from "../text/phrase.js";
import { assemble } from "./ptxas.js";
import { MAX_LENGTH, type Snapshot } from "./snapshot.js";

export const SOURCE = "ptx-header";

export function diagnosticOf(found: ReportedDiagnostic, snapshot: Snapshot): Diagnostic {
  const { uri } = snapshot.document;
  return {
    range: snapshot.rangeAt(found),
    severity: found.severity === "error" ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning,
    code: found.rule,
    source: SOURCE,
    message: found.message,
    ...(found.related && {
      relatedInformation: found.related.map((other) => ({
        location: { uri, range: snapshot.rangeAt(other) },
        message: other.message,
      })),
    }),
  };
}

/** Sends diagnostics, and says what keeps it from doing so. */
export class Publisher {
  private readonly said = new Set<string>();
  /** For each document, the config that it was last linted under, if that was not valid. */
  private readonly invalid = new Map<string, { readonly uri: string; readonly message: string }>();

  constructor(
    private readonly connection: Connection,
    private readonly isCurrent: (snapshot: Snapshot) => boolean,
  ) {}

  /** With `ptxas`, that is run too, and adds what it alone finds. */
  async publish(snapshot: Snapshot, ptxas?: string): Promise<void> {
    const {
      document: { uri },
      version,
      isTooLarge,
    } = snapshot;
    if (isTooLarge) {
      this.sayOnce(
        `${uri} has over ${MAX_LENGTH / 1e6} million characters, and is not read. Use \`ptx-header lint\` for it.`,
      );
    }
    await this.showConfig(snapshot);
    const ours = (await this.attempt("cannot lint", () => snapshot.diagnostics())).map((found) =>
      diagnosticOf(found, snapshot),
    );
    const [only, ...others] = ptxas ? snapshot.parts : [];
    const theirs =
      only && others.length === 0
        ? await this.attempt(`cannot run ${ptxas}`, () => assemble(ptxas!, only))
        : [];
    const isNew = ({ range: { start } }: Diagnostic): boolean =>
      !ours.some(({ range }) => range.start.line <= start.line && start.line <= range.end.line);
    if (this.isCurrent(snapshot)) {
      await this.connection.sendDiagnostics({
        uri,
        version,
        diagnostics: [...ours, ...theirs.filter(isNew)],
      });
    }
  }

  private async showConfig({ document, project: { problem } }: Snapshot): Promise<void> {
    const before = this.invalid.get(document.uri);
    if (before?.message === problem?.message) return;
    this.invalid.delete(document.uri);
    if (before) {
      this.said.delete(before.message);
      await this.connection.sendDiagnostics({ uri: before.uri, diagnostics: [] });
    }
    if (!problem) return;
    const { file, line, message } = problem;
    const said = / line \d/.test(message) ? message : `${message} (line ${line})`;
    this.sayOnce(said, message);
    if (file === undefined) return;
    const uri = pathToFileURL(resolve(file)).href;
    this.invalid.set(document.uri, { uri, message });
    await this.connection.sendDiagnostics({
      uri,
      diagnostics: [
        {
          range: Range.create(line - 1, 0, line - 1, uinteger.MAX_VALUE),
          severity: DiagnosticSeverity.Error,
          source: SOURCE,
          message,
        },
      ],
    });
  }

  private async attempt<T>(what: string, work: () => Promise<readonly T[]>): Promise<readonly T[]> {
    try {
      return await work();
    } catch (failure) {
      this.sayOnce(`${what}: ${causeOf(failure)}`);
      return [];
    }
  }

  private sayOnce(text: string, key = text): void {
    if (this.said.has(key)) return;
    this.said.add(key);
    // VS Code makes a link of `[text](target)` in a message, and a link can run a command.
    const message = `${SOURCE}: ${printable(text).replaceAll("](", "] (")}`;
    void this.connection.sendNotification(ShowMessageNotification.type, {
      type: MessageType.Warning,
      message,
    });
  }
}
