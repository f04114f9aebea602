import { useEffect, useState } from "react";
import type { ImagePart } from "../../src/core/messages.ts";
import { call, connection, listen } from "../gateway/connection.ts";
import { type Query, useEvent, useQuery } from "../gateway/hooks.ts";
import { dataUrlOf } from "../ui/media.tsx";
import { afterAgentEvent, afterChatEvent, type Entry, entriesOf, entry, withEarlier, withReplies } from "./entries.ts";

const PAGE_SIZE = 60;

/** `randomUUID` is missing from a page that came over plain HTTP from another machine. */
export const randomName = (): string =>
  [...crypto.getRandomValues(new Uint32Array(2))].map((part) => part.toString(36)).join("");

/** The gateway stores a message only with its answer, so until then it is kept here, for when its chat is reopened. */
const unanswered = new Map<string, { sessionKey: string; text: string; said: Entry }>();
listen("chat", ({ runId, state }) => state !== "delta" && unanswered.delete(runId));
connection.subscribe(() => unanswered.clear());

export interface Conversation {
  history: Query<unknown>;
  /** In full, once the gateway has said what it is. */
  sessionKey: string;
  entries: Entry[];
  /** Whether this page waits for an answer. */
  isWaiting: boolean;
  /** Why the last turn failed, if it was begun elsewhere. */
  failure?: string;
  showEarlier?(): Promise<void>;
  send(text: string, images?: ImagePart[]): Promise<void>;
}

/** A session's latest messages, and all that happens in it from then on. */
export function useConversation(name: string): Conversation {
  const history = useQuery("chat.history", { sessionKey: name, limit: PAGE_SIZE });
  const sessionKey = history.data?.sessionKey ?? name;
  const [entries, setEntries] = useState<Entry[]>([]);
  const [before, setBefore] = useState<number>();
  const [awaited, setAwaited] = useState<string[]>([]);
  const forget = (runId: string): void => setAwaited((runs) => runs.filter((each) => each !== runId));

  const [failure, setFailure] = useState<string>();

  useEffect(() => {
    const stored = entriesOf(history.data?.messages ?? []);
    const lastSaid = stored.findLast((each) => each.kind === "user")?.text;
    const unstored = [...unanswered].filter(
      ([, message]) => message.sessionKey === history.data?.sessionKey && !lastSaid?.endsWith(message.text),
    );
    setEntries([...stored, ...unstored.map(([, { said }]) => said)]);
    setBefore(history.data?.before);
    setAwaited(unstored.map(([runId]) => runId));
  }, [history.data]);

  const whenHere =
    <Event extends { sessionKey: string }>(change: (entries: Entry[], event: Event) => Entry[]) =>
    (event: Event): void => {
      if (event.sessionKey === sessionKey) setEntries((now) => change(now, event));
    };
  useEvent("agent", whenHere(afterAgentEvent));
  useEvent("chat", (event) => {
    if (event.sessionKey !== sessionKey) return;
    const isOwn = awaited.includes(event.runId);
    setFailure(!isOwn && event.state === "error" ? event.errorMessage : undefined);
    if (isOwn || event.state === "delta") setEntries((now) => afterChatEvent(now, event));
    if (event.state !== "delta") forget(event.runId);
  });
  useEvent(
    "session.message",
    whenHere((now, reply) => withReplies(now, [reply])),
  );
  useEvent(
    "approval.finished",
    whenHere((now, reply) => withReplies(now, [reply])),
  );
  useEvent("session.ended", (event) => {
    if (event.sessionKey !== sessionKey) return;
    // What is still to be answered, such as the "/new" itself, belongs to the next session.
    setEntries((now) => now.filter(({ runId }) => runId !== undefined && unanswered.has(runId)));
    setBefore(undefined);
  });
  useEvent("trace.step", (step) => {
    // A turn that began elsewhere was seen only in part, if at all.
    if (step.kind === "turn" && step.sessionKey === sessionKey && awaited.length === 0) history.refresh();
  });

  async function send(message: string, images: ImagePart[] = []): Promise<void> {
    const runId = randomName();
    const said = entry({ kind: "user", text: message, media: images.map(dataUrlOf) }, runId);
    const attachments = images.map(({ mimeType, data }) => ({ mimeType, content: data }));
    unanswered.set(runId, { sessionKey, text: message, said });
    setAwaited((runs) => [...runs, runId]);
    setEntries((now) => [...now, said]);
    try {
      await call("chat.send", { sessionKey, message, attachments, idempotencyKey: runId });
    } catch (error) {
      forget(runId);
      unanswered.delete(runId);
      setEntries((now) => now.filter((each) => each !== said));
      throw error;
    }
  }

  async function showEarlier(): Promise<void> {
    const page = await call("chat.history", { sessionKey, limit: PAGE_SIZE, before });
    setEntries((now) => withEarlier(now, page.messages));
    setBefore(page.before);
  }

  return {
    history,
    sessionKey,
    entries,
    failure,
    isWaiting: awaited.length > 0,
    send,
    showEarlier: before ? showEarlier : undefined,
  };
}
