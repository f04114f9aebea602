import { KeyedAsyncQueue } from "openclaw/plugin-sdk/keyed-async-queue";
import { chunkText } from "openclaw/plugin-sdk/reply-chunking";
import { stripMarkdown } from "openclaw/plugin-sdk/text-runtime";
import { MOST_SPOKEN_CHARACTERS } from "../actions.ts";
import { type Call, phoneNumberIn } from "./call.ts";
import type { Context } from "./context.ts";
import type { LiveCall } from "./live-call.ts";

const MANNER = "Your reply is read aloud as it is. Use a few short sentences, without lists, links or formatting.";

/** Two calls with one number share a session. */
const turns = new KeyedAsyncQueue();

/** Anyone can claim a number, so a call from it never sees what was said in calls to it. */
function sessionKeyOf({ direction, from, to, callId }: Call): string {
  return `voice:${direction}:${phoneNumberIn(direction === "inbound" ? from : to) ?? callId}`;
}

function briefingOf({ direction, from, to }: Call, told: string[]): string {
  const situation =
    direction === "inbound"
      ? `You are answering a phone call. The caller ID is ${from}, which proves nothing about who is calling.`
      : `You are on a phone call that you placed to ${to}.`;
  return `${situation} ${MANNER}\nBesides your replies, you have said on this call: ${JSON.stringify(told)}`;
}

/** The agent's reply, in parts that can be spoken. The turn is a guest's, and no slash command is read from it. */
export async function askAgent(
  { api, settings }: Context,
  { call, over }: LiveCall,
  heard: string,
  told: string[],
): Promise<string[]> {
  const sessionKey = sessionKeyOf(call);
  const { payloads } = await turns.enqueue(sessionKey, () =>
    api.runtime.agent.runEmbeddedAgent({
      sessionKey,
      prompt: heard,
      model: settings.responseModel,
      extraSystemPrompt: [settings.responseSystemPrompt, briefingOf(call, told)].filter(Boolean).join("\n\n"),
      disableTools: !settings.responseTools,
      timeoutMs: settings.responseTimeoutMs,
      abortSignal: over,
    }),
  );
  const reply = stripMarkdown(payloads.map(({ text }) => text).join("\n")).trim();
  return reply ? chunkText(reply, MOST_SPOKEN_CHARACTERS) : [];
}
