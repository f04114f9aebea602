import type { Message, Reply } from "./messages.ts";
import type { Fields } from "./values.ts";

/** A message on its way in, before commands and the model see it. */
export interface IncomingText {
  id?: string;
  channel: string;
  accountId: string;
  from: string;
  chatId: string;
  chatType: "direct" | "group";
  content: string;
  timestamp: number;
}

export interface OutgoingText {
  channel: string;
  accountId: string;
  to: string;
  content: string;
}

export interface PromptChanges {
  systemPrompt?: string;
  prependSystemContext?: string;
  appendSystemContext?: string;
  prependContext?: string;
  appendContext?: string;
}

export type ApprovalDecision = "allow-once" | "allow-always" | "deny" | "timeout" | "cancelled";

export interface ApprovalDemand {
  title: string;
  description: string;
  timeoutMs?: number;
  allowedDecisions?: readonly ApprovalDecision[];
  onResolution?: (decision: ApprovalDecision) => Promise<void> | void;
}

export interface ToolVerdict {
  params?: Fields;
  block?: boolean;
  blockReason?: string;
  requireApproval?: ApprovalDemand;
  /** The plugin that requires the approval. The gateway fills it in. */
  askedBy?: string;
}

/** Something that happened, named like `command:new`. Observers may push text for the user onto `messages`. */
export interface NamedEvent {
  type: string;
  action: string;
  sessionKey: string;
  timestamp: Date;
  context: Fields;
  messages: string[];
}

interface ToolEvent {
  toolName: string;
  params: Fields;
  toolCallId: string;
  runId?: string;
}

interface ModelEvent {
  runId: string;
  sessionId: string;
  provider: string;
  model: string;
}

interface SessionEvent {
  sessionId: string;
  sessionKey: string;
}

type Observed<Event> = [event: Event, result: never];

/** For each hook, what its handlers are given and what they may answer. */
export interface HookTypes {
  // A message comes in.
  messageReceived: Observed<{ from: string; content: string; timestamp: number; metadata?: Fields } & Fields>;
  inboundClaim: [{ content: string; channel: string } & Fields, { handled: boolean; reply?: Reply }];
  messageBefore: [IncomingText, IncomingText | null];
  beforeDispatch: [{ content: string; channel: string } & Fields, { handled: boolean; text?: string }];
  beforeAgentReply: [{ cleanedBody: string }, { handled: boolean; reply?: Reply }];

  // The turn.
  beforeModelResolve: [{ prompt: string }, { modelOverride?: string; providerOverride?: string }];
  agentTurnPrepare: [{ prompt: string; messages: Message[] }, PromptChanges];
  heartbeatPromptContribution: [{ sessionKey: string; agentId: string }, PromptChanges];
  beforePromptBuild: [{ prompt: string; messages: Message[] }, PromptChanges];
  beforeModelCall: [{ message: string }, { message?: string; extraContext?: string }];
  beforeAgentRun: [
    { prompt: string; messages: Message[]; systemPrompt: string },
    { outcome: "pass" | "block"; reason?: string; message?: string },
  ];
  llmInput: Observed<
    ModelEvent & { systemPrompt: string; prompt: string; historyMessages: Message[]; imagesCount: number }
  >;
  modelCallStarted: Observed<ModelEvent & { callId: string }>;
  modelCallEnded: Observed<ModelEvent & { callId: string; durationMs: number; outcome: "completed" | "error" }>;
  beforeAgentFinalize: [
    ModelEvent & { lastAssistantMessage: string; messages: Message[] },
    { action: "continue" | "revise" | "finalize"; reason?: string; retry?: { instruction: string } },
  ];
  llmOutput: Observed<ModelEvent & { assistantTexts: string[]; lastAssistant?: Message; usage: Fields }>;
  agentEnd: Observed<{ runId: string; messages: Message[]; success: boolean; error?: string; durationMs: number }>;

  // Tools and the transcript.
  beforeToolCall: [ToolEvent, ToolVerdict];
  afterToolCall: Observed<ToolEvent & { result?: unknown; error?: string; durationMs: number }>;
  resolveExecEnv: [{ sessionKey: string; toolName: string }, Record<string, string>];
  /** Before the model sees a result. One that fails withholds the result, since it may be there to hide something. */
  toolResultForModel: [ToolEvent & { result: unknown }, { result?: unknown }];
  toolResultPersist: [{ toolName: string; toolCallId: string; message: Message }, { message?: Message }];
  beforeMessageWrite: [{ message: Message; block?: boolean }, { message?: Message; block?: boolean }];

  // A reply goes out.
  messageAfter: [OutgoingText, { content?: string }];
  replyPayloadSending: [{ payload: Reply; cancel?: boolean } & Fields, { payload?: Reply; cancel?: boolean }];
  messageSending: [{ to: string; content: string; metadata?: Fields }, { content?: string; cancel?: boolean }];
  messageSent: Observed<{ to: string; content: string; success: boolean; error?: string } & Fields>;
  channelPairingRequested: Observed<{ channel: string; accountId: string; senderId: string } & Fields>;

  // Sessions and subagents.
  sessionStart: Observed<SessionEvent & { resumedFrom?: string }>;
  sessionEnd: Observed<SessionEvent & { messageCount: number; durationMs: number; reason: string }>;
  beforeReset: Observed<{ messages: Message[]; reason: string }>;
  beforeCompaction: Observed<{ messageCount: number; tokenCount?: number; messages?: Message[] } & Fields>;
  afterCompaction: Observed<{ messageCount: number; tokenCount?: number; compactedCount: number }>;
  subagentSpawning: [{ childSessionKey: string } & Fields, { status: "ok" | "error"; error?: string }];
  subagentDeliveryTarget: [{ childSessionKey: string } & Fields, { origin?: Fields }];
  subagentSpawned: Observed<{ childSessionKey: string; runId: string } & Fields>;
  subagentProgress: Observed<{ childSessionKey: string; runId: string; phase: "started" | "ended" } & Fields>;
  subagentEnded: Observed<{ targetSessionKey: string; reason: string } & Fields>;

  // The gateway.
  gatewayStart: Observed<{ port: number }>;
  gatewayStop: Observed<{ reason: string }>;
  namedEvent: Observed<NamedEvent>;
}

export type HookName = keyof HookTypes;
export type HookEvent<Name extends HookName> = HookTypes[Name][0];
export type HookResult<Name extends HookName> = HookTypes[Name][1];
