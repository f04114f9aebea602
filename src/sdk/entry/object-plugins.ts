import type { IncomingText, OutgoingText } from "../../core/hook-events.ts";
import type { JsonSchema } from "../../core/json-schema.ts";
import type { Logger } from "../../core/log.ts";
import type { Awaitable, Fields } from "../../core/values.ts";
import type { CallContext, OpenClawPluginHttpRouteParams } from "../../dialects/openclaw/api-types.ts";
import type { PluginRuntime } from "../../dialects/openclaw/parts/runtime.ts";

/** The host, as a plugin of the object dialect sees it. */
export interface Gateway {
  version: string;
  instanceId: string;
  logger: Logger;
  runtime: PluginRuntime;
  registerHttpRoute(route: OpenClawPluginHttpRouteParams): void;
  /** Hands the host a message that a channel received. Resolves when its turn has ended. */
  receive(message: Pick<InboundMessage, "from" | "content"> & Partial<InboundMessage>): Promise<void>;
}

export interface PluginContext<Settings = Fields> extends Omit<CallContext, "config"> {
  /** This plugin's own config. */
  config: Settings;
  instanceId: string;
  gateway: Gateway;
}

export type InboundMessage = IncomingText;
export type OutboundMessage = OutgoingText;

/** An object replaces the message, `undefined` keeps it and `null` drops it. */
type MessageFilter<Settings> = (
  message: InboundMessage,
  context: PluginContext<Settings>,
) => Awaitable<InboundMessage | null | void>;

/** `Settings` is the type of the plugin's own config. */
export interface Lifecycle<Settings = Fields> {
  name?: string;
  onLoad?(config: Settings, gateway: Gateway): Awaitable<void>;
  onReady?(): Awaitable<void>;
  onUnload?(): Awaitable<void>;
  onConfigChange?(next: Settings, previous: Settings): Awaitable<void>;
}

export interface ToolPlugin<Settings = Fields> extends Lifecycle<Settings> {
  type: "tool";
  tools?: {
    name: string;
    description?: string;
    parameters?: JsonSchema;
    handler(params: Fields, context: PluginContext<Settings>): Awaitable<unknown>;
  }[];
}

export interface HookPlugin<Settings = Fields> extends Lifecycle<Settings> {
  type: "hook";
  hooks: {
    "message:before"?: MessageFilter<Settings>;
    "message:after"?(
      response: OutboundMessage,
      context: PluginContext<Settings>,
    ): Awaitable<{ content: string } | void>;
  };
}

export interface ChannelPlugin<Settings = Fields> extends Lifecycle<Settings> {
  type: "channel";
  name: string;
  onMessage?: MessageFilter<Settings>;
  sendMessage(to: string, content: string, context: PluginContext<Settings>): Awaitable<unknown>;
}

// Plugins import these three without `type`, so each is a value too: the `type` that its plugins declare.
export const ToolPlugin = "tool";
export const HookPlugin = "hook";
export const ChannelPlugin = "channel";
