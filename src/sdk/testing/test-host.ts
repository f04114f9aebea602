import { operatorCaller, workspaceDirOf } from "../../agent/agents.ts";
import { connectLocally } from "../../cli/local-host.ts";
import type { LogEntry } from "../../core/log.ts";
import { textOf } from "../../core/messages.ts";
import type { Fields } from "../../core/values.ts";
import { startGateway } from "../../gateway/server.ts";
import { gatewayToken } from "../../gateway/token.ts";
import { pluginsOf } from "../../plugins/manager.ts";
import { callTool, ToolFailure } from "../../tools/dispatch.ts";
import type { ToolResult } from "../../tools/tool.ts";
import { type Registrations, registrationsIn } from "./registrations.ts";
import { SCRIPTED_MODEL, type ScriptedModel, type ScriptStep, scriptModel } from "./scripted-model.ts";
import { openStage, type PluginUnderTest } from "./stage.ts";
import { OWNER, type Sender, type SentMessage, say, TEST_CHANNEL, testChannel } from "./test-channel.ts";

export interface TestHostOptions extends PluginUnderTest {
  /** The model's first answers, for a plugin that may ask it while starting. */
  script?: ScriptStep[];
}

export interface TestHost {
  /** The default model, unless the config names another. */
  readonly model: ScriptedModel;
  /** Everything that went out on the `test` channel. */
  readonly sent: SentMessage[];
  readonly logs: LogEntry[];
  /** Where it listens, on loopback, and the token for routes with `auth: "gateway"`. */
  readonly url: string;
  readonly token: string;
  readonly workspaceDir: string;
  /** Says something on the `test` channel, and resolves to the texts of the replies. */
  send(text: string, sender?: Sender): Promise<string[]>;
  /** Calls a tool as the operator, through policy, validation and hooks. It rejects with what the tool throws. */
  callTool(name: string, params?: Fields): Promise<ToolResult & { text: string }>;
  callMethod<Answer = unknown>(name: string, params?: Fields): Promise<Answer>;
  /** Requests one of the plugin's routes, without the token. */
  fetch(path: string, init?: RequestInit): Promise<Response>;
  registered(): Registrations;
  /** Stops the plugin, and removes the state folder. */
  close(): Promise<void>;
}

const DEFAULTS = {
  agents: { defaults: { model: { primary: SCRIPTED_MODEL } } },
  approvals: { approvers: [`${TEST_CHANNEL}:${OWNER}`] },
};

/**
 * Runs a real gateway in this process, with one plugin, a scripted model and a chat channel in memory.
 * It rejects, with the reason, if the plugin does not load.
 */
export async function createTestHost(options: TestHostOptions = {}): Promise<TestHost> {
  const stage = await openStage(options, DEFAULTS);
  const { host, plugin, logs } = stage;
  const [sent, scriptFaults]: [SentMessage[], unknown[]] = [[], []];
  const { model, provider } = scriptModel((error) => scriptFaults.push(error));
  model.script(...(options.script ?? []));
  host.scope.add("modelProvider", provider);
  host.scope.add("channel", testChannel(sent));

  const gateway = await startGateway(host, { port: 0 }).catch(async (error: unknown) => {
    await stage.close();
    throw error;
  });
  async function close(): Promise<void> {
    if (host.scope.closed) return;
    await gateway.stop("The test ended.");
    await stage.close();
  }
  try {
    stage.demandLoaded();
  } catch (error) {
    await close();
    throw error;
  }

  return {
    ...{ model, sent, logs, close, url: gateway.url },
    token: gatewayToken(host.paths, host.config.current),
    workspaceDir: workspaceDirOf(host.paths, host.config.current),
    async send(text, sender = {}) {
      const earlier = sent.length;
      const chatId = await say(host, text, sender);
      if (scriptFaults.length > 0) throw scriptFaults.splice(0)[0];
      return sent.slice(earlier).flatMap(({ to, text }) => (to === chatId && text ? [text] : []));
    },
    async callTool(name, params = {}) {
      const caller = operatorCaller(host.config.current);
      const result = await callTool(host, { name, params, caller }).catch((error: unknown) => {
        throw error instanceof ToolFailure ? error.cause : error;
      });
      return { ...result, text: textOf(result) };
    },
    callMethod: (name, params) => connectLocally(host).call(name, params),
    fetch: (path, init) => fetch(new URL(path, gateway.url), init),
    registered: () => registrationsIn(pluginsOf(host).find(plugin.id).running?.scopes ?? []),
  };
}
