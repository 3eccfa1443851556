import { spawn } from "node:child_process";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { createMessageConnection, type Diagnostic } from "vscode-languageserver/node.js";

interface Published {
  readonly uri: string;
  readonly version?: number;
  readonly diagnostics: Diagnostic[];
}

/** Speaks to the built server as an editor does, about the file `k.ptx` of a folder. */
export class Client {
  readonly uri: string;
  readonly published: Published[] = [];
  readonly messages: string[] = [];
  readonly server = spawn(process.execPath, [resolve("dist/cli.cjs"), "lsp", "--stdio"]);
  readonly connection = createMessageConnection(this.server.stdout, this.server.stdin);
  private version = 1;
  private waiting = (): void => {};

  constructor(folder: string) {
    this.uri = pathToFileURL(join(folder, "k.ptx")).href;
    this.connection.onNotification("window/showMessage", ({ message }) =>
      this.messages.push(message),
    );
    this.connection.onNotification("textDocument/publishDiagnostics", (params: Published) => {
      this.published.push(params);
      this.waiting();
    });
    this.connection.listen();
  }

  async open(text: string, initializationOptions = {}): Promise<Diagnostic[]> {
    await this.connection.sendRequest("initialize", {
      processId: null,
      capabilities: {},
      initializationOptions,
    });
    await this.connection.sendNotification("initialized", {});
    await this.notify("didOpen", {}, { languageId: "ptx", version: this.version, text });
    return this.diagnostics();
  }

  change(change: { text: string; range?: unknown }): Promise<void> {
    return this.notify("didChange", { contentChanges: [change] }, { version: ++this.version });
  }

  notify(method: string, params = {}, document = {}): Promise<void> {
    return this.connection.sendNotification(`textDocument/${method}`, {
      textDocument: { uri: this.uri, ...document },
      ...params,
    });
  }

  ask(method: string, params = {}): Promise<unknown> {
    return this.connection.sendRequest(`textDocument/${method}`, {
      textDocument: { uri: this.uri },
      ...params,
    });
  }

  /** The latest for the current version, once there are any. */
  async diagnostics(): Promise<Diagnostic[]> {
    for (;;) {
      const last = this.published.findLast(({ version }) => version === this.version);
      if (last) return last.diagnostics;
      await new Promise<void>((wake) => (this.waiting = wake));
    }
  }

  /** Gives the server's exit status. */
  async close(): Promise<number | null> {
    const ended = new Promise<number | null>((end) => this.server.on("exit", end));
    await this.connection.sendRequest("shutdown");
    await this.connection.sendNotification("exit");
    return ended.finally(() => this.connection.dispose());
  }
}
