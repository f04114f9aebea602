/** Who set an action off. Only the operator, or a listed approver, may approve things or change settings. */
export type Origin = "operator" | "sender" | "model" | "plugin" | "mcp" | "workflow";

/** Where a message came from, and so where its reply goes. */
export interface Conversation {
  /** A channel's id, or `webchat` for HTTP, the WebSocket and the CLI. */
  channel: string;
  accountId: string;
  chatId: string;
  chatType: "direct" | "group";
  threadId?: string;
  senderId?: string;
  senderName?: string;
  messageId?: string;
  /** Who the account is signed in as, on a platform that numbers messages afresh for each login. */
  loginId?: string;
}

/** What a restricted plugin may do. */
export interface Grant {
  pluginId: string;
  permissions: readonly string[];
}

/** On whose behalf a turn, command or tool runs. Plain data, passed to everything that it leads to. */
export interface Caller {
  origin: Origin;
  agentId: string;
  sessionKey: string;
  /** Whether the person behind it is the operator or a listed approver. Being admitted is not enough. */
  isOwner: boolean;
  conversation?: Conversation;
  sessionId?: string;
  /** The turn that this is part of. */
  runId?: string;
  /** The turn's model, as `provider/model`. */
  model?: string;
  /** The folder that a plugin gave its run, in place of the agent's workspace. */
  workspaceDir?: string;
  /** The tools that a plugin gave its run. Policy may still take some away. */
  onlyTools?: string[];
  /** Set when a restricted plugin is behind it. Tools are then held to that plugin's permissions. */
  grant?: Grant;
  /** What started the turn. Absent means a person. */
  trigger?: "heartbeat" | "subagent" | "plugin";
}
