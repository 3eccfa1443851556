import type { ExtensionContext } from "vscode";
import { LanguageClient, TransportKind } from "vscode-languageclient/node.js";

export async function activate(context: ExtensionContext): Promise<void> {
  // The editor's own Node runs the server.
  const server = { module: context.asAbsolutePath("server.cjs"), transport: TransportKind.stdio };
  const client = new LanguageClient("ptx-header", "PTX", server, {
    documentSelector: [{ language: "ptx" }],
    synchronize: { configurationSection: "ptx-header" },
  });
  context.subscriptions.push(client);
  await client.start();
}
