import { findCommand } from "../agent/commands.ts";
import type { Conversation } from "../core/caller.ts";
import { messageOf, Problem } from "../core/errors.ts";
import { KeyedQueue } from "../core/keyed-queue.ts";
import { memoize } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import { admit, type Visitor } from "./admit.ts";
import { apology } from "./answer.ts";
import { acknowledge } from "./feedback.ts";
import { callChannel, type Line, maxBytesOf } from "./find.ts";
import type { Attachment, Inbound } from "./inbox.ts";
import { isSilenced, mayUseCommands } from "./limits.ts";
import { type Callback, outboxOf } from "./outbox.ts";
import { pack } from "./pack.ts";
import { requestPairing } from "./pairing.ts";
import { pairingText } from "./pairing-text.ts";
import { type Answered, type Attendant, queueOf } from "./queue.ts";
import { routeConversation } from "./route.ts";
import { groupRulesOf } from "./settings.ts";

const LONGEST_TEXT = 500_000;

interface IncomingFile {
  buffer: Uint8Array;
  contentType?: string;
  fileName?: string;
}

/** A message as a channel hands it in. */
export interface Arrival
  extends Visitor,
    Pick<Inbound, "quote" | "background" | "instructions" | "press" | "attachments"> {
  /** Given by a plugin that has done its own routing. */
  route?: Pick<Inbound, "agentId" | "sessionKey">;
  /** Given by a plugin that has checked the sender itself: whether they may run commands. */
  isAuthorized?: boolean;
  /** Called only for an admitted sender, so that a stranger costs no download. `null` drops the message. */
  complete?(maxBytes: number): Promise<{ text?: string; files?: IncomingFile[] } | null>;
}

export interface Receipt {
  status: "stored" | "duplicate" | "refused" | "pairing" | "dropped";
  /** Resolves when what the message led to has been sent. */
  answered?: Promise<Answered>;
}

/** Keeps the messages of a chat in the order in which they were handed in, however long each takes to admit. */
const doorsOf = memoize((_host: Host) => new KeyedQueue());

/** Admits a message, routes it and stores it. Once this resolves, the platform may be told that it arrived. */
export async function receive(
  host: Host,
  line: Line | undefined,
  arrival: Arrival,
  attendant: Attendant = {},
): Promise<Receipt> {
  const { channel, accountId, chatId } = arrival.conversation;
  if (arrival.text.length > LONGEST_TEXT) {
    throw new Problem("LIMIT_EXCEEDED", `A message on "${channel}" is longer than ${LONGEST_TEXT} characters.`);
  }
  const receipt = await doorsOf(host).enqueue(`${channel}/${accountId}/${chatId}`, () =>
    letIn(host, line, arrival, attendant),
  );
  if (receipt.status === "stored") await flusherOf(host)();
  return receipt;
}

async function letIn(host: Host, line: Line | undefined, arrival: Arrival, attendant: Attendant): Promise<Receipt> {
  const { conversation, quote, background, instructions, press } = arrival;
  const verdict =
    line && arrival.isAuthorized === undefined
      ? await admit(host, line, arrival)
      : ({ kind: "admit", isAuthorized: arrival.isAuthorized === true } as const);
  if (verdict.kind === "refuse") {
    const [sender, chat] = [conversation.senderId, conversation.chatId].map((id) => JSON.stringify(id));
    if (verdict.reason)
      line?.scope.log.info(`Ignored ${sender} in chat ${chat} on ${conversation.channel}: ${verdict.reason}.`);
    return { status: "refused" };
  }
  if (verdict.kind === "pair")
    return { status: "pairing", answered: line && challenge(host, line, conversation, attendant.callback) };

  const queue = queueOf(host);
  if (arrival.complete && (await queue.inbox.hasSeen(conversation))) return { status: "duplicate" };
  const content = await contentOf(host, line, arrival);
  if (!content) return { status: "dropped" };
  const rules = line && groupRulesOf(line.settings, conversation);
  let { route } = arrival;
  try {
    route ??= routeConversation(host.config.current, conversation, rules?.agentId);
  } catch (error) {
    return turnAway(host, line, conversation, error, attendant.callback);
  }
  const { agentId, sessionKey } = route;
  if (isSilenced(host.config.current, conversation, sessionKey)) {
    line?.scope.log.info(`Ignored a message for ${JSON.stringify(sessionKey)}: session.sendPolicy denies it.`);
    return { status: "refused" };
  }
  const isAuthorized = verdict.isAuthorized && mayUseCommands(host.config.current, conversation);
  const inbound = {
    ...content,
    conversation,
    agentId,
    sessionKey,
    isAuthorized,
    isVouchedFor: Boolean(line),
    quote,
    background,
    instructions: instructions ?? rules?.systemPrompt,
    press,
  };
  // `/stop` and `/approve` are meant for the turn that the session's own lane is busy with.
  const lane = findCommand(host, content.text)?.command.immediate ? `${sessionKey} at once` : sessionKey;
  const added = await queue.add(lane, inbound, attendant);
  if (!added) return { status: "duplicate" };
  if (line && !attendant.callback && !press) acknowledge(host, line, arrival);
  return { status: "stored", answered: added.answered };
}

async function contentOf(
  host: Host,
  line: Line | undefined,
  arrival: Arrival,
): Promise<Pick<Inbound, "text" | "attachments"> | undefined> {
  if (!arrival.complete) return { text: arrival.text, attachments: arrival.attachments };
  const completed = await arrival.complete(maxBytesOf(line));
  if (!completed) return undefined;
  const lines = [completed.text ?? arrival.text];
  const attachments: Attachment[] = [];
  for (const { buffer, contentType, fileName } of completed.files ?? []) {
    const { saveMedia } = await import("../media/store.ts");
    await saveMedia(host.paths, buffer, { contentType, fileName, maxBytes: maxBytesOf(line) }).then(
      ({ path, contentType }) => attachments.push({ path, contentType }),
      (error: unknown) => lines.push(`[An attachment was not kept: ${messageOf(error)}]`),
    );
  }
  return { text: lines.join("\n"), attachments };
}

/** A chat that cannot be routed is told so. To refuse its message instead would hold up every chat behind it. */
async function turnAway(
  host: Host,
  line: Line | undefined,
  to: Conversation,
  error: unknown,
  callback?: Callback,
): Promise<Receipt> {
  const context = { conversation: to };
  const parcels = await pack(host, { to, reply: apology(host, context, error), line, context });
  const { delivery } = await outboxOf(host).post(parcels, { callback });
  return { status: "refused", answered: delivery.then(() => ({ parts: parcels.length })) };
}

/** A stranger is told their code once. Later messages get nothing, so they cannot make us flood a chat. */
async function challenge(host: Host, line: Line, to: Conversation, callback?: Callback): Promise<Answered> {
  const { channel, senderId = "", senderName } = to;
  try {
    const { code, created } = await requestPairing(host, { channel, accountId: line.account.id, senderId }, senderName);
    if (created && line.channel.sendPairingCode) {
      await callChannel(line, "pairing.notify", () => line.channel.sendPairingCode?.(to, code));
    } else if (created) {
      const reply = { text: pairingText({ channel, code, idLine: `Your id: ${senderId}` }) };
      const parcels = await pack(host, { to, reply, line, context: { conversation: to } });
      await (await outboxOf(host).post(parcels, { callback })).delivery;
    }
  } catch (error) {
    line.scope.log.error(`The pairing code for ${JSON.stringify(senderId)} was not sent: ${messageOf(error)}`);
  }
  return { parts: 0 };
}

/** One sync of the disk serves every message that arrived while the one before it ran. */
const flusherOf = memoize(({ db }: Host) => {
  let running: Promise<unknown> = Promise.resolve();
  let next: Promise<void> | undefined;
  return (): Promise<void> => {
    next ??= running.then(() => {
      next = undefined;
      const flush = db.flush();
      running = flush.catch(() => {});
      return flush;
    });
    return next;
  };
});
