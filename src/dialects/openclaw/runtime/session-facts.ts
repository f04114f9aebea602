import type { Fields } from "../../../core/values.ts";
import type { Session, SessionSettings } from "../../../store/sessions.ts";

/** OpenClaw's record of a session. Plugins add fields of their own. */
export interface SessionEntry extends Fields {
  sessionId?: string;
  updatedAt?: number;
  sessionFile?: string;
  providerOverride?: string;
  modelOverride?: string;
  thinkingLevel?: string;
}

/** What the gateway knows of a session, over what plugins noted of it. */
export function entryOf({ id, settings, createdAt, updatedAt }: Session, noted?: SessionEntry): SessionEntry {
  const [providerOverride, modelOverride] = settings.model?.split(/\/(.*)/) ?? [];
  const { channel, chatId: to, accountId, threadId, chatType } = settings.conversation ?? {};
  const route = channel && {
    ...{ channel, chatType, deliveryContext: { channel, to, accountId, threadId } },
    ...{ lastChannel: channel, lastTo: to, lastAccountId: accountId, lastThreadId: threadId },
  };
  const entry = {
    ...noted,
    ...{ sessionId: id, sessionStartedAt: createdAt, updatedAt },
    ...{ providerOverride, modelOverride, thinkingLevel: settings.thinking },
    ...route,
  };
  return JSON.parse(JSON.stringify(entry));
}

/** The gateway's settings that differ between two versions of an entry. */
export function changedSettings(
  before: SessionEntry,
  after: SessionEntry,
): Pick<SessionSettings, "model" | "thinking"> {
  const modelOf = ({ providerOverride: provider, modelOverride: model }: SessionEntry): string | undefined =>
    provider && model ? `${provider}/${model}` : model;
  return {
    ...(modelOf(before) !== modelOf(after) && { model: modelOf(after) }),
    ...(before.thinkingLevel !== after.thinkingLevel && { thinking: after.thinkingLevel }),
  };
}

/** Changes the entry in place, for the caller to store. */
export function applyModelOverrideToSessionEntry(change: {
  entry: SessionEntry;
  selection: { provider: string; model: string; isDefault?: boolean };
}): { updated: boolean } {
  const { entry, selection } = change;
  const before = { ...entry };
  if (selection.isDefault) {
    delete entry.providerOverride;
    delete entry.modelOverride;
  } else {
    Object.assign(entry, { providerOverride: selection.provider, modelOverride: selection.model });
  }
  const updated = "model" in changedSettings(before, entry);
  if (updated) entry.updatedAt = Date.now();
  return { updated };
}
