import { streamTo } from "../agent/streaming.ts";
import type { TurnEvent } from "../core/activity.ts";
import type { Awaitable } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import { previewOf } from "./directives.ts";

/** Each preview is the whole text so far, so one for every token would cost the square of the answer's length. */
const PREVIEW_EVERY_MS = 100;

/** What a chat may be shown of a turn under way. A tool's arguments and results, and the model's thinking, are not. */
export type Progress =
  | { type: "start" }
  | { type: "preview"; text: string }
  | { type: "tool"; id: string; name: string; status: "running" | "completed" | "failed" };

/** Follows a turn for the plugin that handed its message in. `finish` tells the last of it, before the reply goes out. */
export function followTurn(
  host: Host,
  tell: (progress: Progress) => void,
  dress: (preview: string) => string,
): { onEvent(event: TurnEvent): Awaitable<void>; finish(): void } {
  let shown = "";
  let timer: NodeJS.Timeout | undefined;

  function preview(): void {
    clearTimeout(timer);
    timer = undefined;
    const text = previewOf(stream.streamed());
    if (text && text !== shown) tell({ type: "preview", text: dress(text) });
    shown = text;
  }

  const stream = streamTo(host, (event) => {
    if (event.type === "text") timer ??= setTimeout(preview, shown ? PREVIEW_EVERY_MS : 0);
    else if (event.type === "toolStart") {
      preview();
      tell({ type: "tool", id: event.id, name: event.name, status: "running" });
    } else if (event.type === "toolEnd") {
      tell({ type: "tool", id: event.id, name: event.name, status: event.result.isError ? "failed" : "completed" });
    }
  });
  return { onEvent: stream.onEvent, finish: preview };
}
