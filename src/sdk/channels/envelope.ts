import { harmlessName } from "../../channels/frame.ts";
import type { Config } from "../../config/setting.ts";
import { valueAt } from "../../core/values.ts";

export interface EnvelopeFormatOptions {
  includeTimestamp?: boolean;
}

export interface AgentEnvelopeParams {
  channel: string;
  body: string;
  from?: string;
  timestamp?: number | Date;
  previousTimestamp?: number | Date;
  envelope?: EnvelopeFormatOptions;
}

export function resolveEnvelopeFormatOptions(cfg?: Config): EnvelopeFormatOptions {
  return { includeTimestamp: valueAt(cfg, ["agents", "defaults", "envelopeTimestamp"]) !== "off" };
}

/** `[Channel sender 2026-01-31T09:00Z] text`. Times are in UTC. */
export function formatAgentEnvelope({ channel, from = "", timestamp, body, envelope }: AgentEnvelopeParams): string {
  const date = new Date(timestamp ?? Number.NaN);
  const time =
    envelope?.includeTimestamp === false || Number.isNaN(date.getTime()) ? "" : `${date.toISOString().slice(0, 16)}Z`;
  return `[${[harmlessName(channel), harmlessName(from), time].filter(Boolean).join(" ")}] ${body}`;
}

/** In a group, the sender is named before the text too. */
export function formatInboundEnvelope(
  params: AgentEnvelopeParams & {
    chatType?: string;
    senderLabel?: string;
    sender?: { name?: string; username?: string; id?: string };
  },
): string {
  const { chatType = "direct", sender, senderLabel = sender?.name ?? sender?.username ?? sender?.id, body } = params;
  return formatAgentEnvelope({
    ...params,
    body: chatType !== "direct" && senderLabel ? `${harmlessName(senderLabel)}: ${body}` : body,
  });
}
