import type { Conversation } from "../core/caller.ts";
import type { Reply } from "../core/messages.ts";
import { mapProse } from "./chunk.ts";

const SILENCE = "NO_REPLY";
const MEDIA_LINE = /^[ \t]*MEDIA:[ \t]*(\S.*)$\n?/gm;
const REPLY_TAG = /\[\[ ?reply_to(?:_current|: ?([^\]\s]{1,200})) ?\]\] ?/g;
const UNFINISHED_MARK = /\[(?:\[[^\]\n]{0,80}\]?)?$|(?<=^|\n)(?:M|ME|MED|MEDI|MEDIA:?) ?$/;

/** Follows the marks that skills and channel prompts teach a model to put in its answer. Silence is no reply. */
export function followDirectives(reply: Reply, { messageId }: Conversation): Reply | undefined {
  const mediaUrls = [...(reply.mediaUrls ?? [])];
  let { replyToId } = reply;
  const text = mapProse(reply.text ?? "", (prose) =>
    prose
      .replaceAll(MEDIA_LINE, (_line, source: string) => {
        mediaUrls.push(source.trim().replaceAll(/^[`"]|[`"]$/g, ""));
        return "";
      })
      .replaceAll(REPLY_TAG, (_tag, id?: string) => {
        replyToId = id ?? messageId;
        return "";
      }),
  );
  const isSilent = text.trim() === SILENCE;
  if (isSilent && mediaUrls.length === 0) return undefined;
  return { ...reply, text: isSilent ? "" : text, mediaUrls: [...new Set(mediaUrls)], replyToId };
}

/** What may be shown of an answer that is still being written: no marks, and no start of one. */
export function previewOf(textSoFar: string): string {
  const text = mapProse(textSoFar, (prose) => prose.replaceAll(MEDIA_LINE, "").replaceAll(REPLY_TAG, ""));
  return SILENCE.startsWith(text.trim()) ? "" : text.replace(UNFINISHED_MARK, "").trimEnd();
}

export const withoutFiles = ({ text = "" }: Reply): Reply => ({
  text: `${text}\n\n(A file could not be attached.)`.trim(),
});
