import * as v from "valibot";
import { agentIdOfSessionKey, locateSession } from "../agent/agents.ts";
import { discardSession } from "../agent/transcript.ts";
import { turnsOf } from "../agent/turns.ts";
import { Problem } from "../core/errors.ts";
import { parseInput } from "../core/input.ts";
import type { Fields } from "../core/values.ts";
import type { Host } from "../host/host.ts";

const count = v.pipe(v.number(), v.integer(), v.minValue(0));
const limit = v.optional(v.pipe(count, v.maxValue(100_000)), 50);

/** A whole key is taken as it is, since the agent that it names may have left the config. */
function keyIn(host: Host, params: Fields): string {
  const { key } = parseInput(v.object({ key: v.pipe(v.string(), v.nonEmpty()) }), params, "The request");
  return agentIdOfSessionKey(key) ? key : locateSession(host.config.current, key).sessionKey;
}

const noSession = (key: string): Problem =>
  new Problem("NOT_FOUND", `There is no session "${key}"`, { fix: 'See them with "pulseclaw sessions list".' });

export const SESSION_METHODS = {
  async "sessions.list"(host: Host, params: Fields) {
    return {
      sessions: await host.sessions.list(
        parseInput(v.object({ limit, offset: v.optional(count) }), params, "The request"),
      ),
    };
  },

  async "sessions.get"(host: Host, params: Fields) {
    const key = keyIn(host, params);
    const session = await host.sessions.find(key);
    if (!session) throw noSession(key);
    const stored = await host.sessions.transcript(session.id, parseInput(v.object({ limit }), params, "The request"));
    return { session, messages: stored.map(({ message }) => message) };
  },

  async "sessions.delete"(host: Host, params: Fields) {
    const key = keyIn(host, params);
    // In its turn, so that no answer is being written to it.
    const wasThere = await turnsOf(host).run(key, { timeoutMs: 60_000 }, () =>
      discardSession(host, { origin: "operator", agentId: agentIdOfSessionKey(key), sessionKey: key }),
    );
    if (!wasThere) throw noSession(key);
    return { deleted: true };
  },
};
