import type { TurnEvent } from "../core/activity.ts";
import type { HookName } from "../core/hook-events.ts";
import { hasHook } from "../core/hooks.ts";
import type { Awaitable } from "../core/values.ts";
import type { Host } from "../host/host.ts";

/** While one of these is registered, no text is streamed, since it may yet be changed or withheld. */
const REWRITING_HOOKS: HookName[] = ["beforeAgentFinalize", "messageAfter", "replyPayloadSending", "messageSending"];

type Listener = (event: TurnEvent) => Awaitable<void>;

/** Passes on what may be shown of a turn before its reply. The text events add up to the start of the turn's text. */
export function streamTo(host: Host, tell: Listener | undefined): { onEvent: Listener; streamed(): string } {
  const isHeld = REWRITING_HOOKS.some((name) => hasHook(host, name));
  let [streamed, separator] = ["", ""];
  return {
    streamed: () => streamed,
    onEvent(event) {
      if (event.type === "toolStart" && streamed) separator = "\n\n";
      if (isHeld && (event.type === "text" || event.type === "thinking")) return undefined;
      if (event.type !== "text") return tell?.(event);
      const text = separator + event.text;
      [streamed, separator] = [streamed + text, ""];
      return tell?.({ type: "text", text });
    },
  };
}
