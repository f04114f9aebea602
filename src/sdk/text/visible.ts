import { markUntrusted } from "../../capabilities/untrusted.ts";
import { findCodeRegions } from "./code-regions.ts";

/** Changes the text with its code hidden, so that an example of a tag is not taken for one. */
function outsideCode(text: string, change: (prose: string) => string): string {
  const regions = findCodeRegions(text);
  const stretches = regions.map(
    ({ start }, index) => `${text.slice(regions[index - 1]?.end ?? 0, start)}\ue000${index}\ue001`,
  );
  const hidden = stretches.join("") + text.slice(regions.at(-1)?.end ?? 0);
  return change(hidden).replaceAll(/\ue000(\d+)\ue001/g, (mark, index) => {
    const region = regions[Number(index)];
    return region ? text.slice(region.start, region.end) : mark;
  });
}

/** A block that is never closed runs to the end, as when a reply was cut off. */
const blockOf = (names: string): RegExp =>
  new RegExp(String.raw`<(${names})(?:\s[^<>]{0,200})?>[\s\S]*?(?:</\1\s*>|$)`, "gi");

const REASONING = blockOf("think|thinking|thought|antthinking");
const SCAFFOLDING = blockOf("tool_calls?|function_calls?|tool_result|relevant[-_]memories");

export const stripReasoningTagsFromText = (text: string): string =>
  outsideCode(text, (prose) => prose.replaceAll(REASONING, "").replaceAll(/<\/?final>/gi, "")).trim();

/** A reply without the reasoning and tool markup that some models leak into their text. */
export const sanitizeAssistantVisibleText = (text: string): string =>
  stripReasoningTagsFromText(outsideCode(text, (prose) => prose.replaceAll(SCAFFOLDING, "")));

export const formatReasoningMessage = (text: string): string =>
  text.trim() && `Reasoning:\n${text.trim().replaceAll(/^.+$/gm, "_$&_")}`;

const TAG_MARKS: [names: RegExp, open: string, close: string][] = [
  [/^(b|strong)$/, "*", "*"],
  [/^(i|em)$/, "_", "_"],
  [/^(s|strike|del)$/, "~", "~"],
  [/^code$/, "`", "`"],
  [/^h[1-6]$/, "\n*", "*\n"],
  [/^li$/, "• ", "\n"],
  [/^(br|p|div)$/, "\n", "\n"],
];

/** Turns HTML tags into the light markup of chat apps, and drops the rest. */
export const sanitizeForPlainText = (text: string): string =>
  outsideCode(text, (prose) =>
    prose
      .replaceAll(/<((?:https?:\/\/|mailto:)[^<>\s]+)>/gi, "$1")
      .replaceAll(/<(\/?)([a-z][a-z\d]*)(?:\s[^<>]*)?\/?>/gi, (_, slash: string, name: string) => {
        return TAG_MARKS.find(([names]) => names.test(name.toLowerCase()))?.[slash ? 2 : 1] ?? "";
      })
      .replaceAll(/\n{3,}/g, "\n\n"),
  );

export interface InlineDirectives {
  text: string;
  audioAsVoice: boolean;
  replyToId?: string;
  replyToExplicitId?: string;
  replyToCurrent: boolean;
  hasAudioTag: boolean;
  hasReplyTag: boolean;
}

const AUDIO_TAG = /\[\[\s*audio_as_voice\s*\]\] ?/gi;
const REPLY_TAG = /\[\[\s*reply_to(?:_current\s*|\s*:([^\]\n]{1,200}))\]\] ?/gi;

/** Reads `[[reply_to_current]]`, `[[reply_to:ID]]` and `[[audio_as_voice]]`, and takes them out of the text. */
export function parseInlineDirectives(
  text = "",
  {
    currentMessageId,
    stripAudioTag = true,
    stripReplyTags = true,
  }: { currentMessageId?: string; stripAudioTag?: boolean; stripReplyTags?: boolean } = {},
): InlineDirectives {
  const ids = Array.from(text.matchAll(REPLY_TAG), ([, id]) => id?.trim());
  const [replyToExplicitId, replyToCurrent, hasAudioTag] = [
    ids.findLast(Boolean),
    ids.includes(undefined),
    text.search(AUDIO_TAG) >= 0,
  ];
  return {
    text: text
      .replaceAll(AUDIO_TAG, stripAudioTag ? "" : "$&")
      .replaceAll(REPLY_TAG, stripReplyTags ? "" : "$&")
      .trim(),
    audioAsVoice: hasAudioTag,
    replyToId: replyToExplicitId ?? (replyToCurrent ? currentMessageId : undefined),
    replyToExplicitId,
    replyToCurrent,
    hasAudioTag,
    hasReplyTag: ids.length > 0,
  };
}

export const SILENT_REPLY_TOKEN = "NO_REPLY";
export const HEARTBEAT_TOKEN = "HEARTBEAT_OK";

export const isSilentReplyText = (text?: string, token: string = SILENT_REPLY_TOKEN): boolean => text?.trim() === token;

export const isAbortRequestText = (text?: string): boolean => /^\/stop(@\S+|[.!]*)$/i.test(text?.trim() ?? "");

export const isBtwRequestText = (text?: string): boolean => /^\/btw([\s:@]|$)/i.test(text?.trim() ?? "");

/** Fences off text from outside, so that the model takes it for data. */
export const wrapExternalContent = (text: string, { source = "outside" }: { source?: string } = {}): string =>
  markUntrusted(text, source);
