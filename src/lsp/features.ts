import {
  type CodeAction,
  CodeActionKind,
  type CodeActionParams,
  type CompletionItem,
  CompletionItemKind,
  type Connection,
  type DocumentSymbol,
  InlayHintKind,
  LSPErrorCodes,
  MarkupKind,
  ResponseError,
  type ServerCapabilities,
  SymbolKind,
  type TextDocumentIdentifier,
  type TextDocumentPositionParams,
  TextDocumentSyncKind,
} from "vscode-languageserver";
import type { Names } from "../names/names.js";
import { formatting, safeFixing } from "../queries/editor/changes.js";
import { completionsAt } from "../queries/editor/completion.js";
import type { Cursor } from "../queries/editor/document.js";
import { hoverAt, wordInfo } from "../queries/editor/hover.js";
import {
  callAround,
  definitionOf,
  referencesOf,
  referentOf,
  renaming,
} from "../queries/editor/navigation.js";
import { foldsOf, hintsIn, type OutlineItem, outlineOf } from "../queries/editor/outline.js";
import { hoverText, signatureOf, wordText } from "../report/hover.js";
import { UsageError } from "../text/usage-error.js";
import { diagnosticOf, SOURCE } from "./diagnostics.js";
import type { Snapshot } from "./snapshot.js";

const FIX_ALL = `${CodeActionKind.SourceFixAll}.${SOURCE}`;

export const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
  codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix, FIX_ALL] },
  hoverProvider: true,
  inlayHintProvider: true,
  completionProvider: { triggerCharacters: ["."] },
  signatureHelpProvider: { triggerCharacters: ["(", ","] },
  documentSymbolProvider: true,
  foldingRangeProvider: true,
  definitionProvider: true,
  referencesProvider: true,
  renameProvider: { prepareProvider: true },
  documentFormattingProvider: true,
};

const SYMBOL_KINDS: Readonly<Record<OutlineItem["kind"], SymbolKind>> = {
  entry: SymbolKind.Function,
  func: SymbolKind.Function,
  parameter: SymbolKind.Variable,
  variable: SymbolKind.Variable,
};

/** Turns each request into a question, and its answer into the protocol's. */
export function addFeatures(
  connection: Connection,
  snapshotOf: (uri: string) => Snapshot | undefined,
  { demangle }: Names,
): void {
  const inDocument =
    <P extends { textDocument: TextDocumentIdentifier }, R>(
      answer: (snapshot: Snapshot, params: P) => R,
    ) =>
    (params: P): R | null => {
      const snapshot = snapshotOf(params.textDocument.uri);
      return snapshot ? answer(snapshot, params) : null;
    };
  const atCursor = <P extends TextDocumentPositionParams, R>(
    answer: (cursor: Cursor, snapshot: Snapshot, params: P) => R,
  ): ((params: P) => R | null) =>
    inDocument((snapshot, params: P) => {
      const cursor = snapshot.cursorAt(params.position);
      return cursor ? answer(cursor, snapshot, params) : null;
    });

  connection.onCodeAction(inDocument(actionsOf));
  connection.onDocumentFormatting(inDocument(({ parts, editOf }) => formatting(parts).map(editOf)));
  connection.onHover(
    atCursor((cursor, { project, rangeOf }) => {
      const hover = hoverAt(cursor, project.gpus);
      const value = hover && hoverText(hover, demangle);
      return value
        ? {
            contents: { kind: MarkupKind.Markdown, value },
            range: rangeOf(cursor.part.inText(cursor.span)),
          }
        : null;
    }),
  );
  connection.onCompletion(
    atCursor((cursor, { editOf }) =>
      completionsAt(cursor).map(({ word, header }): CompletionItem => {
        const info = wordInfo(word);
        return {
          label: word,
          kind: header ? CompletionItemKind.Function : CompletionItemKind.Keyword,
          textEdit: editOf({ span: cursor.part.inText(cursor.span), text: word }),
          ...(header && {
            detail: demangle(word) === word ? signatureOf(header).label : demangle(word),
          }),
          ...(info && { documentation: { kind: MarkupKind.Markdown, value: wordText(info) } }),
        };
      }),
    ),
  );
  connection.onSignatureHelp(
    atCursor((cursor) => {
      const call = callAround(cursor);
      if (!call) return null;
      const { label, params } = signatureOf(call.header);
      return {
        signatures: [{ label, parameters: params.map((place) => ({ label: place })) }],
        activeSignature: 0,
        activeParameter: call.argument,
      };
    }),
  );
  connection.languages.inlayHint.on(
    inDocument(({ parts, document }, { range }) => {
      const within = { start: document.offsetAt(range.start), end: document.offsetAt(range.end) };
      return parts
        .flatMap((part) => hintsIn(part, within))
        .map((hint) => ({
          position: document.positionAt(hint.at),
          ...("offset" in hint
            ? { label: `offset ${hint.offset}`, paddingLeft: true }
            : { label: `${hint.parameter}:`, kind: InlayHintKind.Parameter, paddingRight: true }),
        }));
    }),
  );
  connection.onDocumentSymbol(
    inDocument(({ parts, rangeOf }) => {
      const symbolOf = ({ kind, name, span, nameSpan, children }: OutlineItem): DocumentSymbol => ({
        name: demangle(name),
        kind: SYMBOL_KINDS[kind],
        ...((kind === "entry" || kind === "func") && { detail: `.${kind}` }),
        range: rangeOf(span),
        selectionRange: rangeOf(nameSpan),
        children: children.map(symbolOf),
      });
      return parts.flatMap(outlineOf).map(symbolOf);
    }),
  );
  connection.onFoldingRanges(
    inDocument(({ parts, rangeOf }) =>
      parts
        .flatMap(foldsOf)
        .map(rangeOf)
        .flatMap(({ start, end }) =>
          end.line - 1 > start.line ? { startLine: start.line, endLine: end.line - 1 } : [],
        ),
    ),
  );
  connection.onDefinition(
    atCursor((cursor, { document: { uri }, rangeOf }) => {
      const span = definitionOf(cursor);
      return span ? { uri, range: rangeOf(span) } : null;
    }),
  );
  connection.onReferences(
    atCursor((cursor, { document: { uri }, rangeOf }, { context }) =>
      referencesOf(cursor).flatMap(({ span, isDeclaration }) =>
        isDeclaration && !context.includeDeclaration ? [] : { uri, range: rangeOf(span) },
      ),
    ),
  );
  connection.onPrepareRename(
    atCursor((cursor, { rangeOf }) =>
      referentOf(cursor) ? rangeOf(cursor.part.inText(cursor.span)) : null,
    ),
  );
  connection.onRenameRequest(
    atCursor((cursor, { document, editOf }, { newName: text }) => {
      try {
        return {
          changes: { [document.uri]: renaming(cursor, text).map((span) => editOf({ span, text })) },
        };
      } catch (failure) {
        throw failure instanceof UsageError
          ? new ResponseError(LSPErrorCodes.RequestFailed, failure.message)
          : failure;
      }
    }),
  );
}

async function actionsOf(
  snapshot: Snapshot,
  { range, context: { only } }: CodeActionParams,
): Promise<CodeAction[]> {
  const { document, editOf, project } = snapshot;
  const isWanted = (kind: string): boolean =>
    !only || only.some((each) => `${kind}.`.startsWith(`${each}.`));
  const all = await snapshot.diagnostics();
  const actions = (isWanted(CodeActionKind.QuickFix) ? all : []).flatMap((found): CodeAction[] => {
    const diagnostic = diagnosticOf(found, snapshot);
    const isHere =
      diagnostic.range.start.line <= range.end.line &&
      range.start.line <= diagnostic.range.end.line;
    return (isHere ? (found.fixes ?? []) : []).map(({ title, safe, edits }) => ({
      title,
      kind: CodeActionKind.QuickFix,
      diagnostics: [diagnostic],
      isPreferred: safe,
      edit: { changes: { [document.uri]: edits.map(editOf) } },
    }));
  });
  // An editor asks at each move of the cursor, and this takes a pass over the text.
  const wantsAll =
    isWanted(FIX_ALL) &&
    (only || actions.length > 0) &&
    all.some(({ fixes }) => fixes?.some(({ safe }) => safe));
  if (!wantsAll) return actions;
  const edits = safeFixing(snapshot.parts, await project.settings()).map(editOf);
  return [
    ...actions,
    { title: "Apply all safe fixes", kind: FIX_ALL, edit: { changes: { [document.uri]: edits } } },
  ];
}
