import type { Carrier, CarrierEvent } from "./carrier.ts";

/** A carrier without a network. Every call is picked up at once, and `voicecall mock` plays the other person. */
export function mock(receive: (event: CarrierEvent) => Promise<unknown>): Carrier {
  const say: Carrier["say"] = async ({ callId }, { turn }) => void receive({ type: "spoken", callId, turn });
  return {
    isSigned: () => false,
    read: () => undefined,
    async dial({ callId }) {
      await receive({ type: "answered", callId });
      return `mock-${callId}`;
    },
    say,
    // There is no line to drop.
    hangUp: async () => {},
    async command(_event, cue) {
      if (cue.type === "say") await say(cue.call, cue);
    },
  };
}
