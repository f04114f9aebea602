import type { IncomingMessage, ServerResponse } from "node:http";
import type { Command as CliProgram } from "commander";
import type { Config } from "../../config/setting.ts";
import type { Caller } from "../../core/caller.ts";
import type { HookEvent, HookResult, NamedEvent } from "../../core/hook-events.ts";
import type { Logger } from "../../core/log.ts";
import type { Reply } from "../../core/messages.ts";
import type { Awaitable, Fields } from "../../core/values.ts";
import type { Route } from "../../gateway/endpoints.ts";
import type { ToolResult } from "../../tools/tool.ts";
import type { HOOK_NAMES } from "./hook-names.ts";
import type { PluginRuntime } from "./parts/runtime.ts";
import type { ApiGroups } from "./parts/workflow.ts";
import type { ParamsOf } from "./schema-types.ts";

/** What a tool factory is told of the turn that asks for its tools. */
export interface OpenClawPluginToolContext {
  config: Config;
  runtimeConfig: Config;
  workspaceDir: string;
  agentDir: string;
  agentId: string;
  sessionKey: string;
  sessionId: string;
  messageChannel?: string;
  agentAccountId?: string;
  deliveryContext?: { channel: string; to: string; accountId: string; threadId?: string };
  requesterSenderId?: string;
  senderIsOwner: boolean;
  sandboxed: boolean;
  caller: Caller;
}

/** The second argument of a tool that takes its parameters first. */
export interface CallContext {
  /** The whole config, with the plugin's own keys laid over it. */
  config: Config & Readonly<Record<string, Fields | undefined>>;
  pluginConfig: Fields;
  agentId: string;
  sessionId: string;
  sessionKey: string;
  toolCallId?: string;
  signal?: AbortSignal;
  logger: Logger;
  caller: Partial<Caller>;
}

interface ToolDescription<Schema> {
  name: string;
  label?: string;
  description?: string;
  parameters?: Schema;
  required?: readonly string[];
  ownerOnly?: boolean;
  timeoutMs?: number;
  /** Repairs what the model sent before it is validated. */
  prepareArguments?(params: unknown): Fields;
}

export interface IdFirstTool<Schema = object> extends ToolDescription<Schema> {
  execute(id: string, params: ParamsOf<Schema>, signal: AbortSignal, onUpdate?: (partial: ToolResult) => void): unknown;
}

export interface ParamsFirstTool<Schema = object, Required = never> extends ToolDescription<Schema> {
  execute(params: ParamsOf<Schema, Required>, context: CallContext): unknown;
}

export interface HandlerTool<Schema = object> extends ToolDescription<Schema> {
  handler(params: ParamsOf<Schema>, context: CallContext): unknown;
}

export type AnyAgentTool = IdFirstTool | ParamsFirstTool | HandlerTool;

export type OpenClawPluginToolFactory = (
  context: OpenClawPluginToolContext,
) => Awaitable<AnyAgentTool | AnyAgentTool[] | null | undefined>;

export interface OpenClawPluginToolOptions {
  name?: string;
  names?: string[];
  optional?: boolean;
}

export interface ReplyPayload extends Reply {
  mediaUrl?: string;
}

export interface PluginCommandContext {
  senderId?: string;
  channel: string;
  channelId: string;
  isAuthorizedSender: boolean;
  senderIsOwner: boolean;
  args?: string;
  commandBody: string;
  config: Config;
  from?: string;
  to?: string;
  accountId?: string;
  messageThreadId?: string;
  agentId: string;
  sessionKey: string;
  sessionId?: string;
  caller: Caller;
}

export interface OpenClawPluginCommandDefinition {
  name: string;
  description?: string;
  acceptsArgs?: boolean;
  /** With `false`, any sender who reaches the assistant may run it. */
  requireAuth?: boolean;
  /** Operator scopes. Naming any keeps the command to the operator and approvers. */
  requiredScopes?: string[];
  handler(context: PluginCommandContext): Awaitable<ReplyPayload | string | undefined>;
}

/** The body has been read only for the object dialect, and for a plugin whose channel has no `config`. */
export type RouteHandler = (
  request: IncomingMessage & { body?: Fields; rawBody?: Buffer },
  response: ServerResponse,
) => ReturnType<Route["handle"]>;

export interface OpenClawPluginHttpRouteParams extends Partial<Pick<Route, "auth" | "match">> {
  path: string;
  handler: RouteHandler;
}

export interface GatewayRequestHandlerOptions {
  req: { type: "req"; id: string; method: string; params: Fields };
  params: Fields;
  client: Fields;
  context: { logGateway: Logger; broadcast(event: string, payload: unknown): void };
  respond(ok: boolean, payload?: unknown, error?: { code?: string; message?: string }): void;
}

export interface OpenClawPluginCliContext {
  program: CliProgram;
  config: Config;
  workspaceDir: string;
  logger: Logger;
}

export interface OpenClawPluginCliOptions {
  commands?: string[];
  descriptors?: { name: string; description?: string; hasSubcommands?: boolean }[];
}

export interface OpenClawPluginServiceContext {
  config: Config;
  workspaceDir: string;
  stateDir: string;
  logger: Logger;
}

export interface OpenClawPluginService {
  id: string;
  start(context: OpenClawPluginServiceContext): Awaitable<unknown>;
  stop?(context: OpenClawPluginServiceContext): Awaitable<unknown>;
}

/** The second argument of a typed hook: whatever is known of who the event is about. */
export interface PluginHookContext extends Fields {
  agentId?: string;
  sessionKey?: string;
  sessionId?: string;
  runId?: string;
  workspaceDir: string;
  trigger: string;
  messageProvider?: string;
  channelId?: string;
  accountId?: string;
  conversationId?: string;
  senderId?: string;
  modelProviderId?: string;
  modelId?: string;
  toolName?: string;
  toolCallId?: string;
}

export type PluginHookName = keyof typeof HOOK_NAMES;
type CoreNameOf<Name extends PluginHookName> = (typeof HOOK_NAMES)[Name][number];

export type PluginHookHandler<Name extends PluginHookName> = (
  event: HookEvent<CoreNameOf<Name>>,
  context: PluginHookContext,
) => Awaitable<HookResult<CoreNameOf<Name>> | undefined | void>;

export interface PluginHookOptions {
  priority?: number;
  timeoutMs?: number;
  /** For the tool hooks: the tools that it applies to. */
  matcher?: string[];
}

export interface HookObject {
  event: string;
  description?: string;
  handler(context: CallContext & { message: string }): unknown;
}

type MethodsOf<Part extends { registrars(link: never): unknown }> = ReturnType<Part["registrars"]>;

export type PartMethods = MethodsOf<typeof import("./parts/capabilities.ts")> &
  MethodsOf<typeof import("./parts/providers.ts")> &
  MethodsOf<typeof import("./parts/slots.ts")> &
  MethodsOf<typeof import("./parts/workflow.ts")> &
  MethodsOf<typeof import("./parts/channels.ts")>;

/** What `register` is handed. */
export interface OpenClawPluginApi extends PartMethods, ApiGroups {
  id: string;
  name: string;
  version?: string;
  description?: string;
  source: string;
  rootDir: string;
  registrationMode: "full" | "setup-only" | "setup-runtime";
  readonly config: Config;
  readonly pluginConfig: Fields;
  readonly runtime: PluginRuntime;
  logger: Logger;
  resolvePath(input: string): string;
  /** With a `required` of its own, or with no `parameters`, a tool's `execute` is typed as `(params, context)`. */
  registerTool<const Schema extends object, Required extends string>(
    tool: ParamsFirstTool<Schema, NoInfer<Required>> & { required: readonly Required[] },
    options?: OpenClawPluginToolOptions,
  ): void;
  registerTool<const Schema extends object>(
    tool: (IdFirstTool<Schema> & { parameters: Schema }) | HandlerTool<Schema>,
    options?: OpenClawPluginToolOptions,
  ): void;
  registerTool<const Schema extends object>(tool: ParamsFirstTool<Schema>, options?: OpenClawPluginToolOptions): void;
  registerTool(tool: AnyAgentTool | OpenClawPluginToolFactory, options?: OpenClawPluginToolOptions): void;
  registerCommand(command: OpenClawPluginCommandDefinition): void;
  on<Name extends PluginHookName>(name: Name, handler: PluginHookHandler<Name>, options?: PluginHookOptions): void;
  registerHook(hook: HookObject): void;
  registerHook(events: string | string[], handler: (event: NamedEvent) => unknown, options?: Fields): void;
  registerHttpRoute(route: OpenClawPluginHttpRouteParams): void;
  /** Sees every request that no route took, and answers `true` for those that it handles. */
  registerHttpHandler(handler: Route["handle"]): void;
  registerGatewayMethod(name: string, handler: (options: GatewayRequestHandlerOptions) => unknown): void;
  registerCli(registrar: (context: OpenClawPluginCliContext) => unknown, options?: OpenClawPluginCliOptions): void;
  registerService(service: OpenClawPluginService): void;
}
