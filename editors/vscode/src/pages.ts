/** The editor that shows a decision rendered, with Accept and Reject under a proposal. */

import { commands, type Disposable, type Uri, type WebviewPanel, window, workspace } from "vscode";

import { fromServer, PAGE_SCHEME, toServer } from "./addresses";
import { tellError, tellOutcome } from "./dialogs";
import { documentOf, messageBody, pageBody } from "./html";
import type { DecisionAddress, Page, Ruling } from "./protocol";
import type { Server } from "./server";
import { messageOf } from "./text";

const VIEW_TYPE = "mnema.decision";

/** What `media/page.js` sends. */
interface Press {
  ruling: Ruling;
  seen: string;
  note: string;
}

export function registerPages(server: Server): Disposable[] {
  return [
    window.registerCustomEditorProvider(
      VIEW_TYPE,
      {
        openCustomDocument: (uri) => ({ uri, dispose: () => undefined }),
        resolveCustomEditor: ({ uri }, panel) => new PageView(server, uri, panel).open(),
      },
      { supportsMultipleEditorsPerDocument: true, webviewOptions: { enableFindWidget: true } },
    ),
    // Peeking at a definition shows the page's source.
    workspace.registerTextDocumentContentProvider(PAGE_SCHEME, {
      provideTextDocumentContent: async (uri) =>
        (await server.page({ uri: toServer(uri) })).markdown,
    }),
  ];
}

export async function openPage(
  server: Server,
  address: DecisionAddress,
  { preserveFocus = false } = {},
): Promise<Page> {
  const page = await server.page(address);
  await commands.executeCommand("vscode.openWith", fromServer(page.uri), VIEW_TYPE, {
    preview: true,
    preserveFocus,
  });
  return page;
}

/** One open page. What it shows comes from the server, never from the file, which anyone can edit. */
class PageView {
  private page: Page | undefined;
  private firstSeen: string | undefined;
  private body = "";
  private closed = false;

  constructor(
    private readonly server: Server,
    private readonly uri: Uri,
    private readonly panel: WebviewPanel,
  ) {}

  async open(): Promise<void> {
    const { panel, server } = this;
    panel.webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [] };
    panel.webview.onDidReceiveMessage((press: Press) => this.decide(press).catch(tellError));
    const listener = server.onDidChange(() => this.load());
    panel.onDidDispose(() => {
      this.closed = true;
      listener.dispose();
    });
    await this.load();
  }

  private async load(): Promise<void> {
    try {
      await this.server.start();
      this.page = await this.server.page({ uri: toServer(this.uri) });
      this.firstSeen ??= this.page.seen;
      this.show(pageBody(this.page, this.page.seen !== this.firstSeen));
    } catch (error) {
      this.show(messageBody(messageOf(error)));
    }
  }

  /** Leaves an unchanged page alone, to keep its scroll position and a half-written note. */
  private show(body: string): void {
    if (this.closed || body === this.body) return;
    this.body = body;
    this.panel.webview.html = documentOf(body);
  }

  private async decide({ ruling, seen, note }: Press): Promise<void> {
    if (!this.page) return;
    const { root, id } = this.page;
    const noted = note.trim() ? { note: note.trim() } : {};
    tellOutcome(await this.server.execute(ruling, { root, id, seen, ...noted }));
  }
}
