import type { Progress } from "../../channels/progress.ts";
import { waitAtMost } from "../../core/deadline.ts";
import { messageOf } from "../../core/errors.ts";
import type { Awaitable } from "../../core/values.ts";
import type { PluginLink } from "../../dialects/link.ts";

/** A reply waits this long for a typing notice or a preview that the platform has not answered. */
const PATIENCE_MS = 10_000;

export interface ToolProgress {
  itemId?: string;
  toolCallId?: string;
  kind?: string;
  name?: string;
  title?: string;
  phase?: string;
  status?: string;
}

export interface ProgressCallbacks {
  onReplyStart?(): Awaitable<unknown>;
  onAssistantMessageStart?(): Awaitable<unknown>;
  /** `text` is all of the answer so far. It is not called while a hook that may change the answer is registered. */
  onPartialReply?(partial: { text: string; delta?: string }): Awaitable<unknown>;
  onToolStart?(tool: ToolProgress): Awaitable<unknown>;
  /** Called when a tool starts and when it ends. */
  onItemEvent?(item: ToolProgress): Awaitable<unknown>;
}

/** Tells a plugin's callbacks of a turn's progress, one at a time. Previews that a slow one has missed are skipped. */
export function relayProgress(
  link: PluginLink,
  callbacks: ProgressCallbacks,
): { tell(progress: Progress): void; settled(): Promise<void> } {
  let tail: Promise<unknown> = Promise.resolve();
  let wait: Promise<void> | undefined;
  let [latest, shown] = ["", ""];

  async function showLatest(): Promise<void> {
    const [text, before] = [latest, shown];
    if (text === before) return;
    shown = text;
    if (!before) await callbacks.onAssistantMessageStart?.();
    await callbacks.onPartialReply?.({ text, delta: text.startsWith(before) ? text.slice(before.length) : undefined });
  }

  async function show(progress: Progress): Promise<unknown> {
    if (progress.type === "start") return callbacks.onReplyStart?.();
    if (progress.type === "preview") return showLatest();
    const { id, name, status } = progress;
    const tool = { itemId: id, toolCallId: id, name, phase: status === "running" ? "start" : "end" };
    if (status === "running") await callbacks.onToolStart?.(tool);
    return callbacks.onItemEvent?.({ ...tool, kind: "tool", title: name, status });
  }

  const report = (error: unknown): void => link.log.warn(`A turn's progress was not shown: ${messageOf(error)}`);
  return {
    tell(progress) {
      if (progress.type === "preview") latest = progress.text;
      tail = tail.then(() => show(progress)).catch(report);
    },
    settled() {
      // A callback that hangs is waited for once, and not before each part of the reply.
      wait ??= waitAtMost(
        tail.then(() => {
          wait = undefined;
        }),
        PATIENCE_MS,
      );
      return wait;
    },
  };
}
