import { messageOf } from "../../core/errors.ts";
import { KeyedQueue } from "../../core/keyed-queue.ts";
import { logWarn } from "../host/logging.ts";

export const DEFAULT_EMOJIS = {
  queued: "👀",
  thinking: "🧠",
  tool: "🛠️",
  coding: "💻",
  web: "🌐",
  compacting: "🗜️",
  stallSoft: "⏳",
  stallHard: "⚠️",
  done: "✅",
  error: "❌",
};

/** The two holds are how long a channel should leave the last reaction in view before it clears it. */
export const DEFAULT_TIMING = {
  debounceMs: 700,
  stallSoftMs: 10_000,
  stallHardMs: 30_000,
  doneHoldMs: 1500,
  errorHoldMs: 2500,
};

export const WEB_TOOL_TOKENS = ["browser", "web_fetch", "web_search", "web-fetch", "web-search"];
export const CODING_TOOL_TOKENS = ["bash", "edit", "exec", "process", "read", "session_status", "write"];

export type StatusReactionEmojis = Partial<typeof DEFAULT_EMOJIS>;
export type StatusReactionTiming = Partial<typeof DEFAULT_TIMING>;

export function resolveToolEmoji(toolName: string | undefined, emojis: typeof DEFAULT_EMOJIS): string {
  const isAmong = (tokens: string[]): boolean => tokens.some((token) => toolName?.toLowerCase().includes(token));
  if (isAmong(WEB_TOOL_TOKENS)) return emojis.web;
  return isAmong(CODING_TOOL_TOKENS) ? emojis.coding : emojis.tool;
}

export interface StatusReactionAdapter {
  setReaction(emoji: string): Promise<unknown>;
  /** Left out on a platform where a new reaction replaces the one before. */
  removeReaction?(emoji: string): Promise<unknown>;
  clearReaction?(): Promise<unknown>;
}

export interface StatusReactionController {
  setQueued(): void;
  setThinking(): void;
  setTool(toolName?: string): void;
  setCompacting(): void;
  cancelPending(): void;
  setDone(): Promise<void>;
  setError(): Promise<void>;
  clear(): Promise<void>;
  restoreInitial(): Promise<void>;
}

/** Shows how an answer is coming along, as one reaction on the message that asked for it. */
export function createStatusReactionController(options: {
  enabled: boolean;
  adapter: StatusReactionAdapter;
  initialEmoji: string;
  emojis?: StatusReactionEmojis;
  timing?: StatusReactionTiming;
  onError?(error: unknown): void;
}): StatusReactionController {
  const { enabled, adapter, initialEmoji } = options;
  const { onError = (error) => logWarn(`A reaction was not changed: ${messageOf(error)}`) } = options;
  const emojis = { ...DEFAULT_EMOJIS, queued: initialEmoji, ...options.emojis };
  const timing = { ...DEFAULT_TIMING, ...options.timing };
  const changes = new KeyedQueue();
  let shown: string | undefined;
  let timers: NodeJS.Timeout[] = [];
  let isFinished = false;

  async function swap(next: string | undefined): Promise<void> {
    const previous = shown;
    if (!enabled || next === previous) return;
    if (next) await adapter.setReaction(next);
    shown = next;
    if (!next && adapter.clearReaction) await adapter.clearReaction();
    else if (previous) await adapter.removeReaction?.(previous);
  }
  const show = (emoji?: string): Promise<void> => changes.enqueue("", () => swap(emoji)).catch(onError);

  function cancelPending(): void {
    for (const timer of timers.splice(0)) clearTimeout(timer);
  }
  function progress(emoji: string, delayMs = timing.debounceMs): void {
    if (isFinished) return;
    cancelPending();
    const showAfter = (ms: number, next: string): NodeJS.Timeout => setTimeout(show, ms, next).unref();
    timers = [showAfter(timing.stallSoftMs, emojis.stallSoft), showAfter(timing.stallHardMs, emojis.stallHard)];
    if (delayMs > 0) timers.push(showAfter(delayMs, emoji));
    else void show(emoji);
  }
  function settle(emoji: string | undefined, isLast = true): Promise<void> {
    isFinished ||= isLast;
    cancelPending();
    return show(emoji);
  }

  return {
    setQueued: () => progress(emojis.queued, 0),
    setThinking: () => progress(emojis.thinking),
    setTool: (toolName) => progress(resolveToolEmoji(toolName, emojis)),
    setCompacting: () => progress(emojis.compacting),
    cancelPending,
    setDone: () => settle(emojis.done),
    setError: () => settle(emojis.error),
    clear: () => settle(undefined),
    restoreInitial: () => settle(initialEmoji, false),
  };
}
