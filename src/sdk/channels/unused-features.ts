// Channels ask about these features of OpenClaw's on every message. Pulseclaw has none of them, so each answer is
// the one that OpenClaw gives where the feature is not in use.

/** Several agents answering in one chat, which OpenClaw's `broadcast` sets up. */
export const resolveGroupThreadConfig = (): undefined => undefined;

/** A chat that the config hands to an outside coding agent. */
export const resolveConfiguredAcpBindingRecord = (): null => null;
export const isGroupThreadRouteExclusive = ({ acpBinding }: { acpBinding?: unknown }): boolean => Boolean(acpBinding);

/** Group messages that the agent hears, and answers only with the `message` tool. */
export const classifyChannelInboundEvent = (): "user_request" => "user_request";
export const resolveChannelMessageSourceReplyDeliveryMode = (): "automatic" => "automatic";

/** A proxy that records all traffic, for debugging. */
export const isDebugProxyGlobalFetchPatchInstalled = (): boolean => false;
export const resolveDebugProxySettings = (): { enabled: false } => ({ enabled: false });
export const createDebugProxyWebSocketAgent = (): undefined => undefined;
export const captureWsEvent = (): void => {};

/** A warning about a tool, sent as a reply of its own before the answer. */
export const isReplyPayloadNonTerminalToolErrorWarning = (): boolean => false;

/** Buttons that approve a plugin's binding of a chat. Here that is asked like any other approval. */
export const parsePluginBindingApprovalCustomId = (): null => null;

/** The assistant introducing itself in a room that it has joined. */
export const reportChannelRoomJoin = async (): Promise<{ kind: "skipped"; reason: string }> => ({
  kind: "skipped",
  reason: "disabled",
});

/** The choices of a question that the model puts with buttons. */
export const resolveAskUserQuestionOptionIndices = (): undefined => undefined;

/** A count of the lines that a turn has changed in files. */
export const formatChannelProgressDraftDiffStat = (): undefined => undefined;

/** The config as it was before its secrets were filled in. A plugin here only ever has the filled-in one. */
export const getRuntimeConfigSourceSnapshot = (): null => null;
