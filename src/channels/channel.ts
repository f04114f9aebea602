import type { Caller, Conversation } from "../core/caller.ts";
import type { Reply } from "../core/messages.ts";
import type { Fields } from "../core/values.ts";

export const DEFAULT_ACCOUNT = "default";

/** Plugins and users write an id with or without its channel in front: `telegram:42`. */
export function withoutChannel(channel: string, id: string): string {
  const trimmed = id.trim();
  return trimmed.toLowerCase().startsWith(`${channel.toLowerCase()}:`) ? trimmed.slice(channel.length + 1) : trimmed;
}

/** One login on a chat platform. It holds no secret, so it can be shown. */
export interface Account {
  id: string;
  enabled: boolean;
  configured: boolean;
  /** Why it could not be read, if so. */
  error?: string;
  dmPolicy?: string;
  allowFrom?: string[];
  /** The longest text that the platform takes in one message. */
  textLimit?: number;
  /** What the `message` tool may do here, besides `send` and `reply`. */
  actions?: string[];
}

/** What a running account says of itself. */
export interface AccountReport {
  connected?: boolean;
  lastError?: string | null;
}

/** One message as the platform will get it: within its length limit, with at most one file. */
export interface Part extends Reply {
  /** The file of `mediaUrls` on this machine. */
  filePath?: string;
}

/**
 * How a send went wrong, which decides whether it is tried again.
 * - `unavailable`: the platform was not reached, or asked us to wait.
 * - `failed`: it was not sent, for a reason that may pass.
 * - `rejected`: the platform will never take it.
 * - `uncertain`: it may have arrived.
 */
export interface SendFailure {
  failure: "unavailable" | "failed" | "rejected" | "uncertain";
  error: string;
  retryAfterMs?: number;
}

/** Data and not an exception, so that it crosses from an isolated plugin whole. */
export type SendOutcome = SendFailure | { failure?: undefined; messageId?: string };

export type Deliver = (part: Part) => Promise<SendOutcome>;

export interface Question {
  message: string;
  secret?: boolean;
  optional?: boolean;
}

/** A way to reach people. Dialects make one from what a plugin registers. */
export interface Channel {
  id: string;
  label: string;
  aliases: string[];
  /** Set when this registration serves one account alone, as each instance of a plugin does. */
  onlyAccount?: string;
  /** False for a channel that was loaded only to be set up. */
  isActive: boolean;
  /** True when the plugin leaves it to the host to check who may write. */
  hostAdmits: boolean;
  showsButtons?: boolean;
  /** Files must be on this machine before they are sent. */
  needsLocalFiles?: boolean;
  /** The default account comes first. */
  accounts(): Promise<Account[]>;
  /** Connects an account, and settles when the connection ends. */
  run?(accountId: string, signal: AbortSignal, report: (status: AccountReport) => void): Promise<void>;
  resolveTarget?(accountId: string, target: string): Promise<Pick<Conversation, "chatId" | "chatType">>;
  /** The form in which the platform's sender ids are compared. */
  normalizeIds?(ids: string[]): Promise<string[]>;
  /** The plugin's own way of cutting a long text. */
  split?(text: string, limit: number): Promise<string[]>;
  /** Which parts of an answer are attached to the message that they answer. */
  replyMode?(to: Conversation, inboundText: string): Promise<"off" | "first" | "all">;
  send?(to: Conversation, part: Part): Promise<SendOutcome>;
  /** Edits, reacts, polls and whatever else the account lists in `actions`. */
  act?(to: Conversation, action: string, params: Fields): Promise<unknown>;
  showTyping?(to: Conversation): Promise<void>;
  sendPairingCode?(to: Conversation, code: string): Promise<void>;
  announceApproval?(accountId: string, senderId: string): Promise<void>;
  /** The channel's section of the config with this account set up. Without `ask`, only `input` is used. */
  configure?(accountId: string, input: Fields, ask?: (question: Question) => Promise<string>): Promise<Fields>;
}

/** A press of a button whose data starts with a plugin's namespace. */
export interface ButtonPress {
  caller: Caller & { conversation: Conversation };
  data: string;
  isAuthorized: boolean;
  /** The message that carries the button. */
  messageId?: string;
  messageText?: string;
  reply(reply: Reply): Promise<void>;
  act(action: string, params: Fields): Promise<void>;
}

export interface ButtonHandler {
  channel: string;
  namespace: string;
  /** Resolves to false to let the press go on as a message. */
  handle(press: ButtonPress): Promise<boolean>;
  /** The same for a press that the channel describes in its own way. The result goes back to the channel. */
  handleAsGiven(context: Fields, caller?: Caller): Promise<unknown>;
}

declare module "../core/registry.ts" {
  interface Contributions {
    channel: Channel;
    buttonHandler: ButtonHandler;
  }
}
