import type { Config } from "../../config/setting.ts";
import type { AssistantMessage, Message } from "../../core/messages.ts";
import type { Awaitable, Fields } from "../../core/values.ts";
import type { Credential, OAuthCredential } from "../../models/credentials.ts";
import type { Model, ModelParams, ToolSpec } from "../../models/model.ts";
import type { CATALOG_ORDERS, ExchangedKey, PromptOption, Quota } from "../../models/provider.ts";
import type { ModelEntry, ProviderEntry } from "../../models/settings.ts";

export type {
  Credential as AuthProfileCredential,
  Model as ProviderRuntimeModel,
  ModelEntry as ModelDefinitionConfig,
  OAuthCredential,
  ProviderEntry as ModelProviderConfig,
};

type Maybe<T> = T | null | undefined;

export interface WizardPrompter {
  intro(title: string): Promise<void>;
  outro(message: string): Promise<void>;
  note(message: string, title?: string): Promise<void>;
  select<Value>(question: {
    message: string;
    options: (PromptOption & { value: Value })[];
    initialValue?: Value;
  }): Promise<Value>;
  multiselect<Value>(question: {
    message: string;
    options: (PromptOption & { value: Value })[];
    initialValues?: Value[];
  }): Promise<Value[]>;
  text(question: {
    message: string;
    initialValue?: string;
    placeholder?: string;
    sensitive?: boolean;
    signal?: AbortSignal;
    validate?(value: string): string | undefined;
  }): Promise<string>;
  confirm(question: { message: string; initialValue?: boolean }): Promise<boolean>;
  progress(label: string): { update(message: string): void; stop(message?: string): void };
}

export interface ProviderContext {
  config: Config;
  agentDir: string;
  workspaceDir: string;
  env: NodeJS.ProcessEnv;
  provider: string;
}

export interface ProviderModelContext extends ProviderContext {
  modelId: string;
}

export interface ProviderAuthContext extends ProviderContext {
  prompter: WizardPrompter;
  /** A key from the command line is here as `token`, and under the name of its option. */
  opts: Fields;
  runtime: { log(message: string): void; error(message: string): void };
  isRemote: boolean;
  openUrl(url: string): Promise<void>;
  oauth: {
    createVpsAwareHandlers(): {
      onAuth(event: { url: string }): Promise<void>;
      onPrompt(prompt: { message: string }): Promise<string>;
    };
  };
}

export interface ProviderAuthResult {
  profiles: { profileId: string; credential: Credential }[];
  configPatch?: Config;
  defaultModel?: string;
  notes?: string[];
}

export interface ProviderAuthMethod {
  id: string;
  label: string;
  hint?: string;
  kind: "oauth" | "api_key" | "token" | "device_code" | "custom";
  /** With these two, a key in the environment is enough to use the provider, with no sign-in. */
  envVar?: string;
  defaultModel?: string;
  run(context: ProviderAuthContext): Promise<ProviderAuthResult>;
}

export interface ProviderCatalogContext extends ProviderContext {
  resolveProviderApiKey(providerId?: string): { apiKey?: string; discoveryApiKey?: string };
  resolveProviderAuth(providerId?: string): { apiKey?: string; mode: string; source: string; profileId?: string };
}

export type ProviderCatalogResult = Maybe<{ provider: ProviderEntry } | { providers: Record<string, ProviderEntry> }>;

export interface ProviderPluginCatalog {
  order?: (typeof CATALOG_ORDERS)[number] | (string & {});
  run(context: ProviderCatalogContext): Awaitable<ProviderCatalogResult>;
}

export interface ProviderResolveDynamicModelContext extends ProviderModelContext {
  providerConfig: ProviderEntry;
  modelRegistry: { find(provider: string, id: string): Model | undefined; getAll(): Model[] };
}

export interface StreamContext {
  systemPrompt?: string;
  messages: Message[];
  tools?: ToolSpec[];
}

export interface StreamOptions extends ModelParams {
  apiKey?: string;
  headers?: Record<string, string>;
  reasoning?: string;
  sessionId?: string;
  signal?: AbortSignal;
  onPayload?(payload: Fields, model: Model): unknown;
}

/** The events of the pi-ai library: `start`, `text_delta`, `toolcall_end`, `done`, `error` and so on. */
export type StreamEvent = { type: string; delta?: string; message?: AssistantMessage; error?: AssistantMessage };
export type AnswerStream = AsyncIterable<StreamEvent> & { result?(): Promise<AssistantMessage> };
export type StreamFn = (model: Model, context?: StreamContext, options?: StreamOptions) => Awaitable<AnswerStream>;

export interface ProviderPrepareExtraParamsContext extends ProviderModelContext {
  model: Model;
  modelApi: string;
  extraParams: ModelParams;
  thinkingLevel: string;
}

export interface ProviderWrapStreamFnContext extends ProviderPrepareExtraParamsContext {
  streamFn?: StreamFn;
}

export interface ProviderUsageSnapshot extends Quota {
  provider: string;
  displayName: string;
}

export interface ProviderUsageAuth {
  token: string;
  accountId?: string;
}

export interface ProviderReplayPolicy {
  toolCallIdMode?: string;
  dropThinkingBlocks?: boolean;
  dropReasoningFromHistory?: boolean;
}

export type ModelCatalogEntry = ModelEntry & { provider: string };

/** What `api.registerProvider` takes. */
export interface ProviderPlugin {
  id: string;
  label?: string;
  docsPath?: string;
  aliases?: string[];
  envVars?: string[];
  auth?: ProviderAuthMethod[];

  catalog?: ProviderPluginCatalog;
  /** Other names that OpenClaw has had for `catalog`. */
  discovery?: ProviderPluginCatalog;
  staticCatalog?: ProviderPluginCatalog;
  augmentModelCatalog?(context: ProviderContext & { entries: Model[] }): Awaitable<Maybe<readonly ModelCatalogEntry[]>>;
  suppressBuiltInModel?(context: ProviderModelContext): Maybe<{ suppress: boolean; errorMessage?: string }>;
  resolveDynamicModel?(context: ProviderResolveDynamicModelContext): Maybe<ModelEntry>;
  prepareDynamicModel?(context: ProviderResolveDynamicModelContext): Awaitable<Maybe<ModelEntry> | void>;
  normalizeResolvedModel?(context: ProviderModelContext & { model: Model }): Maybe<Model>;
  isModernModelRef?(context: ProviderModelContext): boolean | undefined;

  capabilities?: {
    anthropicToolSchemaMode?: "native" | "openai-functions";
    transcriptToolCallIdMode?: "default" | "strict9";
    transcriptToolCallIdModelHints?: string[];
    dropThinkingBlockModelHints?: string[];
  };
  buildReplayPolicy?(context: ProviderModelContext & { model: Model; modelApi: string }): Maybe<ProviderReplayPolicy>;
  isCacheTtlEligible?(context: ProviderModelContext): boolean | undefined;
  isBinaryThinking?(context: ProviderModelContext): boolean | undefined;
  supportsXHighThinking?(context: ProviderModelContext): boolean | undefined;
  resolveDefaultThinkingLevel?(context: ProviderModelContext & { reasoning: boolean }): Maybe<string>;
  resolveThinkingProfile?(context: ProviderModelContext): Maybe<{ levels: { id: string }[]; defaultLevel?: string }>;

  prepareExtraParams?(context: ProviderPrepareExtraParamsContext): Maybe<ModelParams>;
  normalizeToolSchemas?(context: ProviderPrepareExtraParamsContext & { tools: ToolSpec[] }): Maybe<ToolSpec[]>;
  createStreamFn?(context: ProviderPrepareExtraParamsContext): Maybe<StreamFn>;
  wrapStreamFn?(context: ProviderWrapStreamFnContext): Maybe<StreamFn>;
  matchesContextOverflowError?(context: ProviderModelContext & { errorMessage: string }): boolean | undefined;

  formatApiKey?(credential: Credential): string;
  refreshOAuth?(credential: OAuthCredential): Promise<OAuthCredential>;
  prepareRuntimeAuth?(
    context: ProviderModelContext & { model: Model; apiKey: string; authMode: string; profileId?: string },
  ): Awaitable<Maybe<ExchangedKey>>;
  buildMissingAuthMessage?(context: ProviderContext & { listProfileIds(providerId: string): string[] }): Maybe<string>;
  buildAuthDoctorHint?(context: ProviderContext & { profileId?: string; store: Fields }): Awaitable<Maybe<string>>;

  resolveUsageAuth?(
    context: ProviderContext & {
      resolveApiKeyFromConfigAndStore(options?: { envDirect?: (string | undefined)[] }): string | undefined;
      resolveOAuthToken(): Promise<ProviderUsageAuth | null>;
    },
  ): Awaitable<Maybe<ProviderUsageAuth>>;
  fetchUsageSnapshot?(
    context: ProviderContext & ProviderUsageAuth & { timeoutMs: number; fetchFn: typeof fetch },
  ): Awaitable<Maybe<ProviderUsageSnapshot>>;
  onModelSelected?(context: ProviderContext & { model: string; prompter: WizardPrompter }): Awaitable<void>;
}
