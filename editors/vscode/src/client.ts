/** The language client for `mnema lsp`. */

import { homedir } from "node:os";
import type { LogOutputChannel } from "vscode";
import {
  ExecuteCommandRequest,
  LanguageClient,
  type LanguageClientOptions,
  RevealOutputChannelOn,
} from "vscode-languageclient/node";

import { fromServer, toServer } from "./addresses";
import { plain } from "./text";

type Feature = Parameters<LanguageClient["registerFeature"]>[0];

export class Client extends LanguageClient {
  constructor(program: string, log: LogOutputChannel) {
    const server = { command: program, args: ["lsp"], options: { cwd: homedir() } };
    super("mnema", "mnema", server, options(log));
  }

  /**
   * Leaves out the feature that makes each of the server's commands a VS Code command, through
   * which an agent could accept its own proposal. `commands.ts` registers ours instead.
   */
  override registerFeature(feature: Feature): void {
    const method = "registrationType" in feature ? feature.registrationType.method : undefined;
    if (method !== ExecuteCommandRequest.method) super.registerFeature(feature);
  }

  /** Logs without a notification, since the status bar and the side bar show a failure. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

function options(log: LogOutputChannel): LanguageClientOptions {
  return {
    documentSelector: [{ scheme: "file" }, { scheme: "vscode-scm" }],
    initializationOptions: { showMessages: false },
    initializationFailedHandler: () => false,
    outputChannel: log,
    revealOutputChannelOn: RevealOutputChannelOn.Never,
    uriConverters: { code2Protocol: toServer, protocol2Code: fromServer },
    markdown: { isTrusted: false, supportHtml: false },
    middleware: {
      async provideCodeLenses(document, token, next) {
        const lenses = await next(document, token);
        for (const { command } of lenses ?? []) {
          if (command) command.title = plain(command.title);
        }
        return lenses;
      },
    },
  };
}
