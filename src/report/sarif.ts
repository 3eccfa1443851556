import type {
  Fix as SarifFix,
  Location as SarifLocation,
  Log,
  Notification,
  ReportingDescriptor,
  Result,
} from "sarif";
import type { RuleInfo } from "../lint/rule.js";
import { allRules } from "../queries/explain.js";
import type { FileResult, ReportedEdit } from "../input/file-result.js";
import type { Fix } from "../text/diagnostic.js";
import { annotationOf, placedMessage, type Region, regionOf } from "./ci-location.js";

/** GitHub keeps no more results of a run. Source: its "SARIF support for code scanning". */
const MAX_RESULTS = 5000;

export interface SarifRun {
  readonly files: readonly FileResult[];
  readonly rules?: readonly RuleInfo[];
  /** Why some of the work was not done. */
  readonly failures: readonly string[];
  /** Gives a file's path from the root of the repository, with `/` in it. */
  readonly pathOf: (file: string) => string;
  readonly version: string;
}

/** A SARIF 2.1.0 log. */
export function sarifLog({ files, rules = allRules(), failures, pathOf, version }: SarifRun): Log {
  const indexes = new Map(rules.map(({ id }, index) => [id, index]));
  const locationOf = (path: string, at: Region | undefined): SarifLocation => {
    const uri = path.split("/").map(encodeURIComponent).join("/");
    // GitHub requires a region, even in a binary.
    const { line = 1, column = 1, endLine = 1, endColumn = 1 } = at ?? {};
    const region = { startLine: line, startColumn: column, endLine, endColumn };
    return { physicalLocation: { artifactLocation: { uri, uriBaseId: "%SRCROOT%" }, region } };
  };
  const fixOf = (path: string, { title, safe, edits }: Fix<ReportedEdit>): SarifFix => ({
    description: { text: literal(title) },
    artifactChanges: [
      {
        artifactLocation: locationOf(path, undefined).physicalLocation!.artifactLocation!,
        replacements: edits.map((edit) => ({
          deletedRegion: locationOf(path, regionOf(edit)).physicalLocation!.region!,
          insertedContent: { text: edit.text },
        })),
      },
    ],
    properties: { safe },
  });
  const all = files.flatMap(({ file, diagnostics }) =>
    diagnostics.map((diagnostic): Result => {
      const related = diagnostic.related?.map((other, id) => ({
        id,
        ...locationOf(pathOf(other.file), regionOf(other)),
        message: { text: literal(placedMessage(other, other.message)) },
      }));
      const { path, region, message } = annotationOf(pathOf(file), diagnostic);
      return {
        ruleId: diagnostic.rule,
        ruleIndex: indexes.get(diagnostic.rule),
        level: diagnostic.severity,
        message: { text: literal(message) },
        locations: [locationOf(path, region)],
        ...(related && { relatedLocations: related }),
        ...(diagnostic.fixes && { fixes: diagnostic.fixes.map((fix) => fixOf(pathOf(file), fix)) }),
      };
    }),
  );
  const excess = all.length - MAX_RESULTS;
  const errorsFirst = (a: Result, b: Result): number =>
    Number(b.level === "error") - Number(a.level === "error");
  const results = excess > 0 ? all.sort(errorsFirst).slice(0, MAX_RESULTS) : all;
  const notes = [
    ...failures.map((failure): Notification => ({ level: "error", ...noteOf(failure) })),
    ...files
      .filter(({ omitted }) => omitted)
      .map(({ file, omitted }) => noteOf(`${pathOf(file)}: ${omitted} more not shown`)),
    ...(excess > 0
      ? [noteOf(`${excess} more not shown, past the limit of ${MAX_RESULTS} results`)]
      : []),
  ];
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: "ptx-header", version, rules: rules.map(descriptorOf) } },
        ...(notes.length > 0 && {
          invocations: [
            { executionSuccessful: failures.length === 0, toolExecutionNotifications: notes },
          ],
        }),
        columnKind: "utf16CodeUnits",
        results,
      },
    ],
  };
}

function noteOf(text: string): Notification {
  return { message: { text: literal(text) } };
}

function descriptorOf({ id, severity, summary, explanation }: RuleInfo): ReportingDescriptor {
  return {
    id,
    shortDescription: { text: literal(summary) },
    fullDescription: { text: literal(explanation) },
    help: { text: literal(`${explanation} For more, run \`ptx-header explain ${id}\`.`) },
    defaultConfiguration: severity === "off" ? { enabled: false } : { level: severity },
  };
}

/** In a SARIF message, braces mark a placeholder (3.11.5) and `[text](target)` a link (3.11.6). */
function literal(text: string): string {
  const escaped = text.replace(/[{}]/g, "$&$&");
  return escaped.includes("](") ? escaped.replace(/[\\[\]]/g, "\\$&") : escaped;
}
