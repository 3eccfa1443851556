import { createConnection, TextDocuments } from "vscode-languageserver/node.js";
import { TextDocument } from "vscode-languageserver-textdocument";
import manifest from "../../package.json" with { type: "json" };
import { Names } from "../names/names.js";
import { isRecord } from "../text/argument.js";
import { Publisher, SOURCE } from "./diagnostics.js";
import { addFeatures, CAPABILITIES } from "./features.js";
import { Project } from "./project.js";
import { Snapshot } from "./snapshot.js";

/** Keystrokes that come within this time are linted together. */
const PAUSE_MILLISECONDS = 10;
/** Not every editor watches files, so the config is looked at this often. */
const CONFIG_MILLISECONDS = 1000;

/** Serves the protocol on standard input and output, until the editor ends the process. */
export function serve(): void {
  const connection = createConnection(process.stdin, process.stdout);
  const documents = new TextDocuments(TextDocument);
  const snapshots = new Map<string, Snapshot>();
  const names = new Names();
  let ptxas: string | undefined;

  const snapshotOf = (uri: string): Snapshot | undefined => {
    const document = documents.get(uri);
    if (document && !snapshots.has(uri)) snapshots.set(uri, new Snapshot(document));
    return snapshots.get(uri);
  };
  const publisher = new Publisher(
    connection,
    (snapshot) => snapshots.get(snapshot.document.uri) === snapshot,
  );
  const timers = new Map<string, NodeJS.Timeout>();
  const lint = (uri: string, withPtxas?: string): void => {
    clearTimeout(timers.get(uri));
    const publish = async (): Promise<void> => {
      const snapshot = snapshotOf(uri);
      if (snapshot) await publisher.publish(snapshot);
      if (snapshot && withPtxas) await publisher.publish(snapshot, withPtxas);
    };
    timers.set(uri, setTimeout(publish, PAUSE_MILLISECONDS));
  };
  const renew = (uri: string): void => {
    snapshots.delete(uri);
    lint(uri);
  };
  const followConfigs = (): void => {
    for (const [uri, { project }] of snapshots) {
      if (new Project(uri).state !== project.state) renew(uri);
    }
  };
  const takeSettings = (settings: unknown): void => {
    const own = isRecord(settings) ? (settings[SOURCE] ?? settings) : undefined;
    if (isRecord(own) && "ptxas" in own) {
      ptxas = typeof own["ptxas"] === "string" ? own["ptxas"] : undefined;
    }
  };

  connection.onInitialize(async ({ initializationOptions }) => {
    takeSettings(initializationOptions);
    await names.load();
    return { capabilities: CAPABILITIES, serverInfo: { name: SOURCE, version: manifest.version } };
  });
  connection.onDidChangeConfiguration(({ settings }) => takeSettings(settings));
  connection.onDidChangeWatchedFiles(followConfigs);
  setInterval(followConfigs, CONFIG_MILLISECONDS).unref();
  documents.onDidChangeContent(({ document }) => renew(document.uri));
  documents.onDidSave(({ document }) => lint(document.uri, ptxas));
  documents.onDidClose(({ document: { uri } }) => {
    snapshots.delete(uri);
    void connection.sendDiagnostics({ uri, diagnostics: [] });
  });
  addFeatures(connection, snapshotOf, names);
  documents.listen(connection);
  connection.listen();
}
