/** The language server's life, and its latest overview of the window's projects. */

import { EventEmitter, type LogOutputChannel, workspace } from "vscode";
import { ExecuteCommandRequest, State as ClientState } from "vscode-languageclient/node";

import { Client } from "./client";
import { findProgram, lacksServer } from "./program";
import type { Commands, Decision, DecisionAddress, Outcome, Overview, Page } from "./protocol";
import { messageOf } from "./text";

/** `package.json` has a welcome text for each. */
export type State =
  "idle" | "untrusted" | "starting" | "running" | "missing" | "noServer" | "failed";

const NOTHING: Overview = { agent: null, projects: [] };

export class Server {
  state: State = "idle";
  overview = NOTHING;
  /** Whether the window shows a sign of a project. Until then, no trouble is worth a word. */
  sawProject = false;

  private readonly changed = new EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  private client: Client | undefined;
  private starting = Promise.resolve();

  constructor(private readonly log: LogOutputChannel) {}

  noticeProject(): void {
    if (this.sawProject) return;
    this.sawProject = true;
    this.changed.fire();
    void this.start();
  }

  /** Starts the server unless that has been tried, and waits for the attempt to end. */
  start(): Promise<void> {
    return this.state === "idle" ? this.restart() : this.starting;
  }

  restart(): Promise<void> {
    this.update("starting");
    this.starting = this.starting.then(async () => {
      await this.stop();
      await this.launch();
    });
    return this.starting;
  }

  async stop(): Promise<void> {
    const { client } = this;
    this.client = undefined;
    await client?.dispose().catch((error: unknown) => {
      this.log.warn(messageOf(error));
    });
  }

  /** Asks for the overview again, and returns it. */
  async refresh(): Promise<Overview> {
    const client = this.running();
    const overview = await client.sendRequest<Overview>("mnema/overview", {});
    if (client === this.client) this.update("running", overview);
    return overview;
  }

  async page(address: DecisionAddress | { uri: string }): Promise<Page> {
    return await this.running().sendRequest<Page>("mnema/decision", address);
  }

  async decisionsOver(root: string, path: string): Promise<Decision[]> {
    return (await this.send<{ decisions: Decision[] }>("list", { root, path })).decisions;
  }

  execute<Name extends keyof Commands>(name: Name, argument: Commands[Name]): Promise<Outcome> {
    return this.send(name, argument);
  }

  private async send<Result>(name: string, argument: object): Promise<Result> {
    const parameters = { command: `mnema.${name}`, arguments: [argument] };
    return await this.running().sendRequest<Result>(ExecuteCommandRequest.method, parameters);
  }

  private running(): Client {
    if (this.client?.isRunning()) return this.client;
    throw new Error("mnema is not running. Its side bar says why.");
  }

  private async launch(): Promise<void> {
    if (!workspace.isTrusted) {
      this.update("untrusted");
      return;
    }
    const program = await findProgram();
    if (!program || (await lacksServer(program))) {
      this.update(program ? "noServer" : "missing");
      return;
    }
    this.log.info(`Starting ${program} lsp`);
    const client = (this.client = new Client(program, this.log));
    const fail = (error: unknown) => {
      this.log.error(messageOf(error));
      if (client === this.client) this.update("failed");
    };
    client.onNotification("mnema/changed", () => void this.refresh().catch(fail));
    // The client restarts a server that dies, so it may run more than once.
    client.onDidChangeState(({ newState }) => {
      if (client !== this.client) return;
      if (newState === ClientState.Running) void this.refresh().catch(fail);
      if (newState === ClientState.Stopped) this.update("failed");
    });
    await client.start().catch(fail);
  }

  private update(state: State, overview = NOTHING): void {
    this.state = state;
    this.overview = overview;
    this.changed.fire();
  }
}
