import type { AssistantMessage } from "../../core/messages.ts";
import { streamFnOver } from "../../dialects/openclaw/providers/stream.ts";
import type { StreamFn } from "./types.ts";

const IDLE_TIMEOUT_MS = 300_000;

/** Asks a model's server from the plugin's own process, with the key in the options. No retries, fallbacks or hooks. */
export const streamSimple = streamFnOver({
  messages: [],
  tools: [],
  thinking: "off",
  params: {},
  idleTimeoutMs: IDLE_TIMEOUT_MS,
});

/** A failure is an answer too, with a `stopReason` of `error`. */
export const completeSimple = (...args: Parameters<StreamFn>): Promise<AssistantMessage> =>
  streamSimple(...args).result();
