import type { Config } from "../../config/setting.ts";
import type { Logger } from "../../core/log.ts";
import type { Reply } from "../../core/messages.ts";
import type { Awaitable, Fields } from "../../core/values.ts";
import type { UncalledAdapters, UncalledConfigMethods, UncalledSetupMethods } from "./uncalled.ts";

export type * from "./uncalled.ts";

type Id = string | number;

export interface AccountScope {
  cfg: Config;
  accountId?: string | null;
}

export interface ReplyPayload extends Reply {
  mediaUrl?: string;
}

/** An inbound message as plugins describe it. They may add fields of their own. */
export interface MsgContext extends Fields {
  Body?: string;
  BodyForAgent?: string;
  BodyForCommands?: string;
  RawBody?: string;
  CommandBody?: string;
  From?: string;
  To?: string;
  SessionKey?: string;
  AccountId?: string;
  ChatType?: string;
  SenderId?: Id;
  SenderName?: string;
  Provider?: string;
  Surface?: string;
  OriginatingChannel?: string;
  OriginatingTo?: string;
  MessageSid?: Id;
  MessageThreadId?: Id;
  ReplyToBody?: string;
  /** What was said in a group since the assistant last answered. */
  InboundHistory?: { sender: string; body: string }[];
  ThreadStarterBody?: string;
  ThreadHistoryBody?: string;
  UntrustedContext?: string[];
  /** The operator's own words for this chat. */
  GroupSystemPrompt?: string;
  WasMentioned?: boolean;
  CommandAuthorized?: boolean;
  MediaPath?: string;
  MediaPaths?: string[];
  MediaUrl?: string;
  MediaUrls?: string[];
  MediaType?: string;
  MediaTypes?: string[];
  media?: { path?: string; url?: string; contentType?: string }[];
}

/** What `receive` takes. The host admits, routes, stores and answers it. */
export interface ReceivedMessage {
  senderId: Id;
  text: string;
  /** Defaults to the sender. */
  chatId?: Id;
  chatType?: "direct" | "group";
  /** With an id, a message that is handed in twice is answered once. */
  messageId?: Id;
  /** The bot's own id, if another bot in its place would be given the same message ids. */
  loginId?: Id;
  threadId?: Id;
  senderName?: string;
  /** Other names by which `allowFrom` may list the sender. Give only those that the platform vouches for. */
  senderAliases?: string[];
  /** In a group: whether the assistant was addressed. Leave it out if the platform cannot tell. */
  wasMentioned?: boolean;
  /** The text of the message that this one answers. */
  quote?: string;
  /** Set when `text` is the data of a pressed button. It describes the message that carries the button. */
  press?: { messageId?: string; messageText?: string };
  /** Fetches the attachments. It is called only if the sender is admitted. */
  loadFiles?(maxBytes: number): Promise<{ buffer: Uint8Array; contentType?: string; fileName?: string }[]>;
}

export type ReceiveStatus = "stored" | "duplicate" | "refused" | "pairing" | "dropped";

export interface ChannelAccountSnapshot extends Fields {
  accountId?: string;
  running?: boolean;
  connected?: boolean;
  lastError?: string | null;
  lastStartAt?: number | null;
  lastStopAt?: number | null;
  lastInboundAt?: number | null;
  lastOutboundAt?: number | null;
}

export type { Logger as ChannelLogSink };

export interface RuntimeEnv {
  log(...parts: unknown[]): void;
  error(...parts: unknown[]): void;
  exit(code: number): void;
}

export interface ChannelGatewayContext<Account = unknown> {
  cfg: Config;
  accountId: string;
  account: Account;
  runtime: RuntimeEnv;
  channelRuntime: Fields;
  abortSignal: AbortSignal;
  log: Logger;
  getStatus(): ChannelAccountSnapshot;
  setStatus(next: ChannelAccountSnapshot): void;
  /** Hands in a message for this account. Once it resolves, the message is safe and may be acknowledged. */
  receive(message: ReceivedMessage): Promise<ReceiveStatus>;
  listCommands(): Promise<{ name: string; description: string }[]>;
}

export interface ChannelOutboundContext extends AccountScope {
  to: string;
  text: string;
  mediaUrl?: string;
  /** The file of `mediaUrl`, when it is on this machine. */
  filePath?: string;
  mediaLocalRoots?: string[];
  audioAsVoice?: boolean;
  replyToId?: string;
  threadId?: string;
}

/** Pulseclaw only ever asks about an explicit target. */
type TargetMode = "explicit" | "implicit" | "heartbeat";

export type TargetResult = { ok: true; to: string } | { ok: false; error?: unknown };

/** A send that throws or returns `{ ok: false }` has failed. Any other result is a success. */
export interface ChannelOutboundAdapter {
  deliveryMode?: string;
  chunkerMode?: "text" | "markdown";
  textChunkLimit?: number;
  chunker?: ((text: string, limit: number) => string[]) | null;
  resolveTarget?(params: AccountScope & { to: string; allowFrom: string[]; mode: TargetMode }): Awaitable<TargetResult>;
  sendText?(context: ChannelOutboundContext): Awaitable<unknown>;
  sendMedia?(context: ChannelOutboundContext): Awaitable<unknown>;
  /** Preferred for a reply that has buttons or `channelData`. */
  sendPayload?(context: ChannelOutboundContext & { payload: ReplyPayload }): Awaitable<unknown>;
  sendPoll?(context: AccountScope & { to: string; threadId?: string; poll: Poll }): Awaitable<unknown>;
}

export interface Poll {
  question: string;
  options: string[];
  maxSelections: number;
}

export interface AccountReaders<Account> {
  resolveAccount(cfg: Config, accountId?: string | null): Account;
  inspectAccount?(
    cfg: Config,
    accountId?: string | null,
  ): Awaitable<{ enabled?: boolean; configured?: boolean } | null | undefined>;
}

export interface ChannelConfigAdapter<Account> extends AccountReaders<Account>, UncalledConfigMethods<Account> {
  listAccountIds(cfg: Config): string[];
  defaultAccountId?(cfg: Config): string;
  isEnabled?(account: Account, cfg: Config): boolean;
  isConfigured?(account: Account, cfg: Config): Awaitable<boolean>;
  resolveAllowFrom?(scope: AccountScope): Id[] | undefined;
}

export type ChannelSetupInput = Fields &
  Partial<
    Record<
      "name" | "token" | "botToken" | "accessToken" | "appToken" | "tokenFile" | "url" | "httpUrl" | "password",
      string
    >
  > & {
    useEnv?: boolean;
  };

interface SetupCall {
  cfg: Config;
  accountId: string;
  input: ChannelSetupInput;
}

export interface ChannelSetupAdapter<Account = never> extends Partial<AccountReaders<Account>>, UncalledSetupMethods {
  prepareAccountConfigInput?(call: SetupCall): Awaitable<Fields>;
  validateInput?(call: SetupCall): string | null | undefined;
  applyAccountConfig?(call: SetupCall): Config;
}

interface SetupContractField {
  key: string;
  kind: string;
  sensitive?: boolean;
  cli?: { description?: string };
}

type WizardCall = Fields & { cfg: Config; accountId: string; credentialValues: Fields };

interface WizardField extends Fields {
  inputKey: string;
  shouldPrompt?(call: WizardCall): Awaitable<boolean>;
  applySet?(call: WizardCall & { value: unknown; resolvedValue: string }): Awaitable<Config>;
}

export interface ChannelSetupWizard extends Fields {
  credentials?: (WizardField & { inputPrompt: string })[];
  textInputs?: (WizardField & {
    message: string;
    required?: boolean;
    validate?(call: WizardCall & { value: string }): string | undefined;
  })[];
}

export interface DmSecurityPolicy extends Fields {
  policy: string;
  allowFrom?: Id[] | null;
  normalizeEntry?(entry: string): string;
}

export interface ChannelPairingAdapter {
  idLabel: string;
  normalizeAllowEntry?(entry: string): string;
  notifyApproval?(params: AccountScope & { id: string }): Awaitable<unknown>;
  /** Tells a stranger their code, on a channel whose senders the host checks. */
  notifyRequest?(params: AccountScope & { id: string; target: string; code: string }): Awaitable<unknown>;
}

export interface ChannelMessagingAdapter extends Fields {
  normalizeTarget?(raw: string): string | undefined;
  inferTargetChatType?(params: { to: string }): string | undefined;
  targetResolver?: {
    hint?: string;
    looksLikeId?(raw: string, normalized?: string): boolean;
    resolveTarget?(
      params: AccountScope & { input: string; normalized: string },
    ): Awaitable<{ to: string; kind?: string } | null>;
  };
}

export type ChannelMessageActionName = string;

export interface ChannelMessageActionContext extends AccountScope, Fields {
  channel: string;
  action: ChannelMessageActionName;
  params: Fields;
  toolContext?: { currentChannelId?: string; currentMessageId?: Id };
}

export interface ChannelMessageActionAdapter extends Fields {
  describeMessageTool?(scope: AccountScope): { actions?: readonly string[] | null } | null | undefined;
  listActions?(scope: AccountScope): string[];
  handleAction?(call: ChannelMessageActionContext): Awaitable<unknown>;
}

export interface ChannelPlugin<Account = unknown> extends UncalledAdapters<Account> {
  id: string;
  meta?: { label?: string; aliases?: readonly string[] } & Fields;
  capabilities?: { chatTypes?: string[]; buttons?: boolean } & Fields;
  /** Without this, `setup.resolveAccount` reads the accounts and the host checks every sender. */
  config?: ChannelConfigAdapter<Account>;
  setup?: ChannelSetupAdapter<Account>;
  /** In place of `setup`: an adapter that names the fields that it takes. */
  setupContract?: ChannelSetupAdapter<Account> & { metadata: { fields: SetupContractField[] } };
  setupWizard?: ChannelSetupWizard;
  security?: {
    resolveDmPolicy?(scope: AccountScope & { account: Account }): DmSecurityPolicy | null | undefined;
    collectWarnings?(scope: AccountScope & { account: Account }): Awaitable<string[]>;
  };
  pairing?: ChannelPairingAdapter;
  threading?: Fields & {
    resolveReplyToMode?(scope: AccountScope & MsgContext & { chatType?: string }): string | null | undefined;
  };
  outbound?: ChannelOutboundAdapter;
  messaging?: ChannelMessagingAdapter;
  actions?: ChannelMessageActionAdapter;
  heartbeat?: Fields & { sendTyping?(scope: AccountScope & { to: string; threadId?: string }): Awaitable<unknown> };
  agentTools?: unknown[] | ((scope: { cfg: Config }) => unknown[]);
  agentPrompt?: Fields & { messageToolHints?(scope: AccountScope): string[] };
  gateway?: Fields & {
    startAccount?(context: ChannelGatewayContext<Account>): Awaitable<unknown>;
    stopAccount?(context: ChannelGatewayContext<Account>): Awaitable<unknown>;
  };
  looksLikeId?(target: string): Awaitable<boolean>;
  resolveTarget?(target: string, mode: "explicit"): Awaitable<string | null | undefined>;
  inferTargetChatType?(target: string): Awaitable<string | undefined>;
}
