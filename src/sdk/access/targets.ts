import { Problem } from "../../core/errors.ts";
import type { Fields } from "../../core/values.ts";
import { parseStrictInteger } from "../values/numbers.ts";

export const missingTargetError = (channel: string, hint?: string): Error =>
  new Problem("BAD_INPUT", `Sending on ${channel} needs a target${hint?.trim() ? `: ${hint.trim()}` : ""}.`);

export function stripChannelTargetPrefix(target: string, ...channels: string[]): string {
  const text = target.trim();
  const channel = channels.find((name) => text.toLowerCase().startsWith(`${name.toLowerCase()}:`));
  return channel ? text.slice(channel.length + 1).trim() : text;
}

export const stripTargetKindPrefix = (target: string): string =>
  stripChannelTargetPrefix(target, "user", "channel", "group", "conversation", "room", "dm");

export const isNumericTargetId = (target: string): boolean => /^\d{3,}$/.test(target.trim());

export interface MessagingTarget {
  kind: string;
  id: string;
  raw: string;
  normalized: string;
}

export const normalizeTargetId = (kind: string, id: string): string => `${kind}:${id}`.toLowerCase();

export const buildMessagingTarget = (kind: string, id: string, raw: string): MessagingTarget => ({
  kind,
  id,
  raw,
  normalized: normalizeTargetId(kind, id),
});

const targetIf = (id: string | undefined, { kind, raw }: { kind: string; raw: string }): MessagingTarget | undefined =>
  id ? buildMessagingTarget(kind, id, raw) : undefined;

export const parseTargetMention = (text: {
  raw: string;
  mentionPattern: RegExp;
  kind: string;
}): MessagingTarget | undefined => targetIf(text.raw.match(text.mentionPattern)?.[1], text);

export const parseTargetPrefix = (text: { raw: string; prefix: string; kind: string }): MessagingTarget | undefined =>
  targetIf(text.raw.startsWith(text.prefix) ? text.raw.slice(text.prefix.length).trim() : "", text);

export const parseTargetPrefixes = (text: {
  raw: string;
  prefixes: { prefix: string; kind: string }[];
}): MessagingTarget | undefined =>
  text.prefixes.map((form) => parseTargetPrefix({ ...form, raw: text.raw })).find(Boolean);

interface TargetText {
  trimmed: string;
  lower: string;
}

const after = (prefix: string, { trimmed }: TargetText): string => trimmed.slice(prefix.length).trim();

type ChatPrefixes = TargetText & Record<"chatIdPrefixes" | "chatGuidPrefixes" | "chatIdentifierPrefixes", string[]>;

const CHAT_KINDS = { chatId: "chat_id", chatGuid: "chat_guid", chatIdentifier: "chat_identifier" } as const;

function chatTargetIn(text: ChatPrefixes): { kind: string; field: string; value: unknown } | undefined {
  for (const field of Object.keys(CHAT_KINDS) as (keyof typeof CHAT_KINDS)[]) {
    const prefix = text[`${field}Prefixes`].find((start) => text.lower.startsWith(start));
    if (!prefix) continue;
    const rest = after(prefix, text);
    return { kind: CHAT_KINDS[field], field, value: field === "chatId" ? parseStrictInteger(rest) : rest || undefined };
  }
  return undefined;
}

export function parseChatAllowTargetPrefixes(text: ChatPrefixes): Fields | null {
  const found = chatTargetIn(text);
  return found?.value === undefined ? null : { kind: found.kind, [found.field]: found.value };
}

export function parseChatTargetPrefixesOrThrow(text: ChatPrefixes): Fields | null {
  const found = chatTargetIn(text);
  if (found && found.value === undefined)
    throw new Problem("BAD_INPUT", `"${text.trimmed}" is not a valid ${found.kind}.`);
  return parseChatAllowTargetPrefixes(text);
}

type ServicePrefixes = TargetText & { servicePrefixes: { prefix: string; service?: string }[] };

export function resolveServicePrefixedTarget(
  text: ServicePrefixes & { isChatTarget(lower: string): boolean; parseTarget(target: string): Fields },
): Fields | null {
  const found = text.servicePrefixes.find(({ prefix }) => text.lower.startsWith(prefix));
  if (!found) return null;
  const to = after(found.prefix, text);
  if (!to) throw new Problem("BAD_INPUT", `A target must follow "${found.prefix}".`);
  return text.isChatTarget(to.toLowerCase()) ? text.parseTarget(to) : { kind: "handle", to, service: found.service };
}

export function resolveServicePrefixedAllowTarget(
  text: ServicePrefixes & { parseAllowTarget(entry: string): Fields },
): Fields | null {
  const found = text.servicePrefixes.find(({ prefix }) => text.lower.startsWith(prefix));
  if (!found) return null;
  const entry = after(found.prefix, text);
  return entry ? text.parseAllowTarget(entry) : { kind: "handle", handle: "" };
}

export function ensureTargetId({
  candidate,
  pattern,
  errorMessage,
}: {
  candidate: string;
  pattern: RegExp;
  errorMessage: string;
}): string {
  if (candidate.search(pattern) < 0) throw new Problem("BAD_INPUT", errorMessage);
  return candidate;
}

export function requireTargetKind({
  platform,
  target,
  kind,
}: {
  platform: string;
  target?: MessagingTarget;
  kind: string;
}): string {
  if (target?.kind !== kind) throw missingTargetError(platform, `${kind}:ID`);
  return target.id;
}

export function parseAtUserTarget(text: {
  raw: string;
  pattern: RegExp;
  errorMessage: string;
}): MessagingTarget | undefined {
  if (!text.raw.startsWith("@")) return undefined;
  return buildMessagingTarget("user", ensureTargetId({ ...text, candidate: text.raw.slice(1).trim() }), text.raw);
}

export const parseMentionPrefixOrAtUserTarget = (
  text: Parameters<typeof parseTargetPrefixes>[0] & {
    mentionPattern: RegExp;
    atUserPattern: RegExp;
    atUserErrorMessage: string;
  },
): MessagingTarget | undefined =>
  parseTargetMention({ ...text, kind: "user" }) ??
  parseTargetPrefixes(text) ??
  parseAtUserTarget({ ...text, pattern: text.atUserPattern, errorMessage: text.atUserErrorMessage });

export const buildUnresolvedTargetResults = (inputs: string[], note: string): Fields[] =>
  inputs.map((input) => ({ input, resolved: false, note }));

/** Looks targets up on the platform, or without a token says of each why it was not. */
export async function resolveTargetsWithOptionalToken<Found>(lookUp: {
  token?: string | null;
  inputs: string[];
  missingTokenNote: string;
  resolveWithToken(request: { token: string; inputs: string[] }): Promise<Found[]>;
  mapResolved(found: Found): Fields;
}): Promise<Fields[]> {
  const [token, inputs] = [lookUp.token?.trim(), lookUp.inputs];
  if (!token) return buildUnresolvedTargetResults(inputs, lookUp.missingTokenNote);
  return (await lookUp.resolveWithToken({ token, inputs })).map((found) => lookUp.mapResolved(found));
}
