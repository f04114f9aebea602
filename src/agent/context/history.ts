import type { Caller } from "../../core/caller.ts";
import type { Message } from "../../core/messages.ts";
import type { Host } from "../../host/host.ts";
import { configWithDefaults } from "../../plugins/bundle-defaults.ts";
import type { Session, StoredMessage } from "../../store/sessions.ts";
import { compactionSettings } from "./settings.ts";

const USUAL_CONTEXT_WINDOW = 128_000;

declare module "../../store/sessions.ts" {
  interface SessionSettings {
    /** Stands in for the messages up to and including the id `through`. The transcript keeps them all. */
    summary?: { text: string; through: number; timestamp: number };
  }
}

export interface ContextRequest {
  session: Session;
  caller: Caller;
  model: { provider: string; id: string; contextWindow: number } | undefined;
  signal?: AbortSignal;
}

/** How many tokens the history may take. */
export function budgetOf(host: Host, { caller, model }: ContextRequest): number {
  const window = model?.contextWindow ?? USUAL_CONTEXT_WINDOW;
  const { reserveTokens } = compactionSettings(configWithDefaults(host), caller.agentId);
  return Math.floor(window - Math.min(reserveTokens, window / 2));
}

/** Only what follows the summary is read, so a turn costs what its prompt holds, however long the session is. */
export function unsummarised(host: Host, { id, settings }: Session): Promise<StoredMessage[]> {
  return host.sessions.transcript(id, { after: settings.summary?.through });
}

function withSummary({ settings: { summary } }: Session, messages: Message[]): Message[] {
  if (!summary) return messages;
  const content = `[A summary of the earlier conversation]\n${summary.text}`;
  return [{ role: "user", content, timestamp: summary.timestamp }, ...messages];
}

export async function historyOf(host: Host, session: Session): Promise<Message[]> {
  return withSummary(
    session,
    (await unsummarised(host, session)).map(({ message }) => message),
  );
}
