import { Problem } from "../core/errors.ts";
import { memoize } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import type { Incoming } from "./respond.ts";

const MOST_MESSAGES = 1000;
const MOST_CHARACTERS = 64 * 1024 * 1024;

export class SessionFull extends Problem {
  constructor(sessionKey: string, limit: string) {
    super("LIMIT_EXCEEDED", `No more than ${limit} may wait in session ${sessionKey}`, {
      fix: "Send this again once some have been answered.",
    });
  }
}

const backlogsOf = memoize((_host: Host) => new Map<string, { messages: number; characters: number }>());

/** Counts a client's message against its session until it is answered, since all that waits is held in memory. */
export async function withinBacklog<T>(host: Host, incoming: Incoming, answer: () => Promise<T>): Promise<T> {
  const { caller, text, images = [] } = incoming;
  const size = images.reduce((sum, { data }) => sum + data.length, text.length);
  const backlogs = backlogsOf(host);
  const backlog = backlogs.get(caller.sessionKey) ?? { messages: 0, characters: 0 };
  if (backlog.messages >= MOST_MESSAGES) throw new SessionFull(caller.sessionKey, `${MOST_MESSAGES} messages`);
  if (backlog.characters + size > MOST_CHARACTERS) throw new SessionFull(caller.sessionKey, "64 MiB of messages");
  backlogs.set(caller.sessionKey, backlog);
  backlog.messages += 1;
  backlog.characters += size;
  try {
    return await answer();
  } finally {
    backlog.messages -= 1;
    backlog.characters -= size;
    if (backlog.messages === 0) backlogs.delete(caller.sessionKey);
  }
}
