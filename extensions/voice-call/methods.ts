import { type Fields, Problem, parseInput, randomId } from "openclaw/plugin-sdk/plugin-kit";
import * as v from "valibot";
import { type Method, MOST_SPOKEN_CHARACTERS } from "./actions.ts";
import { phoneNumberIn, publicViewOf } from "./calls/call.ts";
import type { Switchboard } from "./calls/switchboard.ts";
import { inboundCallId } from "./carriers/carrier.ts";
import { missingSetting } from "./settings.ts";

type Handler = (switchboard: Switchboard, params: Fields, signal?: AbortSignal) => Promise<Fields>;

const callId = v.pipe(v.string(), v.trim(), v.nonEmpty());
const words = v.pipe(v.string(), v.trim(), v.nonEmpty(), v.maxLength(MOST_SPOKEN_CHARACTERS));
const number = v.pipe(
  v.string(),
  v.check(
    (text) => /^\s*\(?\+/.test(text) && phoneNumberIn(text) !== undefined,
    "must be a number with its country code, such as +15550001234",
  ),
  v.transform((text) => phoneNumberIn(text) as string),
);
const destination = { to: v.optional(number), mode: v.optional(v.picklist(["notify", "conversation"])) };

function handler<Entries extends v.ObjectEntries>(
  entries: Entries,
  handle: (
    switchboard: Switchboard,
    params: v.InferOutput<v.ObjectSchema<Entries, undefined>>,
    signal?: AbortSignal,
  ) => Promise<Fields>,
): Handler {
  return (switchboard, params, signal) =>
    handle(switchboard, parseInput(v.object(entries), params, "The request"), signal);
}

const initiate = handler({ ...destination, message: words }, async (switchboard, { to, mode, message }) => {
  const { toNumber, outbound } = switchboard.context.settings;
  const number = to ?? toNumber;
  if (!number) throw missingSetting("toNumber", ', or say whom to call with "to"');
  const { callId, state, endReason, warning } = await switchboard.dial(number, mode ?? outbound.defaultMode, message);
  return { callId, initiated: true, state, endReason, warning };
});

export const HANDLERS: Record<Method, Handler> = {
  initiate,
  // Without a message there is nothing to notify of, so the call is a conversation that opens with the greeting.
  start(switchboard, params) {
    const opening = { message: switchboard.context.settings.inboundGreeting, mode: "conversation" };
    return initiate(switchboard, params.message === undefined ? { ...opening, ...params } : params);
  },
  continue: handler({ callId, message: words }, async (switchboard, { callId, message }, signal) => ({
    success: true,
    transcript: await (await switchboard.held(callId)).dialogue.ask(message, signal),
  })),
  speak: handler({ callId, message: words }, async (switchboard, { callId, message }) => ({
    success: true,
    interrupted: !(await (await switchboard.held(callId)).dialogue.tell(message)),
  })),
  end: handler({ callId }, async (switchboard, { callId }) => {
    if ((await switchboard.find(callId))?.state !== "ended") await (await switchboard.held(callId)).hangUp();
    return { success: true };
  }),
  status: handler({ callId: v.optional(callId) }, async (switchboard, { callId }) => {
    if (!callId) return { calls: (await switchboard.inProgress()).map(publicViewOf) };
    const call = await switchboard.find(callId);
    return call ? { found: true, call: publicViewOf(call) } : { found: false };
  }),
  history: handler(
    { last: v.optional(v.pipe(v.number(), v.integer(), v.minValue(1)), 20) },
    async (switchboard, { last }) => {
      const calls = [...(await switchboard.inProgress()), ...(await switchboard.context.store.ended())];
      const latest = calls.sort((a, b) => a.startedAt - b.startedAt).slice(-last);
      return { calls: latest.map(publicViewOf) };
    },
  ),
  /** Plays the other person, for the mock carrier. */
  mock: handler(
    { callId: v.optional(callId), from: v.optional(number), say: v.optional(words), hangUp: v.optional(v.boolean()) },
    async (switchboard, { from, say, hangUp, callId: given }) => {
      const { provider, fromNumber = "" } = switchboard.context.settings;
      if (provider !== "mock") throw new Problem("REFUSED", `The carrier is ${provider}, and only mock can be played.`);
      if (!from === !given) throw new Problem("BAD_INPUT", 'Give either "from", to ring in, or a "callId".');
      const callId = given ?? inboundCallId(randomId());
      if (from) await switchboard.receive({ type: "answered", callId, incoming: { from, to: fromNumber } });
      await switchboard.held(callId);
      if (say) await switchboard.receive({ type: "heard", callId, text: say });
      if (hangUp) await switchboard.receive({ type: "ended", callId, reason: "completed" });
      return { callId };
    },
  ),
};
