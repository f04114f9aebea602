import { findCommand } from "../agent/commands.ts";
import { respond } from "../agent/respond.ts";
import { isApprover } from "../approvals/approvers.ts";
import { speakReply } from "../capabilities/spoken-replies.ts";
import type { Caller } from "../core/caller.ts";
import { detailsOf, isProblem, messageOf } from "../core/errors.ts";
import { fire, hasHook } from "../core/hooks.ts";
import type { Reply } from "../core/messages.ts";
import type { Host } from "../host/host.ts";
import { act } from "./act.ts";
import { findBinding } from "./bindings.ts";
import { BUTTON_TIMEOUT_MS, findButtonHandler } from "./buttons.ts";
import { followDirectives, withoutFiles } from "./directives.ts";
import { keepTyping } from "./feedback.ts";
import { callChannel, findLine, type Line } from "./find.ts";
import { frameForModel } from "./frame.ts";
import type { Inbound } from "./inbox.ts";
import type { Parcel } from "./outbox.ts";
import { pack } from "./pack.ts";
import { followTurn, type Progress } from "./progress.ts";
import { sendMessage } from "./send.ts";
import { messageSettings } from "./settings.ts";

function callerOf(host: Host, { conversation, agentId, sessionKey, isVouchedFor, runId }: Inbound): Caller {
  const isOwner = isVouchedFor && isApprover(host.config.current, conversation);
  return { origin: "sender", agentId, sessionKey, conversation, isOwner, runId };
}

/** The cause may name files, hosts or keys, so only an owner is told it, and in private. */
export function apology(host: Host, { isOwner, conversation }: Partial<Caller>, error: unknown): Reply {
  host.scope.log.error(
    `A message from ${conversation?.chatId} on ${conversation?.channel} could not be answered: ${detailsOf(error)}`,
  );
  const cause =
    isOwner && conversation?.chatType === "direct" ? host.log.redact(messageOf(error)) : "The gateway's log says why.";
  return { text: `Sorry, I could not answer that. ${cause}`, isError: true };
}

interface Attendance {
  signal: AbortSignal;
  /** Awaited before anything runs that must not run twice. */
  beforeActing(): Promise<void>;
  onProgress?(progress: Progress): void;
}

/** What to say to a stored message. */
export async function answer(
  host: Host,
  inbound: Inbound,
  { signal, beforeActing, onProgress }: Attendance,
): Promise<Reply[]> {
  if (signal.aborted) return [];
  onProgress?.({ type: "start" });
  const { conversation, text, attachments, isAuthorized } = inbound;
  const caller = callerOf(host, inbound);
  const line = await findLine(host, conversation.channel, conversation.accountId);
  const progress = onProgress && followTurn(host, onProgress, (preview) => withPrefix(host, line, preview));
  const stopTyping = line && keepTyping(line, conversation);
  try {
    if (line && isChoice(line, inbound) && (await offerPress(host, line, inbound, caller, beforeActing))) return [];
    const command = findCommand(host, text);
    if (command && !command.scope.isCore) await beforeActing();
    const claimed = command ? undefined : await offerToBoundPlugin(host, inbound, caller, beforeActing);
    if (claimed) return claimed;

    const understood = attachments?.length
      ? await (await import("../capabilities/attachments.ts")).understandAttachments(host, {
          text,
          attachments,
          caller,
          signal,
        })
      : { text, images: undefined, hadVoice: false };
    const { replies, turn } = await respond(host, {
      caller,
      isAuthorized,
      signal,
      text: understood.text,
      images: understood.images,
      isRetry: inbound.isRetry,
      extraSystemPrompt: inbound.instructions,
      frame: (prompt) => frameForModel(inbound, prompt),
      onEvent: (event) => {
        void progress?.onEvent(event);
        return event.type === "toolStart" ? beforeActing() : undefined;
      },
    });
    const said = turn ? replies.flatMap((reply) => followDirectives(reply, conversation) ?? []) : replies;
    const finish = async (reply: Reply): Promise<Reply> => {
      const { withOwnFiles } = turn && reply.mediaUrls?.length ? await import("./media.ts") : {};
      return speakReply(host, (await withOwnFiles?.(host, caller, reply, turn?.mediaUrls ?? [])) ?? reply, understood);
    };
    return await Promise.all(said.map(finish));
  } catch (error) {
    return signal.aborted || isProblem(error, "CANCELLED") ? [] : [apology(host, caller, error)];
  } finally {
    progress?.finish();
    stopTyping?.();
  }
}

/** Where buttons are spelled out, their data comes back as a message. */
const isChoice = ({ channel }: Line, { press, text }: Inbound): boolean =>
  press !== undefined || (!channel.showsButtons && /^[\w.-]+:\S/.test(text));

async function offerPress(
  host: Host,
  line: Line,
  inbound: Inbound,
  caller: Caller,
  beforeActing: () => Promise<void>,
): Promise<boolean> {
  const { conversation, text: data, isAuthorized, press } = inbound;
  const entry = findButtonHandler(host, conversation.channel, data.split(":", 1)[0] ?? "");
  if (!entry) return false;
  await beforeActing();
  return entry.scope.call(`button handler "${entry.item.namespace}"`, BUTTON_TIMEOUT_MS, () =>
    entry.item.handle({
      caller: { ...caller, conversation },
      data,
      isAuthorized,
      ...press,
      reply: async (reply) =>
        void (await sendMessage(host, { conversation, reply, origin: "plugin", context: caller })),
      act: async (action, params) => void (await act(host, line, conversation, action, params, caller)),
    }),
  );
}

async function offerToBoundPlugin(
  host: Host,
  inbound: Inbound,
  caller: Caller,
  beforeActing: () => Promise<void>,
): Promise<Reply[] | undefined> {
  const { conversation, text: content, isAuthorized } = inbound;
  const binding = hasHook(host, "inboundClaim") ? await findBinding(host, conversation) : undefined;
  if (!binding) return undefined;
  await beforeActing();
  const { chatId: conversationId, chatType, ...rest } = conversation;
  const event = { ...rest, content, conversationId, isGroup: chatType === "group", commandAuthorized: isAuthorized };
  const verdict = await fire(host, "inboundClaim", event, caller, binding.pluginId);
  if (!verdict?.handled) return undefined;
  return verdict.reply ? [verdict.reply] : [];
}

function withPrefix(host: Host, line: Line | undefined, text: string): string {
  const prefix = line?.settings.responsePrefix ?? messageSettings(host.config.current).responsePrefix;
  return prefix ? `${prefix} ${text}` : text;
}

/** Readies the replies to a message for the outbox. A reply whose files are refused still gets its text through. */
export async function parcelsOf(host: Host, inbound: Inbound, replies: Reply[], isUncut?: boolean): Promise<Parcel[]> {
  const [to, context] = [inbound.conversation, callerOf(host, inbound)];
  const line = await findLine(host, to.channel, to.accountId);
  const parcels: Parcel[] = [];
  for (const given of replies) {
    const reply = given.text ? { ...given, text: withPrefix(host, line, given.text) } : given;
    const packed = await pack(host, { to, reply, context, line, isUncut }).catch(async (error: unknown) => {
      const sorry = apology(host, context, error).text;
      const plain = reply.mediaUrls?.length ? withoutFiles(reply) : { text: sorry };
      return pack(host, { to, reply: plain, context, line, isUncut }).catch(() => []);
    });
    for (const parcel of packed) parcels.push(parcel);
  }
  const mode = await replyModeOf(line, inbound);
  for (const { part } of mode === "all" ? parcels : parcels.slice(0, mode === "first" ? 1 : 0))
    part.replyToId ??= to.messageId;
  return parcels;
}

async function replyModeOf(line: Line | undefined, { conversation, text, press }: Inbound): Promise<string> {
  const replyMode = line?.channel.replyMode;
  if (!line || !replyMode || press) return "off";
  return callChannel(line, "threading", () => replyMode(conversation, text)).catch((error: unknown) => {
    line.scope.warn(`Replies are not threaded: ${messageOf(error)}`);
    return "off";
  });
}
