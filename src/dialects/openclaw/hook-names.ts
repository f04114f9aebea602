import type { HookName } from "../../core/hook-events.ts";

/** OpenClaw's typed hooks, and the hooks of ours that each one is. */
export const HOOK_NAMES = {
  message_received: ["messageReceived"],
  inbound_claim: ["inboundClaim"],
  before_dispatch: ["beforeDispatch"],
  before_agent_reply: ["beforeAgentReply"],
  before_model_resolve: ["beforeModelResolve"],
  agent_turn_prepare: ["agentTurnPrepare"],
  heartbeat_prompt_contribution: ["heartbeatPromptContribution"],
  before_prompt_build: ["beforePromptBuild"],
  before_agent_start: ["beforeModelResolve", "beforePromptBuild"],
  before_agent_run: ["beforeAgentRun"],
  llm_input: ["llmInput"],
  model_call_started: ["modelCallStarted"],
  model_call_ended: ["modelCallEnded"],
  before_agent_finalize: ["beforeAgentFinalize"],
  llm_output: ["llmOutput"],
  agent_end: ["agentEnd"],
  before_tool_call: ["beforeToolCall"],
  after_tool_call: ["afterToolCall"],
  resolve_exec_env: ["resolveExecEnv"],
  tool_result_persist: ["toolResultPersist"],
  before_message_write: ["beforeMessageWrite"],
  reply_payload_sending: ["replyPayloadSending"],
  message_sending: ["messageSending"],
  message_sent: ["messageSent"],
  channel_pairing_requested: ["channelPairingRequested"],
  session_start: ["sessionStart"],
  session_end: ["sessionEnd"],
  before_reset: ["beforeReset"],
  before_compaction: ["beforeCompaction"],
  after_compaction: ["afterCompaction"],
  subagent_spawning: ["subagentSpawning"],
  subagent_delivery_target: ["subagentDeliveryTarget"],
  subagent_spawned: ["subagentSpawned"],
  subagent_progress: ["subagentProgress"],
  subagent_ended: ["subagentEnded"],
  gateway_start: ["gatewayStart"],
  gateway_stop: ["gatewayStop"],
} as const satisfies Record<string, readonly HookName[]>;

/** The events that `registerHook` serves. A name without its last part stands for the whole family. */
export const NAMED_EVENTS = [
  "agent:bootstrap",
  "command:new",
  "command:reset",
  "command:stop",
  "gateway:startup",
  "message:preprocessed",
  "message:received",
  "message:sent",
  "message:transcribed",
  "session:compact:after",
  "session:compact:before",
  "session:patch",
];

const CHANGE_THE_PROMPT: HookName[] = [
  "agentTurnPrepare",
  "beforeModelCall",
  "beforePromptBuild",
  "heartbeatPromptContribution",
];

/** The hooks that each switch under `plugins.entries.ID.hooks` turns off when it is `false`. */
export const HOOK_SWITCHES: Record<"allowPromptInjection" | "allowConversationAccess", HookName[]> = {
  allowPromptInjection: CHANGE_THE_PROMPT,
  allowConversationAccess: [
    ...CHANGE_THE_PROMPT,
    "agentEnd",
    "beforeAgentFinalize",
    "beforeAgentReply",
    "beforeAgentRun",
    "beforeModelResolve",
    "llmInput",
    "llmOutput",
  ],
};
