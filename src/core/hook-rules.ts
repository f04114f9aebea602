import type { HookEvent, HookName, HookResult, PromptChanges, ToolVerdict } from "./hook-events.ts";

/**
 * How a hook's handlers run and how their answers combine.
 * - `notify`: all at once, and answers are ignored.
 * - `merge`: one by one on the same event, with answers folded by `merge`, until `isFinal`.
 * - `chain`: one by one, each on the event as the one before left it, until `isFinal`.
 */
export type HookRule<Event, Result> = {
  /** A guard that throws or times out refuses the action. Any other failed handler is logged and skipped. */
  guard?: true;
  timeoutMs?: number;
} & (
  | { kind: "notify" }
  | {
      kind: "merge";
      merge(soFar: Result | undefined, next: Result, plugin: string): Result;
      isFinal?(result: Result): boolean;
    }
  | { kind: "chain"; isFinal?(event: Event): boolean }
);

export const HOOK_TIMEOUT_MS = 15_000;

const notify = { kind: "notify", timeoutMs: 30_000 } as const;

const firstWhere = <Result>(decides: (result: Result) => boolean): HookRule<unknown, Result> => ({
  kind: "merge",
  merge: (_soFar, next) => next,
  isFinal: decides,
});

const claim = firstWhere<{ handled: boolean }>(({ handled }) => handled === true);

const join = (a?: string, b?: string): string | undefined => (a && b ? `${a}\n\n${b}` : a || b);

export function mergePromptChanges(soFar: PromptChanges | undefined, next: PromptChanges): PromptChanges {
  return {
    systemPrompt: soFar?.systemPrompt ?? next.systemPrompt,
    prependSystemContext: join(soFar?.prependSystemContext, next.prependSystemContext),
    appendSystemContext: join(soFar?.appendSystemContext, next.appendSystemContext),
    prependContext: join(soFar?.prependContext, next.prependContext),
    appendContext: join(soFar?.appendContext, next.appendContext),
  };
}

const changePrompt = { kind: "merge", merge: mergePromptChanges } as const;

function mergeVerdicts(soFar: ToolVerdict | undefined, { params, ...next }: ToolVerdict, plugin: string): ToolVerdict {
  // Once a person is to be asked, the arguments that they will see are fixed.
  if (soFar?.requireApproval) return { ...soFar, block: next.block, blockReason: next.blockReason };
  return { ...next, params: params ?? soFar?.params, askedBy: next.requireApproval && plugin };
}

export const HOOK_RULES: { [Name in HookName]: HookRule<HookEvent<Name>, HookResult<Name>> } = {
  messageReceived: notify,
  inboundClaim: claim,
  messageBefore: { kind: "chain", guard: true },
  beforeDispatch: claim,
  beforeAgentReply: claim,

  beforeModelResolve: {
    kind: "merge",
    merge: (soFar, next) => ({
      modelOverride: soFar?.modelOverride ?? next.modelOverride,
      providerOverride: soFar?.providerOverride ?? next.providerOverride,
    }),
  },
  agentTurnPrepare: changePrompt,
  heartbeatPromptContribution: changePrompt,
  beforePromptBuild: changePrompt,
  beforeModelCall: firstWhere(() => true),
  beforeAgentRun: { ...firstWhere(({ outcome }) => outcome !== "pass"), guard: true },
  llmInput: notify,
  modelCallStarted: notify,
  modelCallEnded: notify,
  beforeAgentFinalize: {
    kind: "merge",
    merge: (soFar, { action, reason, retry }) => {
      if (action === "revise") return { action, reason: join(soFar?.reason, join(reason, retry?.instruction)) };
      return action === "finalize" ? { action } : (soFar ?? { action });
    },
    isFinal: ({ action }) => action === "finalize",
  },
  llmOutput: notify,
  agentEnd: notify,

  beforeToolCall: { kind: "merge", guard: true, merge: mergeVerdicts, isFinal: ({ block }) => block === true },
  afterToolCall: notify,
  resolveExecEnv: { kind: "merge", merge: (soFar, next) => ({ ...soFar, ...next }) },
  toolResultForModel: { kind: "chain", guard: true },
  toolResultPersist: { kind: "chain" },
  beforeMessageWrite: { kind: "chain", isFinal: ({ block }) => block === true },

  messageAfter: { kind: "chain" },
  replyPayloadSending: { kind: "chain", isFinal: ({ cancel }) => cancel === true },
  messageSending: {
    kind: "merge",
    merge: (soFar, next) => ({ content: next.content ?? soFar?.content, cancel: next.cancel }),
    isFinal: ({ cancel }) => cancel === true,
  },
  messageSent: notify,
  channelPairingRequested: notify,

  sessionStart: notify,
  sessionEnd: notify,
  beforeReset: notify,
  beforeCompaction: notify,
  afterCompaction: notify,
  subagentSpawning: firstWhere(({ status }) => status === "error"),
  subagentDeliveryTarget: firstWhere(({ origin }) => origin !== undefined),
  subagentSpawned: notify,
  subagentProgress: notify,
  subagentEnded: notify,

  gatewayStart: notify,
  gatewayStop: { kind: "notify", timeoutMs: 5000 },
  namedEvent: notify,
};
