import { existsSync, promises as fs } from "node:fs";
import path from "node:path";
import type { Message } from "../../../core/messages.ts";
import { type Fields, randomId } from "../../../core/values.ts";

export type AppendMessages = (messages: Message[]) => Promise<void>;

/**
 * Keeps a copy of a session in OpenClaw's JSONL format, for context engines that read their `sessionFile`. A new file
 * begins with `history`. The gateway never reads it back.
 */
export async function openTranscriptFile(file: string, sessionId: string, history: Message[]): Promise<AppendMessages> {
  const write = (entries: Fields[]): Promise<void> =>
    fs.appendFile(file, entries.map((entry) => `${JSON.stringify(entry)}\n`).join(""), { mode: 0o600 });
  let lastId: string | null = null;
  const entryOf = (message: Message): Fields => {
    const parentId = lastId;
    lastId = randomId();
    return { type: "message", id: lastId, parentId, timestamp: new Date(message.timestamp).toISOString(), message };
  };

  if (existsSync(file)) {
    const ids = (await fs.readFile(file, "utf8")).matchAll(/^\{"type":"(?!session")\w+","id":"([^"]+)"/gm);
    lastId = [...ids].at(-1)?.[1] ?? null;
  } else {
    await fs.mkdir(path.dirname(file), { recursive: true, mode: 0o700 });
    await write([
      { type: "session", version: 3, id: sessionId, timestamp: new Date().toISOString() },
      ...history.map(entryOf),
    ]);
  }
  return (messages) => write(messages.map(entryOf));
}
